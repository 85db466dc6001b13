// materials/lobes/lambert.h: surfaces that scatter evenly in all directions.
#pragma once

#include "materials/lobes/model.h"
#include "math/warp.h"

// Its data is the reflectance, as one Vec3.
extern const BsdfModel lambert_model;

static inline Scattering lambert_prepare(Vec3 reflectance, void *storage) {
    *(Vec3 *)storage = reflectance_of(reflectance);
    return (Scattering){&lambert_model, lobes_if_lit(reflectance, LOBE_NON_DELTA)};
}

static inline BsdfValue lambert_eval(Vec3 reflectance, float cosine) {
    float pdf = maxf(cosine, 0) * INV_PI;
    return (BsdfValue){reflectance * pdf, pdf};
}

static inline BsdfSample lambert_sample(Vec3 reflectance, Vec3 u) {
    Vec3 direction = warp_cosine(u[0], u[1]);
    return (BsdfSample){direction, reflectance, direction[2] * INV_PI, .eta = 1, .lobes = LOBE_NON_DELTA};
}
