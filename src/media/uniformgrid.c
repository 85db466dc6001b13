// A grid of densities, which can glow with one colour or by its temperature.
#include "math/spectrum.h"
#include "media/coefficients.h"
#include "media/grid.h"

enum { GLOW_STEPS = 256 };
static const float COLDEST_GLOW = 100; // kelvin

typedef struct UniformGrid {
    Grid grid;
    GridField density, glow; // `glow` multiplies the medium's emission
} UniformGrid;

// As in pbrt, each temperature's spectrum is scaled to a peak of 1.
static GridField glow_by_temperature(const Grid *grid, GridField temperature, GridField scale, const Params *params,
                                     Arena *arena) {
    float offset =
        params_float(params, params_given(params, "temperaturecutoff") ? "temperaturecutoff" : "temperatureoffset");
    float stretch = params_float(params, "temperaturescale");
    float hottest = COLDEST_GLOW;
    for (size_t i = 0; i < grid->cell_count; i++) {
        hottest = maxf((temperature.values[i] - offset) * stretch, hottest);
    }
    Vec3 colors[GLOW_STEPS + 1];
    for (int i = 0; i <= GLOW_STEPS; i++) {
        colors[i] = vec3_max(spectrum_blackbody(maxf(hottest * (float)i / GLOW_STEPS, COLDEST_GLOW), SPECTRUM_EMISSION),
                             vec3_splat(0));
    }
    float *glow = ARENA_ARRAY(arena, float, 3 * grid->cell_count);
    for (size_t i = 0; i < grid->cell_count; i++) {
        float step = saturate((temperature.values[i] - offset) * stretch / hottest) * GLOW_STEPS;
        int below = MIN((int)step, GLOW_STEPS - 1);
        vec3_store(glow + 3 * i, vec3_lerp(colors[below], colors[below + 1], step - (float)below) *
                                     (scale.values ? scale.values[i] : 1));
    }
    return (GridField){glow, 3};
}

static bool prepare(Medium *medium, Load *load, const Params *params, const Transform *to_world) {
    UniformGrid *data = ARENA_NEW(load->arena, UniformGrid);
    Grid *grid = &data->grid;
    const Param *scales = params_find(params, "Lescale");
    bool one_scale = scales->count == 1;
    GridField temperature;
    if (!grid_from_params(grid, load, params, to_world) ||
        !grid_field_from_param(grid, load, params, "density", 1, &data->density) ||
        !grid_field_from_param(grid, load, params, "temperature", 1, &temperature) ||
        (!one_scale && !grid_field_from_param(grid, load, params, "Lescale", 1, &data->glow))) {
        return false;
    }
    medium_read_coefficients(medium, params);
    medium->emission =
        (temperature.values ? vec3_splat(1) : params_vec3(params, "Le")) * (one_scale ? scales->floats[0] : 1);
    if (temperature.values) {
        data->glow = glow_by_temperature(grid, temperature, data->glow, params, load->arena);
    }
    grid_bound_blocks(grid, data->density.values, load->arena);
    medium->data = data;
    return true;
}

static SinglePoint at(const Medium *medium, Vec3 position, float time) {
    (void)time;
    const UniformGrid *data = medium->data;
    Vec3 cells = transform_point(&data->grid.to_cells, position);
    SinglePoint point = point_at_density(medium, grid_lookup(&data->grid, data->density, cells)[0]);
    if (data->glow.values && !vec3_is_zero(point.emitted)) {
        point.emitted *= grid_lookup(&data->grid, data->glow, cells);
    }
    return point;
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
                    {.name = "temperatureoffset",
                     .kind = PARAM_FLOAT,
                     .fallback = "0",
                     .doc = "Taken from each temperature."},
                    {.name = "temperaturecutoff", .kind = PARAM_FLOAT, .doc = "Another name for `temperatureoffset`."},
                    {.name = "temperaturescale", .kind = PARAM_FLOAT, .fallback = "1", .doc = "Then multiplies it."},
                    {0},
                },
        },
    .prepare = prepare,
    .at = at,
    .stretch_from = grid_stretch_from,
};
