// math/fresnel.h: reflection and refraction at a smooth boundary between two clear materials.
#pragma once

#include "math/vec.h"

// The fraction of unpolarised light that is reflected. `cosine` is not negative; `eta` is the far index over the near.
static inline float fresnel_dielectric(float cosine, float eta) {
    float g2 = eta * eta - 1 + cosine * cosine;
    if (g2 <= 0) {
        return 1;
    }
    float g = sqrtf(g2);
    float across = (cosine - g) / (cosine + g);
    float along = (eta * eta * cosine - g) / (eta * eta * cosine + g);
    return 0.5f * (across * across + along * along);
}

// `away` and `normal` point into the near material. False on total internal reflection.
static inline bool refract(Vec3 away, Vec3 normal, float eta, Vec3 *refracted) {
    float cosine = vec3_dot(away, normal);
    float inverse = 1 / eta;
    float far_cosine2 = 1 - (1 - cosine * cosine) * inverse * inverse;
    *refracted = normal * (cosine * inverse - safe_sqrt(far_cosine2)) - away * inverse;
    return far_cosine2 > 0;
}
