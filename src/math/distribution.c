#include "math/distribution.h"

// Fills `count` + 1 sums and their guide, and returns the total weight.
static double accumulate(const float *weights, int count, float *sums, uint16_t *guide) {
    double total = 0;
    for (int i = 0; i < count; i++) {
        total += weights[i];
    }
    double running = 0;
    for (int i = 0; i < count; i++) {
        sums[i] = (float)(total > 0 ? running / total : (double)i / count);
        running += weights[i];
    }
    sums[count] = 1;

    int steps = distribution_guide_steps(count);
    int cell = 0;
    for (int step = 0; step <= steps; step++) {
        while (cell < count - 1 && (double)sums[cell + 1] * steps <= step) {
            cell++;
        }
        guide[step] = (uint16_t)cell;
    }
    return total;
}

Distribution distribution_create(const float *weights, int width, int height, Arena *arena) {
    size_t guide_stride = (size_t)distribution_guide_steps(width) + 1;
    size_t sum_stride = (size_t)width + 1;
    float *cell_sums = ARENA_ARRAY(arena, float, sum_stride *height);
    uint16_t *cell_guide = ARENA_ARRAY(arena, uint16_t, guide_stride * height);
    float *row_weights = ARENA_ARRAY(arena, float, height);
    for (size_t y = 0; y < (size_t)height; y++) {
        double total =
            accumulate(weights + y * width, width, cell_sums + y * sum_stride, cell_guide + y * guide_stride);
        row_weights[y] = (float)(total / width);
    }
    float *row_sums = ARENA_ARRAY(arena, float, height + 1);
    uint16_t *row_guide = ARENA_ARRAY(arena, uint16_t, distribution_guide_steps(height) + 1);
    accumulate(row_weights, height, row_sums, row_guide);
    return (Distribution){width, height, row_sums, cell_sums, row_guide, cell_guide};
}

float distribution_density(const Distribution *distribution, int x, int y) {
    const float *row = distribution->row_sums + y,
                *cell = distribution->cell_sums + (size_t)y * (distribution->width + 1) + x;
    return (row[1] - row[0]) * (float)distribution->height * (cell[1] - cell[0]) * (float)distribution->width;
}
