// materials/lobes/glass.h: the smooth or rough boundary between two clear materials.
#pragma once

#include "materials/lobes/microfacet.h"
#include "materials/lobes/model.h"
#include "math/fresnel.h"

typedef struct Glass {
    Vec3 reflect, transmit; // multiply Fresnel's two shares
    Microfacet facets;
    float eta; // inside over outside
} Glass;

// Between equal indices no facet bends the light.
static inline bool glass_is_smooth(const Glass *glass) {
    return glass->facets.is_smooth || fabsf(glass->eta - 1) < 1e-3f;
}

// The index beyond the surface over the viewer's.
static inline float eta_beyond(const Bsdf *bsdf, float eta) {
    return bsdf->side > 0 ? eta : 1 / eta;
}

// The clear transmission. `view` is not totally reflected.
static inline BsdfSample window_lobe(Vec3 view, float eta, Vec3 weight) {
    Vec3 direction = view * (-1 / eta);
    direction[2] = -safe_sqrt(1 - square(direction[0]) - square(direction[1]));
    return (BsdfSample){direction, weight, .pdf = 1, .eta = eta, .lobes = LOBE_SPECULAR | LOBE_TRANSMIT};
}

// For models that have glass as one part. `eta` is the index beyond over the viewer's.
bool glass_sample(const Glass *glass, float eta, Vec3 view, Vec3 u, BsdfSample *sample);
BsdfValue glass_eval_rough(const Glass *glass, float eta, Vec3 view, Vec3 direction);
bool glass_sample_rough(const Glass *glass, float eta, Vec3 view, Vec3 u, Vec3 *direction);

// For models whose only lobes are the perfect ones of their `specular`: chooses by their fractions of the light.
bool sample_specular_lobes(const Bsdf *bsdf, Vec3 u, BsdfSample *sample);

Scattering glass_prepare(Glass glass, void *storage);
