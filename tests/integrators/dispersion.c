// Dispersion against Cauchy's law, and white that stays white.
#include "integrators/scenes.h"
#include "math/fresnel.h"

TestSuite(dispersion, .init = workspace_open, .fini = workspace_close);

#define DOWN "LookAt 0 0.5 0  0 0 0  0 0 1 Camera 'orthographic' 'float screenwindow' [-0.5 0.5 -0.5 0.5] "

Test(dispersion, glass_vanishes_in_even_light) {
    const char *const glasses[] = {"'dielectric' 'float abbe' 12", "'dielectric' 'spectrum eta' 'glass-F11'",
                                   "'openpbr' 'float transmission_weight' 1 'float transmission_dispersion_scale' 1"};
    for (size_t i = 0; i < COUNT_OF(glasses); i++) {
        expect_near(mean_of(64, TEXT("LookAt 0 0 -5 0 0 0 0 1 0 Camera 'orthographic' WorldBegin LightSource "
                                     "'infinite' Material %s Shape 'sphere'",
                                     glasses[i])),
                    vec3_splat(1), 0.01f, glasses[i]);
    }
}

// A view at 60 degrees into glass lands on a lamp that shines with its own x, so each channel shows its mean tangent.
Test(dispersion, each_colour_bends_as_abbes_number_says) {
    Vec3 seen = mean_of(
        64,
        TEXT("LookAt -0.8660254 0.5 0  0 0 0  0 1 0 Camera 'orthographic' 'float screenwindow' [-1e-4 1e-4 -1e-4 1e-4] "
             "Integrator 'path' WorldBegin Material 'dielectric' 'float eta' 1.6 'float abbe' 10 %s "
             "Material 'shader' 'string emission' 'position x' %s",
             level(0, 9), level(-1, 9)));
    const float micrometres[] = {0.611f, 0.542f, 0.452f}; // the middles of the channels
    for (int channel = 0; channel < 3; channel++) {
        float shift = (powf(micrometres[channel], -2) - powf(0.5876f, -2)) / (powf(0.4861f, -2) - powf(0.6563f, -2));
        float eta = 1.6f + shift * 0.6f / 10;
        float wanted = tanf(asinf(0.8660254f / eta)) * (1 - fresnel_dielectric(0.5f, eta)) / square(eta);
        cr_expect_float_eq(seen[channel], wanted, 0.015f * wanted, "channel %d is %g, not %g", channel, seen[channel],
                           wanted);
    }
}

Test(dispersion, a_flat_sheet_throws_white_light_by_photons_and_as_an_ocean) {
    const char *const sheets[] = {level(1, 30), "Translate 0 1 0 Shape 'ocean' 'float slope' 0.02"};
    for (size_t i = 0; i < COUNT_OF(sheets); i++) {
        Vec3 floor = mean_of(64, TEXT(DOWN "Integrator 'photon' 'integer maxdepth' 2 WorldBegin LightSource 'distant' "
                                           "'point3 from' [0 1 0] 'point3 to' [0 0 0] %s "
                                           "Material 'dielectric' 'float eta' 1.33 'float abbe' 20 %s",
                                      level(0, 30), sheets[i]));
        expect_relative(floor, vec3_splat(0.98f * 0.5f / PI), 0.02f, sheets[i]);
    }
}
