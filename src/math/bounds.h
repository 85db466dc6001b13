// math/bounds.h: boxes along the axes.
#pragma once

#include "math/vec.h"

typedef struct Bounds {
    Vec3 low, high;
} Bounds;

static inline Bounds bounds_empty(void) {
    return (Bounds){vec3_splat(INFINITY), vec3_splat(-INFINITY)};
}
static inline bool bounds_is_empty(Bounds b) {
    return !mask_all(b.low <= b.high);
}
static inline Bounds bounds_with(Bounds b, Vec3 p) {
    return (Bounds){vec3_min(p, b.low), vec3_max(p, b.high)};
}
static inline Bounds bounds_union(Bounds a, Bounds b) {
    return (Bounds){vec3_min(a.low, b.low), vec3_max(a.high, b.high)};
}
static inline Vec3 bounds_center(Bounds b) {
    return 0.5f * (b.low + b.high);
}
static inline float bounds_radius(Bounds b) {
    return bounds_is_empty(b) ? 0 : 0.5f * vec3_length(b.high - b.low);
}

// Narrows [*near, *far] to where `origin + t direction` is in the box. False if nothing is left.
static inline bool bounds_clip(Bounds b, Vec3 origin, Vec3 direction, float *near, float *far) {
    Vec3 inverse = 1 / vec3_select(direction == 0, vec3_splat(1e-30f), direction);
    Vec3 to_low = (b.low - origin) * inverse;
    Vec3 to_high = (b.high - origin) * inverse;
    *near = maxf(vec3_largest(vec3_min(to_low, to_high)), *near);
    *far = minf(vec3_smallest(vec3_max(to_low, to_high)), *far);
    return *near < *far;
}
