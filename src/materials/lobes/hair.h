// materials/lobes/hair.h: a rough, tinted cylinder along x, with tilted scales (Chiang et al. 2016).
#pragma once

#include "materials/lobes/model.h"

typedef struct HairLook {
    Float3 sigma_a; // for each radius travelled inside
    Float eta;
    Float roughness_along, roughness_around;
    Float tilt_degrees;
    Float offset; // of the point from the axis, from -1 to 1 along y
} HairLook;

// The logarithm of a head of hair's colour, over the root of its `sigma_a`.
static inline Float hair_color_exponent(Float roughness_around) {
    Float r = roughness_around;
    return -(5.969f + r * (-0.215f + r * (2.532f + r * (-10.73f + r * (5.574f + r * 0.245f)))));
}

Scattering hair_prepare(const HairLook *look, void *storage) PER_WIDTH(hair_prepare);
