// A grid of densities, which can glow with one colour or by its temperature.
#include "media/coefficients.h"
#include "media/grid.h"

static bool prepare(Medium *medium, Load *load, const Params *params, const Transform *to_world) {
    const Param *scales = params_find(params, "Lescale");
    bool one_scale = scales->count == 1;
    CellBox cells;
    const float *density, *temperature, *glow = NULL;
    if (!cells_from_params(&cells, load, params, to_world) ||
        !cells_find_list(&cells, load, params, "density", 1, &density) ||
        !cells_find_list(&cells, load, params, "temperature", 1, &temperature) ||
        (!one_scale && !cells_find_list(&cells, load, params, "Lescale", 1, &glow))) {
        return false;
    }
    medium_read_coefficients(medium, params);
    medium->emission = (temperature ? vec3_splat(1) : params_vec3(params, "Le")) * (one_scale ? scales->floats[0] : 1);
    Grid *grid = ARENA_NEW(load->arena, Grid);
    grid->density = cells_to_voxels(&cells, density, 1, load->arena);
    grid->glow = cells_to_voxels(&cells, glow, 1, load->arena);
    if (temperature) {
        grid_set_temperature(grid, cells_to_voxels(&cells, temperature, 1, load->arena), params);
    }
    medium->grid = grid;
    return true;
}

const MediumType medium_uniformgrid = {
    .info =
        {
            .name = "uniformgrid",
            .doc = "A box of cells, each with a density: smoke, cloud or fire.",
            .params =
                (const ParamSpec[]){
                    MEDIUM_COEFFICIENT_PARAMS,
                    MEDIUM_GRID_PARAMS,
                    {.name = "density",
                     .kind = PARAM_FLOATS,
                     .required = true,
                     .max = 1e20f,
                     .doc = "Multiplies both coefficients, in each cell."},
                    {.name = "Le",
                     .kind = PARAM_COLOR,
                     .fallback = "0",
                     .max = INFINITY,
                     .doc = "Radiance of the part that absorbs."},
                    {.name = "Lescale",
                     .kind = PARAM_FLOATS,
                     .fallback = "1",
                     .max = INFINITY,
                     .doc = "Multiplies the radiance: one number, or one a cell."},
                    {.name = "temperature",
                     .kind = PARAM_FLOATS,
                     .doc = "Kelvin in each cell, which then glows as a black body in place of `Le`."},
                    MEDIUM_TEMPERATURE_PARAMS,
                    {0},
                },
        },
    .prepare = prepare,
};
