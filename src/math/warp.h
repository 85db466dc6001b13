// math/warp.h: turns uniform numbers in [0, 1) into points and directions. Directions are about +z.
#pragma once

#include "math/vec.h"

// The point of the unit circle at `turns` in [0, 1], to about 1e-6, without a call to the maths library.
static inline Vec2 warp_circle(float turns) {
    // Both lanes are sines of an angle within a quarter turn of 0, where the series converges fast.
    float centered = turns - 0.5f;
    float folded = copysignf(0.25f - fabsf(fabsf(centered) - 0.25f), centered);
    Vec3 x = vec3(0.25f - fabsf(centered), folded, 0) * (2 * PI);
    Vec3 x2 = x * x;
    Vec3 tail = 1.0f / 120 + x2 * (-1.0f / 5040 + x2 * (1.0f / 362880 - x2 * (1.0f / 39916800)));
    Vec3 sine = x * (1 + x2 * (-1.0f / 6 + x2 * tail));
    return (Vec2){-sine[0], -sine[1]};
}

static inline Vec2 warp_disk(float u, float v) {
    Vec2 rim = warp_circle(v);
    float radius = sqrtf(u);
    return (Vec2){radius * rim.x, radius * rim.y};
}

// The direction with the given z, `turns` of the way round.
static inline Vec3 warp_direction(float cosine, float turns) {
    Vec2 rim = warp_circle(turns);
    float sine = safe_sqrt(1 - cosine * cosine);
    return vec3(sine * rim.x, sine * rim.y, cosine);
}

// With density z / pi.
static inline Vec3 warp_cosine(float u, float v) {
    Vec2 disk = warp_disk(u, v);
    return vec3(disk.x, disk.y, sqrtf(1 - u));
}

// With density 1 / (4 pi).
static inline Vec3 warp_sphere(float u, float v) {
    return warp_direction(1 - 2 * u, v);
}

// With density 1 / (2 pi `cap`), where `cap` is 1 - cos(half angle). Keeps its precision in narrow cones.
static inline Vec3 warp_cone(float cap, float u, float v) {
    float drop = u * cap;
    float sine = safe_sqrt(drop * (2 - drop));
    Vec2 rim = warp_circle(v);
    return vec3(sine * rim.x, sine * rim.y, 1 - drop);
}

// The weights of a triangle's second and third corners, uniform over its area (Heitz 2019).
static inline Vec2 warp_triangle(float u, float v) {
    return v > u ? (Vec2){0.5f * u, v - 0.5f * u} : (Vec2){u - 0.5f * v, 0.5f * v};
}

// Veach's power heuristic: the weight of the technique with density `mine`.
static inline float mis_weight(float mine, float other) {
    return mine > 0 ? 1 / (1 + square(other / mine)) : 0;
}

// Spreads points along a ray with a density that goes as 1 / (distance + scale)^2, whose tail suits any medium.
typedef struct DistanceWarp {
    float scale;
    float reach; // the fraction of an endless ray's points that lie within this one's length
} DistanceWarp;

static inline DistanceWarp distance_warp(float scale, float length) {
    return (DistanceWarp){scale, 1 / (1 + scale / length)};
}

static inline Vec4 warp_distances(DistanceWarp warp, Vec4 u) {
    Vec4 t = vec3_min(u * warp.reach, vec3_splat(0.9999f));
    return warp.scale * t / (1 - t);
}

static inline float warp_distance(DistanceWarp warp, float u) {
    return warp_distances(warp, vec3_splat(u))[0];
}

static inline float warp_distance_inverse_pdf(DistanceWarp warp, float distance) {
    return warp.reach * square(distance + warp.scale) / warp.scale;
}
