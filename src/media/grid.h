// media/grid.h: values at the centres of a box's cells, and local bounds on them, for the medium types that are grids.
#pragma once

#include "media/medium.h"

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

// One or three numbers a cell. Absent if `values` is NULL.
typedef struct GridField {
    const float *values;
    int channels;
} GridField;

// The first member of a grid medium's data.
typedef struct Grid {
    Transform to_cells; // from the world to where cell (i, j, k) spans i to i + 1, and so on
    Int4 size;
    size_t cell_count;
    Int4 blocks;       // along each axis
    Vec2 *block_range; // the least and most density that a point in each block can have
} Grid;

MUST_USE bool grid_from_params(Grid *grid, Load *load, const Params *params, const Transform *to_world);

// Checks that the list, if it was given, has `channels` numbers for each cell.
MUST_USE bool grid_field_from_param(const Grid *grid, Load *load, const Params *params, const char *name, int channels,
                                    GridField *field);

// From the density of each cell, as Stretch means it.
void grid_bound_blocks(Grid *grid, const float *densities, Arena *arena);

static inline bool grid_holds(const Grid *grid, Vec3 cells) {
    return mask_all((cells >= 0) & (cells <= __builtin_convertvector(grid->size, Vec3)));
}

static inline SinglePoint point_at_density(const Medium *medium, float density) {
    return (SinglePoint){medium->sigma_a * density, medium->sigma_s * density,
                         medium->sigma_a * medium->emission * density};
}

// Trilinear, fading to 0 half a cell outside the box as in pbrt. `cells` is a point mapped by `to_cells`.
Vec3 grid_lookup(const Grid *grid, GridField field, Vec3 cells);

SingleStretch grid_stretch_from(const Medium *medium, const SingleRay *ray, float start);
