// materials/lobes/glass.h: the smooth or rough boundary between two clear materials.
#pragma once

#include "materials/lobes/microfacet.h"
#include "materials/lobes/model.h"
#include "math/fresnel.h"

typedef struct Glass {
    Float3 reflect, transmit; // multiply Fresnel's two fractions
    Microfacet facets;
    Float eta; // inside over outside
} Glass;

// Between equal indices no facet bends the light.
static inline Mask glass_is_smooth(const Glass *glass) {
    return glass->facets.is_smooth | (vabs(glass->eta - 1) < 1e-3f);
}

// The index beyond the surface over the viewer's.
static ALWAYS_INLINE Float eta_beyond(const Bsdf *bsdf, Float eta) {
    return vselect(bsdf->side > 0, eta, 1 / eta);
}

// The clear transmission. Its weight must be 0 where `view` is totally reflected.
static ALWAYS_INLINE BsdfSample window_lobe(Float3 view, Float eta, Float3 weight) {
    Float x = -vx(view) / eta, y = -vy(view) / eta;
    return (BsdfSample){float3(x, y, -vsafe_sqrt(1 - x * x - y * y)), weight, splat(1), eta,
                        lobes_if_lit(weight, LOBE_SPECULAR | LOBE_TRANSMIT)};
}

// For models that have glass as one part. `eta` is the index beyond over the viewer's.
BsdfSample glass_sample(const Glass *glass, Float eta, Float3 view, Float3 u) PER_WIDTH(glass_sample);
BsdfValue glass_eval_rough(const Glass *glass, Float eta, Float3 view, Float3 direction) PER_WIDTH(glass_eval_rough);
Mask glass_sample_rough(const Glass *glass, Float eta, Float3 view, Float3 u, Float3 *direction)
    PER_WIDTH(glass_sample_rough);

Scattering glass_prepare(Glass glass, void *storage) PER_WIDTH(glass_prepare);
