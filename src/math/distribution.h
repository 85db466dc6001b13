// math/distribution.h: draws points of the unit square in proportion to a table of weights.
//
// It inverts cumulative sums, which keeps the stratification that alias tables lose. A guide table (Chen and Asau 1974)
// makes each search take constant time on average. Once built, safe from any thread.
#pragma once

#include "math/float3.h"

typedef struct Distribution {
    int width, height;
    const float *row_sums, *cell_sums;      // each run rises from 0 to 1, and is one longer than its count
    const uint16_t *row_guide, *cell_guide; // where the search for each stretch of [0, 1) starts
} Distribution;

// `weights` go row by row, are not negative, and are not kept. If all are 0, the square is drawn uniformly.
// Neither side may pass 65536.
Distribution distribution_create(const float *weights, int width, int height, Arena *arena);

// How many stretches of [0, 1) the guide to so many cells has.
static inline int distribution_guide_steps(int count) {
    return count / 2 + 1;
}

Float2 distribution_sample(const Distribution *distribution, Float2 u) PER_WIDTH(distribution_sample);

// In one cell, by area of the unit square.
float distribution_density(const Distribution *distribution, int x, int y);
