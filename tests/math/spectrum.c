#include "math/spectrum.h"

#include "math/color.h"
#include "support/near.h"

static const float flat[] = {300, 5, 900, 5};

Test(spectrum, flat_light_is_pinkish_and_flat_matter_is_grey) {
    expect_relative(spectrum_from_samples(flat, 2, SPECTRUM_EMISSION), 5 * vec3(1.205f, 0.948f, 0.909f), 0.002f,
                    "light");
    expect_relative(spectrum_from_samples(flat, 2, SPECTRUM_REFLECTANCE), vec3_splat(5), 1e-4f, "matter");
}

Test(spectrum, is_zero_outside_its_samples) {
    const float infrared[] = {800, 1, 900, 1};
    const float red[] = {610, 1, 700, 1};
    expect_near(spectrum_from_samples(infrared, 2, SPECTRUM_EMISSION), vec3_splat(0), 0, "infrared");
    expect_near(spectrum_from_samples(flat, 0, SPECTRUM_EMISSION), vec3_splat(0), 0, "no samples");
    Vec3 color = spectrum_from_samples(red, 2, SPECTRUM_REFLECTANCE);
    cr_assert(color[0] > 0.5f && color[1] < 0.01f && color[2] < 0.01f);
}

Test(spectrum, black_bodies_have_their_known_colours) {
    Vec3 warm = color_with_unit_luminance(spectrum_blackbody(3000, SPECTRUM_EMISSION));
    expect_near(warm, vec3(1.770f, 0.844f, 0.272f), 0.004f, "3000 K");
    Vec3 standard;
    cr_assert(spectrum_named("stdillum-A", &standard));
    expect_near(color_with_unit_luminance(spectrum_blackbody(2856, SPECTRUM_EMISSION)), standard, 0.004f,
                "illuminant A");
    // At 5200 K the peak lies where the eye is keenest.
    cr_assert_float_eq(color_luminance(spectrum_blackbody(5200, SPECTRUM_EMISSION)), 0.985, 0.01);
    expect_near(spectrum_blackbody(0, SPECTRUM_EMISSION), vec3_splat(0), 0, "0 K");
    expect_near(spectrum_blackbody(1e-3f, SPECTRUM_EMISSION), vec3_splat(0), 0, "nearly 0 K");
}

Test(spectrum, names_and_spaces) {
    Vec3 color;
    cr_assert(spectrum_named("stdillum-D65", &color));
    expect_near(color, vec3_splat(1), 0.001f, "daylight");
    cr_assert_not(spectrum_named("metal-Xx-k", &color));
    expect_near(color_from_xyz(color_to_xyz(vec3(0.2f, 0.5f, 0.9f))), vec3(0.2f, 0.5f, 0.9f), 1e-5f, "round trip");

    Transform matrix;
    cr_assert(color_space_find("rec2020", &matrix));
    expect_near(transform_vector(&matrix, vec3(1, 0, 0)), vec3(1.6605f, -0.1246f, -0.0182f), 1e-3f, "ITU-R BT.2407");
    expect_near(transform_vector(&matrix, vec3_splat(1)), vec3_splat(1), 1e-4f, "white");
}
