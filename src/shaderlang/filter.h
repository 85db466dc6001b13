// shaderlang/filter.h: the patch of surface that a ray's cone covers, and patterns averaged over it.
//
// The patch is an ellipse (Akenine-Möller et al. 2021). Its two axes are given for a cone of unit width.
#pragma once

#include "geometry/surface.h"
#include "math/frame.h"

// pbrt narrows its footprints as it takes more samples, so its finished pictures keep this much finer detail.
#define PBRT_WIDTH_FRACTION 0.25f

static inline Float filter_width(const Surface *surface) {
    return vclamp(surface->footprint, 0, 1e18f);
}

// The short axis, at right angles to the ray.
static inline Float3 filter_across(const Surface *surface) {
    Float3 across = cross3(surface->normal, surface->view);
    Float length2 = dot3(across, across);
    across = mul3(across, 1 / vsqrt(length2));
    return vall(length2 > 1e-8f) ? across : select3(length2 > 1e-8f, across, frame_about(surface->normal).x);
}

// The long axis, stretched by a grazing angle.
static inline Float3 filter_along(const Surface *surface, Float3 across) {
    const float least_cosine = 1.0f / 64;
    Float cosine = vselect(is_zero3(surface->view), 1, vabs(dot3(surface->normal, surface->view)));
    return mul3(cross3(across, surface->normal), 1 / vmax(cosine, least_cosine));
}

// The change of uv that comes nearest to a step in the world, by Cramer's rule for the least squares. May be NaN.
static inline Float3 filter_step_in_uv(const Surface *surface, Float3 step) {
    Float uu = dot3(surface->dpdu, surface->dpdu);
    Float uv = dot3(surface->dpdu, surface->dpdv);
    Float vv = dot3(surface->dpdv, surface->dpdv);
    Float along_u = dot3(step, surface->dpdu);
    Float along_v = dot3(step, surface->dpdv);
    Float scale = 1 / (uu * vv - uv * uv);
    return float3((vv * along_u - uv * along_v) * scale, (uu * along_v - uv * along_u) * scale, 0);
}

// How much u and v change in a unit of length along their own tangents.
static inline Float3 filter_uv_rate(const Surface *surface) {
    Float u = length3(surface->dpdu);
    Float v = length3(surface->dpdv);
    return float3(vselect(u > 0, 1 / u, 0), vselect(v > 0, 1 / v, 0), 0);
}

// How far `object_position` moves for a unit of length in the world. May be NaN.
static inline Float filter_object_rate(const Surface *surface) {
    return vsqrt(vmin(dot3(surface->object_dpdu, surface->object_dpdu) / dot3(surface->dpdu, surface->dpdu),
                      dot3(surface->object_dpdv, surface->object_dpdv) / dot3(surface->dpdv, surface->dpdv)));
}

// The mean of a square wave, which is the slope of a triangle wave.
static inline Float filter_square_wave(Float at, Float width) {
    const float margin = 1e-4f; // keeps a floor that lies in a cube's face on one side of it
    Float phase = vfract(0.5f * (at + margin));
    Float rise = vabs(vfract(phase - 0.25f * width) - 0.5f) - vabs(vfract(phase + 0.25f * width) - 0.5f);
    return vselect(width > 2 * margin, vclamp(2 * rise / width, -1, 1), vselect(phase < 0.5f, 1, -1));
}

// A checkerboard's mean over a box.
static inline Float filter_checker(Float3 point, Float3 width) {
    return 0.5f - 0.5f * filter_square_wave(vx(point), vx(width)) * filter_square_wave(vy(point), vy(width)) *
                      filter_square_wave(vz(point), vz(width));
}

// For triplanar mapping: the fraction of the y plane among x and y, and of the z plane among all three. The normal
// comes from the patch's axes, so it is right in whatever space they were carried to. A plane seen edge-on gets exactly
// 0.
static inline Float3 filter_plane_weights(const Surface *surface, Float3 across, Float3 along) {
    const float least_cosine = 0.35f;
    Float3 normal = normalize3_or(cross3(across, along), surface->normal);
    Float3 weight = clamp3(sub3(abs3(normal), least_cosine), 0.0f, 1.0f);
    weight = mul3(weight, mul3(weight, weight));
    return float3(vsaturate(vy(weight) / (vx(weight) + vy(weight))), vsaturate(vz(weight) / sum3(weight)), 0);
}
