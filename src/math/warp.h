// math/warp.h: turns uniform numbers in [0, 1) into points and directions, in lanes. Directions are about +z.
#pragma once

#include "math/float3.h"

// The point of the unit circle at `turns` in [0, 1], to about 1e-6.
static ALWAYS_INLINE Float2 warp_circle(Float turns) {
    Float centered = turns - 0.5f;
    Float from_side = vabs(centered) - 0.25f;
    Float folded = vcopysign(0.25f - vabs(from_side), centered);
    return (Float2){small_sine(from_side * (2 * PI)), small_sine(folded * (-2 * PI))};
}

static ALWAYS_INLINE Float2 warp_disk(Float u, Float v) {
    Float2 rim = warp_circle(v);
    Float radius = vsqrt(u);
    return (Float2){radius * rim.x, radius * rim.y};
}

// The direction with the given z, `turns` of the way round.
static ALWAYS_INLINE Float3 warp_direction(Float cosine, Float turns) {
    Float2 rim = warp_circle(turns);
    Float sine = vsafe_sqrt(1 - cosine * cosine);
    return float3(sine * rim.x, sine * rim.y, cosine);
}

// With density z / pi.
static ALWAYS_INLINE Float3 warp_cosine(Float u, Float v) {
    Float2 disk = warp_disk(u, v);
    return float3(disk.x, disk.y, vsqrt(1 - u));
}

// With density 1 / (4 pi).
static ALWAYS_INLINE Float3 warp_sphere(Float u, Float v) {
    return warp_direction(1 - 2 * u, v);
}

// With density 1 / (2 pi `cap`), where `cap` is 1 - cos(half angle). Keeps its precision in narrow cones.
static ALWAYS_INLINE Float3 warp_cone(Float cap, Float u, Float v) {
    Float drop = u * cap;
    Float sine = vsafe_sqrt(drop * (2 - drop));
    Float2 rim = warp_circle(v);
    return float3(sine * rim.x, sine * rim.y, 1 - drop);
}

// Clarberg's 2008 octahedral map from the square between -1 and 1, with +z at its centre. It keeps areas.
static ALWAYS_INLINE Float3 warp_octahedron(Float x, Float y) {
    Float from_equator = 1 - vabs(x) - vabs(y);
    Float radius = 1 - vabs(from_equator);
    Float2 around = warp_circle(vsaturate(((vabs(y) - vabs(x)) / radius + 1) * 0.125f));
    Float sine = radius * vsafe_sqrt(2 - radius * radius);
    return float3(vcopysign(around.x * sine, x), vcopysign(around.y * sine, y),
                  vcopysign(1 - radius * radius, from_equator));
}

// Its inverse, but to the unit square.
static ALWAYS_INLINE Float2 unwarp_octahedron(Float3 direction) {
    Float radius = vsqrt((vsquare(vx(direction)) + vsquare(vy(direction))) / (1 + vabs(vz(direction))));
    Float v = radius * vatan2(vabs(vy(direction)), vabs(vx(direction))) * (2 * INV_PI);
    Float u = radius - v;
    Mask is_below = vz(direction) < 0;
    return (Float2){0.5f + 0.5f * vcopysign(vselect(is_below, 1 - v, u), vx(direction)),
                    0.5f + 0.5f * vcopysign(vselect(is_below, 1 - u, v), vy(direction))};
}

// The weights of a triangle's second and third corners, uniform over its area (Heitz 2019).
static ALWAYS_INLINE Float2 warp_triangle(Float u, Float v) {
    Float half = 0.5f * vmin(u, v);
    return (Float2){u - half, v - half};
}

// Veach's power heuristic: the weight of the technique with density `mine`.
static ALWAYS_INLINE Float mis_weight(Float mine, Float other) {
    return vselect(mine > 0, 1 / (1 + vsquare(other / mine)), 0);
}

// Spreads points along a ray with a density that goes as 1 / (distance + scale)^2, whose tail suits any medium.
typedef struct DistanceWarp {
    Float scale;
    Float reach; // the fraction of an endless ray's points that lie within this one's length
} DistanceWarp;

static inline DistanceWarp distance_warp(Float scale, Float length) {
    return (DistanceWarp){scale, 1 / (1 + scale / length)};
}

static ALWAYS_INLINE Float warp_distance(DistanceWarp warp, Float u) {
    Float t = vmin(u * warp.reach, 0.9999f);
    return warp.scale * t / (1 - t);
}

static inline Float warp_distance_inverse_pdf(DistanceWarp warp, Float distance) {
    return warp.reach * vsquare(distance + warp.scale) / warp.scale;
}
