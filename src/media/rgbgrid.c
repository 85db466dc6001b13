// A grid with its own colours of absorption, scattering and emission in each cell.
#include "media/grid.h"

static Vec3 cell_value(const float *values, size_t cell) {
    return values ? vec3_load(values + 3 * cell) : vec3_splat(0);
}

static void set_channels(const Voxels *channels[3], const CellBox *cells, const float *values, Arena *arena) {
    for (int i = 0; i < 3 && values; i++) {
        channels[i] = cells_to_voxels(cells, values + i, 3, arena);
    }
}

static bool prepare(Medium *medium, Load *load, const Params *params, const Transform *to_world) {
    CellBox cells;
    const float *sigma_a, *sigma_s, *emission;
    if (!cells_from_params(&cells, load, params, to_world) ||
        !cells_find_list(&cells, load, params, "sigma_a", 3, &sigma_a) ||
        !cells_find_list(&cells, load, params, "sigma_s", 3, &sigma_s) ||
        !cells_find_list(&cells, load, params, "Le", 3, &emission)) {
        return false;
    }
    if (!sigma_a && !sigma_s) {
        return diag_error(load->diag, params->place, "medium 'rgbgrid' needs \"sigma_a\" or \"sigma_s\"");
    }
    Grid *grid = ARENA_NEW(load->arena, Grid);
    grid->has_colors = true;
    grid->unlisted = sigma_a && sigma_s ? 0 : 1;
    set_channels(grid->sigma_a, &cells, sigma_a, load->arena);
    set_channels(grid->sigma_s, &cells, sigma_s, load->arena);
    set_channels(grid->glow_color, &cells, emission, load->arena);
    Arena *scratch = arena_create(load->arena);
    float *largest = ARENA_ARRAY(scratch, float, cells.count);
    for (size_t i = 0; i < cells.count; i++) {
        largest[i] = vec3_largest(cell_value(sigma_a, i) + cell_value(sigma_s, i));
    }
    grid->density = cells_to_voxels(&cells, largest, 1, load->arena);
    arena_destroy(scratch);
    medium->sigma_s = vec3_splat(params_float(params, "scale"));
    medium->emission = vec3_splat(emission ? params_float(params, "Lescale") : 0);
    medium->grid = grid;
    return true;
}

const MediumType medium_rgbgrid = {
    .info =
        {
            .name = "rgbgrid",
            .doc = "A box of cells, each with its own colours.",
            .params =
                (const ParamSpec[]){
                    MEDIUM_GRID_PARAMS,
                    {.name = "sigma_a",
                     .kind = PARAM_FLOATS,
                     .max = 1e20f,
                     .group = 3,
                     .doc = "Absorption in each cell; 1 if left out."},
                    {.name = "sigma_s",
                     .kind = PARAM_FLOATS,
                     .max = 1e20f,
                     .group = 3,
                     .doc = "Scattering in each cell; 1 if left out."},
                    {.name = "scale", .kind = PARAM_FLOAT, .fallback = "1", .max = 1e10f, .doc = "Multiplies both."},
                    {.name = "Le",
                     .kind = PARAM_FLOATS,
                     .max = INFINITY,
                     .group = 3,
                     .doc = "Radiance of the part that absorbs, in each cell."},
                    {.name = "Lescale",
                     .kind = PARAM_FLOAT,
                     .fallback = "1",
                     .max = INFINITY,
                     .doc = "Multiplies `Le`."},
                    {0},
                },
        },
    .prepare = prepare,
};
