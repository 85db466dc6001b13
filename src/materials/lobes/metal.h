// materials/lobes/metal.h: smooth or rough metal.
#pragma once

#include "materials/lobes/microfacet.h"
#include "materials/lobes/model.h"

// A complex index of refraction, eta + i k, squared.
typedef struct MetalIndex {
    Float3 real, imaginary;
} MetalIndex;

static inline MetalIndex metal_index(Float3 eta, Float3 k) {
    eta = clamp3(eta, 1e-4f, 1e3f);
    k = clamp3(k, 0.0f, 1e3f);
    return (MetalIndex){sub3(mul3(eta, eta), mul3(k, k)), mul3(eta, add3(k, k))};
}

// Fresnel's equations for unpolarised light, in real arithmetic (Born and Wolf, section 14.2).
static inline Float3 fresnel_metal(const MetalIndex *index, Float cosine) {
    Float cosine2 = cosine * cosine;
    Float sine2 = 1 - cosine2;
    Float3 real = sub3(index->real, sine2);
    Float3 modulus = sqrt3(madd3(real, real, mul3(index->imaginary, index->imaginary)));
    Float3 cross = mul3(sqrt3(max3(add3(modulus, real), 0.0f)), 1.41421356f * cosine);
    Float3 across = add3(modulus, cosine2);
    Float3 along = madd3(modulus, cosine2, sine2 * sine2);
    return reflectance_of(
        div3(mul3(sub3(across, cross), along), mul3(add3(across, cross), madd3(cross, sine2, along))));
}

Scattering metal_prepare(MetalIndex index, Microfacet facets, void *storage) PER_WIDTH(metal_prepare);
