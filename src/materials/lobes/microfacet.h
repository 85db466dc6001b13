// materials/lobes/microfacet.h: the GGX (Trowbridge-Reitz) distribution, with Smith's height-correlated masking.
#pragma once

#include "math/warp.h"

// Below this width a surface is a perfect mirror, as in pbrt.
#define SMOOTH_ALPHA 1e-3f

typedef struct Microfacet {
    Vec3 alpha;   // the widths along x and y, and 1
    Vec3 inverse; // their reciprocals
    float scale;  // 1 / (pi alpha_x alpha_y)
    bool is_smooth;
} Microfacet;

static inline Microfacet microfacet(float alpha_x, float alpha_y) {
    Vec3 alpha = vec3_clamp((Vec3){alpha_x, alpha_y, 1, 1}, 1e-4f, 100);
    Vec3 inverse = 1 / alpha;
    return (Microfacet){alpha, inverse, INV_PI * inverse[0] * inverse[1], maxf(alpha[0], alpha[1]) < SMOOTH_ALPHA};
}

// One width that stands for both.
static inline float microfacet_width(const Microfacet *facets) {
    return sqrtf(0.5f * (square(facets->alpha[0]) + square(facets->alpha[1])));
}

// Of facets with the unit normal `half`.
static inline float microfacet_density(const Microfacet *facets, Vec3 half) {
    Vec3 stretched = half * facets->inverse;
    return facets->scale / square(vec3_dot(stretched, stretched));
}

// |cos| (1 + 2 Lambda) in Smith's terms, which stays finite at the horizon.
static inline float microfacet_reach(const Microfacet *facets, Vec3 direction) {
    return vec3_length(direction * facets->alpha);
}

// A facet's normal, in proportion to its area as seen from `view` (Dupuy and Benyoub 2023).
static inline Vec3 microfacet_sample_normal(const Microfacet *facets, Vec3 view, float u, float v) {
    Vec3 stretched = vec3_normalize(view * facets->alpha);
    Vec3 on_cap = warp_direction((1 - u) * (1 + stretched[2]) - stretched[2], v);
    return vec3_normalize_or((on_cap + stretched) * facets->alpha, vec3(0, 0, 1));
}

static inline Vec3 microfacet_sample_reflection(const Microfacet *facets, Vec3 view, float u, float v) {
    return vec3_reflect(view, microfacet_sample_normal(facets, view, u, v));
}

// A lobe before Fresnel's factor.
typedef struct FacetValue {
    float value;  // times the cosine
    float pdf;    // when the facet comes from `microfacet_sample_normal`
    float cosine; // between the view and the facet's normal
} FacetValue;

// Both directions are above the surface.
static inline FacetValue microfacet_reflection(const Microfacet *facets, Vec3 view, Vec3 direction) {
    Vec3 sum = view + direction;
    Vec3 stretched = sum * facets->inverse;
    float length2 = vec3_dot(sum, sum);
    float density = 0.5f * facets->scale * square(length2 / vec3_dot(stretched, stretched));
    float view_reach = microfacet_reach(facets, view);
    float masking = view_reach * direction[2] + microfacet_reach(facets, direction) * view[2];
    return (FacetValue){density * direction[2] / masking, density / (view_reach + view[2]), 0.5f * sqrtf(length2)};
}

// `direction` is below the surface, where the index is `eta` times the viewer's (Walter et al. 2007).
// The value is for power: it leaves out the squared index.
static inline FacetValue microfacet_refraction(const Microfacet *facets, Vec3 view, Vec3 direction, float eta) {
    Vec3 sum = view + direction * eta;
    float length2 = vec3_dot(sum, sum);
    Vec3 half = sum * copysignf(1 / sqrtf(length2), sum[2]);
    float near_cosine = vec3_dot(view, half);
    float far_cosine = -vec3_dot(direction, half);
    if (!(near_cosine > 0 && far_cosine > 0)) {
        return (FacetValue){0};
    }
    float density = 2 * microfacet_density(facets, half) * near_cosine * far_cosine * eta * eta / length2;
    float view_reach = microfacet_reach(facets, view);
    float masking = microfacet_reach(facets, direction) * view[2] - view_reach * direction[2];
    return (FacetValue){density * -direction[2] / masking, density / (view_reach + view[2]), near_cosine};
}

// The probability that light which has met a visible facet leaves along `direction` without meeting another.
static inline float microfacet_unmasked(const Microfacet *facets, Vec3 view, Vec3 direction) {
    float cosine = fabsf(direction[2]);
    float view_reach = microfacet_reach(facets, view);
    return (view_reach + view[2]) * cosine / (view_reach * cosine + microfacet_reach(facets, direction) * view[2]);
}
