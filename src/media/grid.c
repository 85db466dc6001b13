#include "media/grid.h"

#include "base/limits.h"
#include "math/spectrum.h"

bool cells_from_params(CellBox *cells, Load *load, const Params *params, const Transform *to_world) {
    cells->size = (Int4){params_int(params, "nx"), params_int(params, "ny"), params_int(params, "nz"), 1};
    cells->count = (size_t)cells->size[0] * cells->size[1] * cells->size[2];
    Vec3 corner = params_vec3(params, "p0"), size = __builtin_convertvector(cells->size, Vec3);
    Vec3 cell = (params_vec3(params, "p1") - corner) / size;
    Transform lattice_to_medium = transform_scale(cell);
    lattice_to_medium.origin = corner - 0.5f * cell; // the lattice starts with a layer of zeros
    Transform lattice_to_world = transform_compose(to_world, &lattice_to_medium);
    cells->layout = (Voxels){.box = {vec3_splat(0.5f), size + 0.5f}, .size = cells->size / (int)BLOCK_CELLS + 1};
    if ((double)cells->layout.size[0] * cells->layout.size[1] * cells->layout.size[2] > LIMIT_VOLUME_BLOCKS) {
        return diag_error(load->diag, params_place(params, "nx"), "the grid has more than %d blocks of 512 cells",
                          LIMIT_VOLUME_BLOCKS);
    }
    return transform_invert(&lattice_to_world, &cells->layout.to_lattice) ||
           diag_error(load->diag, params_place(params, "p1"), "the grid's box has no volume");
}

bool cells_find_list(const CellBox *cells, Load *load, const Params *params, const char *name, int channels,
                     const float **values) {
    const Param *param = params_given(params, name) ? params_find(params, name) : NULL;
    *values = param ? param->floats : NULL;
    return !param || param->count == cells->count * channels ||
           diag_error(load->diag, param->name_place, "\"%s\" has %zu numbers, but %d x %d x %d cells need %zu", name,
                      param->count, cells->size[0], cells->size[1], cells->size[2], cells->count * channels);
}

typedef struct List {
    Int4 size;
    const float *values;
    int stride;
} List;

static bool read_list(const void *data, Int4 block, float brick[BRICK_POINTS]) {
    const List *list = data;
    for (int i = 0; i < BRICK_POINTS; i++) {
        Int4 cell = block * (int)BLOCK_CELLS +
                    (Int4){i % BRICK_SIDE, i / BRICK_SIDE % BRICK_SIDE, i / (BRICK_SIDE * BRICK_SIDE)} - 1;
        size_t index = ((size_t)cell[2] * list->size[1] + cell[1]) * list->size[0] + cell[0];
        brick[i] =
            mask_all((cell >= 0) & (cell < list->size)) ? clampf(list->values[index * list->stride], 0, 1e30f) : 0;
    }
    return true;
}

const Voxels *cells_to_voxels(const CellBox *cells, const float *values, int stride, Arena *arena) {
    if (!values) {
        return NULL;
    }
    Voxels *voxels = arena_copy(arena, &cells->layout, sizeof(Voxels));
    voxels_fill(voxels, read_list, &(List){cells->size, values, stride}, arena);
    return voxels;
}

void grid_set_temperature(Grid *grid, const Voxels *temperature, const Params *params) {
    const float coldest = 100; // kelvin
    float offset =
        params_float(params, params_given(params, "temperaturecutoff") ? "temperaturecutoff" : "temperatureoffset");
    grid->temperature = temperature;
    for (int i = 0; i <= GLOW_STEPS; i++) {
        float kelvin =
            (temperature->highest * (float)i / GLOW_STEPS - offset) * params_float(params, "temperaturescale");
        grid->black_bodies[i] =
            vec3_max(spectrum_blackbody(kelvin > coldest ? kelvin : 0, SPECTRUM_EMISSION), vec3_splat(0));
    }
}
