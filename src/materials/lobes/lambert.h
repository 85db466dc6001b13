// materials/lobes/lambert.h: surfaces that scatter evenly in all directions.
#pragma once

#include "materials/lobes/model.h"
#include "math/warp.h"

// Its data is the reflectance, as one Float3.
extern const BsdfModel lambert_model PER_WIDTH(lambert_model);

// pbrt-v3 lets a reflectance pass 1.
static inline Scattering lambert_prepare_any(Float3 reflectance, void *storage) {
    *(Float3 *)storage = reflectance;
    return (Scattering){&lambert_model, lobes_if_lit(reflectance, LOBE_NON_DELTA), .is_matte = ALL_LANES};
}

static inline Scattering lambert_prepare(Float3 reflectance, void *storage) {
    return lambert_prepare_any(reflectance_of(reflectance), storage);
}

static ALWAYS_INLINE BsdfValue lambert_eval(Float3 reflectance, Float cosine) {
    Float pdf = vmax(cosine, 0) * INV_PI;
    return (BsdfValue){mul3(reflectance, pdf), pdf};
}

static ALWAYS_INLINE BsdfSample lambert_sample(Float3 reflectance, Float3 u) {
    Float3 direction = warp_cosine(vx(u), vy(u));
    return (BsdfSample){direction, reflectance, vz(direction) * INV_PI, splat(1), isplat(LOBE_NON_DELTA)};
}
