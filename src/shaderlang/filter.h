// shaderlang/filter.h: the patch of surface that a ray's cone covers, and patterns averaged over it.
//
// The patch is an ellipse (Akenine-Möller et al. 2021). Its two axes are given for a cone of unit width.
#pragma once

#include "geometry/surface.h"
#include "math/frame.h"
#include "math/lanes.h"

// pbrt narrows its footprints as it takes more samples, so its finished pictures keep this much finer detail.
#define PBRT_WIDTH_FRACTION 0.25f

static inline float filter_width(const Surface *surface) {
    return clampf(surface->footprint, 0, 1e18f);
}

// (a . b, c . d, 0, 0)
static inline Vec4 two_dots(Vec3 a, Vec3 b, Vec3 c, Vec3 d) {
    Vec4 low = __builtin_shufflevector(a * b, c * d, 0, 4, 1, 5);
    Vec4 sums = low + __builtin_shufflevector(low, low, 2, 3, 2, 3) + __builtin_shufflevector(a * b, c * d, 2, 6, 3, 7);
    return __builtin_shufflevector(sums, (Vec4){0}, 0, 1, 4, 5);
}

// The short axis, at right angles to the ray.
static inline Vec3 filter_across(const Surface *surface) {
    Vec3 across = vec3_cross(surface->normal, surface->view);
    float length2 = vec3_dot(across, across);
    return length2 > 1e-8f ? across * (1 / sqrtf(length2)) : frame_about(surface->normal).x;
}

// The long axis, stretched by a grazing angle.
static inline Vec3 filter_along(const Surface *surface, Vec3 across) {
    const float least_cosine = 1.0f / 64;
    float cosine = vec3_is_zero(surface->view) ? 1 : fabsf(vec3_dot(surface->normal, surface->view));
    return vec3_cross(across, surface->normal) * (1 / maxf(cosine, least_cosine));
}

// The change of uv that comes nearest to a step in the world, by Cramer's rule for the least squares. May be NaN.
static inline Vec3 filter_step_in_uv(const Surface *surface, Vec3 step) {
    Vec3 u = surface->dpdu;
    Vec3 v = surface->dpdv;
    float uv = vec3_dot(u, v);
    Vec4 squares = two_dots(v, v, u, u);
    Vec4 reach = two_dots(step, u, step, v);
    Vec4 crossed = __builtin_shufflevector(reach, reach, 1, 0, 2, 3);
    return (squares * reach - uv * crossed) * (1 / (squares[0] * squares[1] - uv * uv));
}

// How much u and v change in a unit of length along their own tangents.
static inline Vec3 filter_uv_rate(const Surface *surface) {
    Vec3 lengths = vec3_sqrt(two_dots(surface->dpdu, surface->dpdu, surface->dpdv, surface->dpdv));
    return vec3_select(lengths > 0, 1 / lengths, lengths);
}

// How far `object_position` moves for a unit of length in the world. May be NaN.
static inline float filter_object_rate(const Surface *surface) {
    Vec4 ratios = two_dots(surface->object_dpdu, surface->object_dpdu, surface->object_dpdv, surface->object_dpdv) /
                  two_dots(surface->dpdu, surface->dpdu, surface->dpdv, surface->dpdv);
    return sqrtf(minf(ratios[0], ratios[1]));
}

// A checkerboard's mean over a box: the product of three square waves, each the slope of a triangle wave.
static inline float filter_checker(Vec3 point, Vec3 width) {
    const float margin = 1e-4f; // keeps a floor that lies in a cube's face on one side of it
    Vec3 half = 0.5f * (point + margin);
    Vec3 phase = half - vec4_floor(half);
    Vec3 start = phase - 0.25f * width;
    Vec3 end = phase + 0.25f * width;
    Vec3 rise = vec3_abs(start - vec4_floor(start) - 0.5f) - vec3_abs(end - vec4_floor(end) - 0.5f);
    Vec3 sharp = vec3_select(phase < 0.5f, vec3_splat(1), vec3_splat(-1));
    Vec3 wave = vec3_select(width > 2 * margin, vec3_clamp(2 * rise / width, -1, 1), sharp);
    return 0.5f - 0.5f * wave[0] * wave[1] * wave[2];
}

// For triplanar mapping: the fraction of the y plane among x and y, and of the z plane among all three. The normal
// comes from the patch's axes, so it is right in whatever space they were carried to. A plane seen edge-on gets exactly
// 0.
static inline Vec3 filter_plane_shares(const Surface *surface, Vec3 across, Vec3 along) {
    const float least_cosine = 0.35f;
    Vec3 normal = vec3_normalize_or(vec3_cross(across, along), surface->normal);
    Vec3 weight = vec3_clamp(vec3_abs(normal) - least_cosine, 0, 1);
    weight *= weight * weight;
    return vec3_clamp(vec3(weight[1] / (weight[0] + weight[1]), weight[2] / vec3_sum(weight), 0), 0, 1);
}
