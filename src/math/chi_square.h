// math/chi_square.h: Pearson's test of whether a sampler of directions has the density that it claims.
#pragma once

#include "math/vec.h"

typedef struct SphereSampler {
    // From three uniform numbers. False if it gives no direction; the density must then add up to that much less.
    bool (*sample)(const void *data, Vec3 u, Vec3 *direction);
    float (*pdf)(const void *data, Vec3 direction); // by solid angle
    const void *data;
} SphereSampler;

typedef struct ChiSquare {
    double p_value;  // the probability that a right sampler does this badly
    double claimed;  // the integral of the density
    double produced; // the fraction of the tries that gave a direction
} ChiSquare;

// A right sampler falls below this once in a million tests.
#define CHI_SQUARE_LEAST_P 1e-6

// Cells lie in rings about the z axis, so a narrow peak is best put at a pole. Safe from any thread.
ChiSquare chi_square_sphere(SphereSampler sampler, int sample_count, uint32_t seed);
