#include "camera/white_balance.h"

#include "math/spectrum.h"

// The chromaticity of CIE daylight, and under 4000 K of a black body by the cubics of Kang et al. 2002.
static Vec2 light_chromaticity(float kelvin) {
    float t = 1000 / clampf(kelvin, 1667, 25000);
    if (kelvin < 4000) {
        float x = 0.179910f + t * (0.8776956f + t * (-0.2343589f - t * 0.2661239f));
        float y = kelvin < 2222 ? -0.20219683f + x * (2.18555832f + x * (-1.34811020f - x * 1.1063814f))
                                : -0.16748867f + x * (2.09137015f + x * (-1.37418593f - x * 0.9549476f));
        return (Vec2){x, y};
    }
    float x = kelvin <= 7000 ? 0.244063f + t * (0.09911f + t * (2.9678f - t * 4.6070f))
                             : 0.237040f + t * (0.24748f + t * (1.9018f - t * 2.0064f));
    return (Vec2){x, -0.275f + x * (2.870f - x * 3.000f)};
}

Transform white_balance(float kelvin) {
    Vec2 light = light_chromaticity(kelvin);
    return color_adaptation(vec3(light.x, light.y, 1 - light.x - light.y) / light.y);
}
