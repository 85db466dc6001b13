// shapes/ocean.h: `Shape "ocean"`, a sea that reaches the horizon.
#pragma once

#include "base/cache.h"
#include "geometry/height_field.h"
#include "shapes/shape.h"

typedef struct Ocean {
    float slope;             // rms, of the ripples
    float shortest, longest; // their wavelengths
    float swell;             // rms height of the long waves
    float loop;              // seconds after which the waves repeat; 0 if never
    uint32_t seed;
} Ocean;

// From parameters that are bound.
MUST_USE bool ocean_from_params(const Params *params, Diag *diag, Ocean *ocean);

// The waves at `time`, in the cache, or without one in `arena`.
MUST_USE const HeightField *ocean_waves(const Ocean *ocean, float time, Cache *cache, Arena *arena);
