// npr/stages/watercolor.h: how pigment darkens as it gathers (Bousseau, Kaplan, Thollot and Sillion 2006).
#pragma once

#include "math/vec.h"

// `color` lies in [0, 1]. A density of 1 changes nothing, 0 is the thinnest wash and 2 the thickest.
static inline Vec3 pigment_apply(Vec3 color, float density) {
    return color - (color - color * color) * (clampf(density, 0, 2) - 1);
}
