// media/grid.h: what the medium types that are grids have in common.
#pragma once

#include "media/medium.h"
#include "media/voxels.h"

enum { GLOW_STEPS = 256 };

// All but the density may be NULL.
typedef struct Grid {
    const Voxels *density;
    // With colours, the density is only a bound on the largest channel of extinction, less `unlisted`. A coefficient
    // with no voxels is 1 all over the box, and both are multiplied by the medium's `sigma_s`.
    bool has_colors;
    float unlisted;
    const Voxels *sigma_a[3], *sigma_s[3];
    // These multiply the medium's emission.
    const Voxels *glow, *glow_color[3];
    const Voxels *temperature;
    Vec3 black_bodies[GLOW_STEPS + 1]; // at even steps of its numbers, from 0 to the highest
} Grid;

// Rows for a type's table.
#define MEDIUM_GRID_PARAMS                                                                                             \
    {.name = "nx",                                                                                                     \
     .kind = PARAM_INT,                                                                                                \
     .fallback = "1",                                                                                                  \
     .min = 1,                                                                                                         \
     .max = 1 << 16,                                                                                                   \
     .doc = "Cells along x, which runs fastest."},                                                                     \
        {.name = "ny", .kind = PARAM_INT, .fallback = "1", .min = 1, .max = 1 << 16, .doc = "Cells along y."},         \
        {.name = "nz", .kind = PARAM_INT, .fallback = "1", .min = 1, .max = 1 << 16, .doc = "Cells along z."},         \
        {.name = "p0",                                                                                                 \
         .kind = PARAM_VECTOR,                                                                                         \
         .fallback = "0 0 0",                                                                                          \
         .doc = "The corner of the box where the cells start."},                                                       \
    {                                                                                                                  \
        .name = "p1", .kind = PARAM_VECTOR, .fallback = "1 1 1", .doc = "The opposite corner."                         \
    }

#define MEDIUM_TEMPERATURE_PARAMS                                                                                      \
    {.name = "temperatureoffset", .kind = PARAM_FLOAT, .fallback = "0", .doc = "Taken from each temperature."},        \
        {.name = "temperaturecutoff", .kind = PARAM_FLOAT, .doc = "Another name for `temperatureoffset`."}, {          \
        .name = "temperaturescale", .kind = PARAM_FLOAT, .fallback = "1", .doc = "Then multiplies it."                 \
    }

// A box of cells that a scene lists, by MEDIUM_GRID_PARAMS. As in pbrt, the numbers lie at their centres, and fade
// toward 0 half a cell outside the box.
typedef struct CellBox {
    Int4 size;
    size_t count;
    Voxels layout; // with no blocks yet
} CellBox;

MUST_USE bool cells_from_params(CellBox *cells, Load *load, const Params *params, const Transform *to_world);

// The list of that name, or NULL if it was not given. False, after reporting, unless it has `channels` numbers a cell.
MUST_USE bool cells_find_list(const CellBox *cells, Load *load, const Params *params, const char *name, int channels,
                              const float **values);

// From every `stride`th of the values, which are not kept. NULL if they are.
const Voxels *cells_to_voxels(const CellBox *cells, const float *values, int stride, Arena *arena);

// Makes it glow as a black body, by MEDIUM_TEMPERATURE_PARAMS. As in pbrt, each spectrum is scaled to a peak of 1.
void grid_set_temperature(Grid *grid, const Voxels *temperature, const Params *params);
