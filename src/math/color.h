// math/color.h: linear Rec. 709 colour, and the sRGB curve.
#pragma once

#include "math/vec.h"

#define LUMINANCE_WEIGHTS vec3(0.2126f, 0.7152f, 0.0722f)

static inline float color_luminance(Vec3 color) {
    return vec3_dot(color, LUMINANCE_WEIGHTS);
}

static inline float srgb_to_linear(float encoded) {
    return encoded <= 0.04045f ? encoded / 12.92f : powf((encoded + 0.055f) / 1.055f, 2.4f);
}

static inline float srgb_from_linear(float linear) {
    return linear <= 0.0031308f ? 12.92f * linear : 1.055f * powf(linear, 1 / 2.4f) - 0.055f;
}
