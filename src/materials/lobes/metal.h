// materials/lobes/metal.h: smooth or rough metal.
#pragma once

#include "materials/lobes/microfacet.h"
#include "materials/lobes/model.h"

// A complex index of refraction, eta + i k, squared.
typedef struct MetalIndex {
    Vec3 real, imaginary;
} MetalIndex;

static inline MetalIndex metal_index(Vec3 eta, Vec3 k) {
    eta = vec3_clamp(eta, 1e-4f, 1e3f);
    k = vec3_clamp(k, 0, 1e3f);
    return (MetalIndex){eta * eta - k * k, 2 * eta * k};
}

// Fresnel's equations for unpolarised light, in real arithmetic (Born and Wolf, section 14.2).
static inline Vec3 fresnel_metal(const MetalIndex *index, float cosine) {
    float cosine2 = cosine * cosine;
    float sine2 = 1 - cosine2;
    Vec3 real = index->real - sine2;
    Vec3 modulus = vec3_sqrt(real * real + index->imaginary * index->imaginary);
    Vec3 cross = cosine * vec3_sqrt(vec3_max(2 * (modulus + real), vec3_splat(0)));
    Vec3 across = modulus + cosine2;
    Vec3 along = modulus * cosine2 + sine2 * sine2;
    return reflectance_of((across - cross) * along / ((across + cross) * (along + cross * sine2)));
}

Scattering metal_prepare(MetalIndex index, Microfacet facets, void *storage);
