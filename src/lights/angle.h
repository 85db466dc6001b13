// lights/angle.h: an arctangent that is cheap enough to take at every path vertex.
#pragma once

#include "math/scalar.h"

// Of `tangent` in [0, 1], to about 1e-7 relative (Abramowitz and Stegun 4.4.49).
static inline float angle_of_tangent(float tangent) {
    float t2 = tangent * tangent;
    float t4 = t2 * t2;
    float even = 1 + t4 * (0.1999355085f + t4 * (0.1065626393f + t4 * (0.0429096138f + t4 * 0.0028662257f)));
    float odd = 0.3333314528f + t4 * (0.1420889944f + t4 * (0.0752896400f + t4 * 0.0161657367f));
    return tangent * (even - t2 * odd);
}

// As atan2f.
static inline float angle_of(float y, float x) {
    float larger = maxf(fabsf(x), fabsf(y));
    float angle = larger > 0 ? angle_of_tangent(minf(fabsf(x), fabsf(y)) / larger) : 0;
    angle = fabsf(y) > fabsf(x) ? PI / 2 - angle : angle;
    return copysignf(x < 0 ? PI - angle : angle, y);
}
