// math/fresnel.h: reflection and refraction at a smooth boundary between two clear materials, in lanes.
#pragma once

#include "math/float3.h"

// The fraction of unpolarised light that is reflected. `cosine` is not negative; `eta` is the far index over the near.
static ALWAYS_INLINE Float fresnel_dielectric(Float cosine, Float eta) {
    Float g2 = eta * eta - 1 + cosine * cosine;
    Float g = vsafe_sqrt(g2);
    Float across = (cosine - g) / (cosine + g);
    Float along = (eta * eta * cosine - g) / (eta * eta * cosine + g);
    return vselect(g2 <= 0, 1, 0.5f * (across * across + along * along));
}

// `away` and `normal` point into the near material. False on total internal reflection.
static ALWAYS_INLINE Mask refract(Float3 away, Float3 normal, Float eta, Float3 *refracted) {
    Float cosine = dot3(away, normal);
    Float inverse = 1 / eta;
    Float far_cosine2 = 1 - (1 - cosine * cosine) * inverse * inverse;
    *refracted = sub3(mul3(normal, cosine * inverse - vsafe_sqrt(far_cosine2)), mul3(away, inverse));
    return far_cosine2 > 0;
}
