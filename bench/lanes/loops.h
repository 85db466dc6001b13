// bench/lanes/loops.h: the inner loops of the small benchmarks, which are built for each width as the kernel is.
#pragma once

#include "base/clock.h"
#include "materials/material.h"
#include "shaderlang/shader.h"

enum { POINTS = 256 };

typedef struct Point {
    Vec3 position, normal, view, dpdu, dpdv;
    Vec4 uv;
    float footprint;
    Vec3 light; // a direction
    Vec3 u;
} Point;

// Each gives the nanoseconds for one of POINTS points, as the best of several trials.
double time_shader(const Shader *shader, const Point *points, Vec3 *values) PER_WIDTH(time_shader);
double time_bound(const Shader *shader, const Point *points) PER_WIDTH(time_bound);
double time_vertex(const Material *material, const Point *points) PER_WIDTH(time_vertex);

enum { REPEATS = 100, TRIALS = 30 };

// Runs the statement for each `i` below `count`, over and over.
#define BEST_NANOSECONDS(i, count, ...)                                                                                \
    __extension__({                                                                                                    \
        double best = INFINITY;                                                                                        \
        for (int trial = 0; trial < TRIALS; trial++) {                                                                 \
            double start = clock_seconds();                                                                            \
            for (int step = 0; step < (count)*REPEATS; step++) {                                                       \
                int i = step % (count);                                                                                \
                __VA_ARGS__;                                                                                           \
            }                                                                                                          \
            best = fmin(best, clock_seconds() - start);                                                                \
        }                                                                                                              \
        best * 1e9 / (POINTS * REPEATS);                                                                               \
    })
