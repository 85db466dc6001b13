// materials/lobes/microfacet.h: the GGX (Trowbridge-Reitz) distribution, with Smith's height-correlated masking.
#pragma once

#include "math/warp.h"

// Below this width a surface is a perfect mirror, as in pbrt.
#define SMOOTH_ALPHA 1e-3f

typedef struct Microfacet {
    Float2 alpha;   // the widths along x and y
    Float2 inverse; // their reciprocals
    Mask is_smooth;
} Microfacet;

static ALWAYS_INLINE Microfacet microfacet(Float alpha_x, Float alpha_y) {
    Float2 alpha = {vclamp(alpha_x, 1e-4f, 100), vclamp(alpha_y, 1e-4f, 100)};
    return (Microfacet){alpha, {1 / alpha.x, 1 / alpha.y}, vmax(alpha.x, alpha.y) < SMOOTH_ALPHA};
}

// The same, but never a perfect mirror.
static inline Microfacet microfacet_rough(Float alpha_x, Float alpha_y) {
    return microfacet(vmax(alpha_x, SMOOTH_ALPHA), vmax(alpha_y, SMOOTH_ALPHA));
}

// From two inputs of a material in a row.
static ALWAYS_INLINE Microfacet microfacet_of(const Float3 *alphas) {
    return microfacet(vx(alphas[0]), vx(alphas[1]));
}

static ALWAYS_INLINE Float3 stretch(Float3 v, Float2 by) {
    return float3(vx(v) * by.x, vy(v) * by.y, vz(v));
}

// One width that stands for both.
static inline Float microfacet_width(const Microfacet *facets) {
    return vsqrt(0.5f * (vsquare(facets->alpha.x) + vsquare(facets->alpha.y)));
}

// Of facets whose normal lies along `half`, which need not be of unit length.
static ALWAYS_INLINE Float microfacet_density(const Microfacet *facets, Float3 half) {
    Float3 stretched = stretch(half, facets->inverse);
    return INV_PI * facets->inverse.x * facets->inverse.y * vsquare(dot3(half, half) / dot3(stretched, stretched));
}

// |cos| (1 + 2 Lambda) in Smith's terms, which stays finite at the horizon.
static ALWAYS_INLINE Float microfacet_reach(const Microfacet *facets, Float3 direction) {
    return length3(stretch(direction, facets->alpha));
}

// A facet's normal, in proportion to its area as seen from `view` (Dupuy and Benyoub 2023).
static inline Float3 microfacet_sample_normal(const Microfacet *facets, Float3 view, Float u, Float v) {
    Float3 stretched = normalize3(stretch(view, facets->alpha));
    Float3 on_cap = warp_direction((1 - u) * (1 + vz(stretched)) - vz(stretched), v);
    Float3 normal = stretch(add3(on_cap, stretched), facets->alpha);
    return normalize3(float3(vx(normal), vy(normal), vmax(vz(normal), 1e-15f)));
}

static ALWAYS_INLINE Float3 microfacet_sample_reflection(const Microfacet *facets, Float3 view, Float u, Float v) {
    return reflect3(view, microfacet_sample_normal(facets, view, u, v));
}

// A lobe before Fresnel's factor.
typedef struct FacetValue {
    Float value;  // times the cosine
    Float pdf;    // when the facet comes from `microfacet_sample_normal`
    Float cosine; // between the view and the facet's normal
} FacetValue;

// Zero unless `direction` is above the surface.
static ALWAYS_INLINE FacetValue microfacet_reflection(const Microfacet *facets, Float3 view, Float3 direction) {
    Float3 sum = add3(view, direction);
    Float density = 0.5f * microfacet_density(facets, sum);
    Float view_reach = microfacet_reach(facets, view);
    Float masking = view_reach * vz(direction) + microfacet_reach(facets, direction) * vz(view);
    Mask is_above = vz(direction) > 0;
    return (FacetValue){vselect(is_above, density * vz(direction) / masking, 0),
                        vselect(is_above, density / (view_reach + vz(view)), 0), vmax(0.5f * length3(sum), 1e-10f)};
}

// `direction` is below the surface, where the index is `eta` times the viewer's (Walter et al. 2007).
// The value is for power: it leaves out the squared index.
static inline FacetValue microfacet_refraction(const Microfacet *facets, Float3 view, Float3 direction, Float eta) {
    Float3 sum = madd3(direction, eta, view);
    Float length2 = dot3(sum, sum);
    Float3 half = mul3(sum, vcopysign(1 / vsqrt(length2), vz(sum)));
    Float near_cosine = dot3(view, half);
    Float far_cosine = -dot3(direction, half);
    Float density = 2 * microfacet_density(facets, half) * near_cosine * far_cosine * eta * eta / length2;
    Float view_reach = microfacet_reach(facets, view);
    Float masking = microfacet_reach(facets, direction) * vz(view) - view_reach * vz(direction);
    Mask crosses = (near_cosine > 0) & (far_cosine > 0);
    return (FacetValue){vselect(crosses, density * -vz(direction) / masking, 0),
                        vselect(crosses, density / (view_reach + vz(view)), 0), vselect(crosses, near_cosine, 1)};
}

// The probability that light which has met a visible facet leaves along `direction` without meeting another.
static inline Float microfacet_unmasked(const Microfacet *facets, Float3 view, Float3 direction) {
    Float cosine = vabs(vz(direction));
    Float view_reach = microfacet_reach(facets, view);
    return (view_reach + vz(view)) * cosine / (view_reach * cosine + microfacet_reach(facets, direction) * vz(view));
}
