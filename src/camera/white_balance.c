#include "camera/white_balance.h"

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

// Scales each kind of cone's response, in the Bradford space of Lam 1985.
Transform white_balance(float kelvin) {
    const Transform rgb_to_xyz = {.x = {0.412391f, 0.212639f, 0.019331f},
                                  .y = {0.357584f, 0.715169f, 0.119195f},
                                  .z = {0.180481f, 0.072192f, 0.950532f}};
    const Transform xyz_to_cones = {
        .x = {0.8951f, -0.7502f, 0.0389f}, .y = {0.2664f, 1.7135f, -0.0685f}, .z = {-0.1614f, 0.0367f, 1.0296f}};
    Transform to_cones = transform_compose(&xyz_to_cones, &rgb_to_xyz);
    Transform to_rgb;
    transform_invert(&to_cones, &to_rgb);

    Vec2 light = light_chromaticity(kelvin);
    Vec3 seen = transform_vector(&xyz_to_cones, vec3(light.x, light.y, 1 - light.x - light.y) / light.y);
    Transform adapt = transform_scale(transform_vector(&to_cones, vec3_splat(1)) / seen);
    Transform adapted = transform_compose(&adapt, &to_cones);
    return transform_compose(&to_rgb, &adapted);
}
