// pbrt's teaching integrators, and v3's `shadowalpha`.
#include "integrators/scenes.h"

TestSuite(simplified, .init = workspace_open, .fini = workspace_close);

#define DOWN "LookAt 0 0.1 0  0 0 0  0 0 1 Camera 'orthographic' 'float screenwindow' [-0.01 0.01 -0.01 0.01] "

// A ball of half-angle 30 degrees hides a quarter of the sky.
static const char *under_ball(const char *settings, const char *look) {
    return TEXT(DOWN "%s WorldBegin %s %s Translate 0 2 0 Shape 'sphere'", settings, level(0, 9), look);
}

static float spread_of(const Image *picture) {
    float mean = picture_mean(picture)[0], sum = 0;
    for (size_t i = 0; i < image_area(picture); i++) {
        sum += square(picture->pixels[3 * i] - mean);
    }
    return sqrtf(sum / (float)image_area(picture));
}

Test(simplified, each_strategy_has_the_same_mean_and_its_own_noise) {
    const char *const rising_noise[] = {
        "Integrator 'simplepath'",
        "Integrator 'simplepath' 'bool samplelights' false",
        "Sampler 'independent' Integrator 'simplepath' 'bool samplelights' false",
        "Sampler 'independent' Integrator 'randomwalk'",
    };
    float last = 0;
    for (size_t i = 0; i < COUNT_OF(rising_noise); i++) {
        Trace trace = render_square(
            32, 256, under_ball(rising_noise[i], "Material 'diffuse' 'float reflectance' 0 AreaLightSource 'diffuse'"));
        expect_relative(picture_mean(&trace.picture.color), vec3_splat(0.125f), 0.01f, rising_noise[i]);
        cr_expect_gt(spread_of(&trace.picture.color), 1.2f * last, "%s", rising_noise[i]);
        last = spread_of(&trace.picture.color);
    }
}

Test(simplified, direct_lighting_leaves_out_the_bounce) {
    const char *const integrators[] = {"Integrator 'directlighting'", "Integrator 'whitted'"};
    for (size_t i = 0; i < COUNT_OF(integrators); i++) {
        expect_relative(mean_of(128, under_ball(integrators[i], "LightSource 'infinite'")), vec3_splat(0.375f), 0.01f,
                        integrators[i]);
    }
}

Test(simplified, ambient_occlusion_is_the_open_fraction) {
    expect_near(mean_of(64, under_ball("Integrator 'ambientocclusion'", "")), vec3_splat(0.75f), 0.005f, "all of it");
    expect_near(mean_of(4, under_ball("Integrator 'ambientocclusion' 'float maxdistance' 0.9", "")), vec3_splat(1),
                0.005f, "near by");
}

Test(simplified, shadow_alpha_lets_shadow_rays_through) {
    const char *text = TEXT(
        DOWN
        "Integrator 'directlighting' WorldBegin LightSource 'distant' 'point3 from' [0 1 0] 'point3 to' [0 0 0] %s "
        "Translate 0 1 0 Rotate 90 1 0 0 Shape 'disk' 'float shadowalpha' 0.25",
        level(0, 9));
    expect_relative(mean_of(64, text), vec3_splat(0.75f * 0.5f / PI), 0.01f, "three quarters");
}
