// A grid with its own colours of absorption, scattering and emission in each cell.
#include "media/grid.h"

typedef struct RgbGrid {
    Grid grid;
    GridField sigma_a, sigma_s, emission;
    float scale, emission_scale;
} RgbGrid;

static Vec3 cell_value(GridField field, size_t cell) {
    return field.values ? vec3_load(field.values + 3 * cell) : vec3_splat(1);
}

static bool prepare(Medium *medium, Load *load, const Params *params, const Transform *to_world) {
    RgbGrid *data = ARENA_NEW(load->arena, RgbGrid);
    Grid *grid = &data->grid;
    if (!grid_from_params(grid, load, params, to_world) ||
        !grid_field_from_param(grid, load, params, "sigma_a", 3, &data->sigma_a) ||
        !grid_field_from_param(grid, load, params, "sigma_s", 3, &data->sigma_s) ||
        !grid_field_from_param(grid, load, params, "Le", 3, &data->emission)) {
        return false;
    }
    if (!data->sigma_a.values && !data->sigma_s.values) {
        return diag_error(load->diag, params->place, "medium 'rgbgrid' needs \"sigma_a\" or \"sigma_s\"");
    }
    data->scale = params_float(params, "scale");
    data->emission_scale = params_float(params, "Lescale");
    medium->emission = vec3_splat(data->emission.values ? data->emission_scale : 0);
    // The "density" is the largest channel's extinction. Other channels may be clear, so it has no lower bound.
    Arena *scratch = arena_create(load->arena);
    float *densities = ARENA_ARRAY(scratch, float, grid->cell_count);
    for (size_t i = 0; i < grid->cell_count; i++) {
        densities[i] = vec3_largest(cell_value(data->sigma_a, i) + cell_value(data->sigma_s, i));
    }
    grid_bound_blocks(grid, densities, load->arena);
    arena_destroy(scratch);
    for (size_t i = 0; i < (size_t)grid->blocks[0] * grid->blocks[1] * grid->blocks[2]; i++) {
        grid->block_range[i].x = 0;
    }
    medium->sigma_s = vec3_splat(data->scale);
    medium->data = data;
    return true;
}

static SinglePoint at(const Medium *medium, Vec3 position, float time) {
    (void)time;
    const RgbGrid *data = medium->data;
    const Grid *grid = &data->grid;
    Vec3 cells = transform_point(&grid->to_cells, position);
    if (!grid_holds(grid, cells)) {
        return (SinglePoint){0};
    }
    Vec3 sigma_a = (data->sigma_a.values ? grid_lookup(grid, data->sigma_a, cells) : vec3_splat(1)) * data->scale;
    Vec3 sigma_s = (data->sigma_s.values ? grid_lookup(grid, data->sigma_s, cells) : vec3_splat(1)) * data->scale;
    Vec3 emission =
        data->emission.values ? grid_lookup(grid, data->emission, cells) * data->emission_scale : vec3_splat(0);
    return (SinglePoint){sigma_a, sigma_s, sigma_a * emission};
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
    .at = at,
    .stretch_from = grid_stretch_from,
};
