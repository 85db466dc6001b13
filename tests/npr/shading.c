#include "fixture.h"
#include "support/files.h"

TestSuite(shading, .init = workspace_open, .fini = workspace_close);

#define BALL "Translate 0 0 3 Shape 'sphere' 'float radius' 0.75\n"

// For the wall, whose normal is -z.
static const char *light_at(float cosine) {
    return arena_format(workspace.arena, "'vector3 light' [0 %f %f]", sqrtf(1 - square(cosine)), -cosine);
}

static Vec3 centre(Image image) {
    return color_at(&image, SIDE / 2, SIDE / 2);
}

Test(shading, gooch_runs_from_cool_to_warm) {
    GuidedPicture wall = traced(FLAT_VIEW WALL);
    expect_near(centre(styled(&wall, "Stylize 'gooch' %s", light_at(1))), vec3(0.7f, 0.7f, 0.3f), 1e-5f, "lit");
    expect_near(centre(styled(&wall, "Stylize 'gooch' %s", light_at(0))), vec3_splat(0.4f), 1e-5f, "grazed");
    expect_near(centre(styled(&wall, "Stylize 'gooch' %s", light_at(-1))), vec3(0.1f, 0.1f, 0.5f), 1e-5f, "unlit");
}

Test(shading, splashback_darkens_where_the_light_grazes) {
    GuidedPicture wall = traced(FLAT_VIEW WALL);
    const float cases[][2] = {{0, 0.32852f}, {0.5f, 0.68876f}, {-0.5f, 0.68876f}, {1, 1}, {-1, 1}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Vec3 without = centre(styled(&wall, "Stylize 'gooch' %s", light_at(cases[i][0])));
        Vec3 with = centre(styled(&wall, "Stylize 'gooch' 'bool splashback' true %s", light_at(cases[i][0])));
        expect_near(with / without, vec3_splat(cases[i][1]), 2e-5f, "the factor");
    }
}

Test(shading, cel_takes_levels_from_numbers_or_a_grey_picture) {
    GuidedPicture wall = traced(FLAT_VIEW WALL);
    const float levels[] = {0.125f, 0.25f, 0.5f, 1};
    Image ramp = image_create(workspace.arena, 4, 1, 3);
    for (int i = 0; i < 4; i++) {
        set_grey(&ramp, i, 0, levels[i]);
    }
    workspace_write_image("ramp.exr", &ramp);
    const char *ways[] = {"'string ramp' 'ramp.exr'",
                          "'float thresholds' [-0.5 0 0.5] 'float levels' [0.125 0.25 0.5 1]"};
    for (int i = 0; i < 8; i++) {
        Image image = styled(&wall, "Stylize 'cel' %s %s", ways[i / 4], light_at(0.5f * (i % 4) - 0.75f));
        expect_near(centre(image), vec3_splat(0.5f * levels[i % 4]), 1e-5f, ways[i / 4]);
    }
}

// The light on the wall is even, but comes through a blind, so four samples leave it very noisy.
Test(shading, cel_bands_have_no_speckle_on_a_noisy_trace) {
    GuidedPicture wall =
        traced(FLAT_VIEW "LightSource 'infinite' " WALL "Texture 'slats' 'float' 'shader' 'string program' 'position x "
                         "997 * sin 0 >' Material 'diffuse' 'rgb reflectance' [0 0 0]\n"
                         "Shape 'trianglemesh' 'integer indices' [0 1 2] 'point3 P' [-99 -99 -1  99 -99 -1  0 99 -1] "
                         "'texture alpha' 'slats'");
    Image image = styled(&wall, "Stylize 'cel' 'float thresholds' [0.7 1.3] 'float levels' [0 1 2]");
    Image even = plain(0.5f).color;
    Image traced_light = styled(&wall, "Stylize 'tonemap' 'float median' 0.5");
    cr_assert_gt(largest_difference(&traced_light, &even), 0.2f, "the trace is too clean to show anything");
    cr_expect_lt(largest_difference(&image, &even), 1e-3f);
}

Test(shading, cel_bands_show_traced_shadows) {
    GuidedPicture scene = traced(BALL_ON_FLOOR);
    Image image = styled(&scene, "Stylize 'cel' 'float thresholds' [0.5] 'float levels' [0.2 1]");
    expect_near(color_at(&image, 56, 58), vec3_splat(0.5f), 1e-3f, "sunlit floor");
    expect_near(color_at(&image, 14, 38), vec3_splat(0.1f), 1e-3f, "the ball's shadow");
}

// With every c_i at 0 and no base, the shade is one half.
Test(shading, a_sphere_has_no_relief_to_exaggerate) {
    GuidedPicture ball = traced(FLAT_VIEW BALL);
    for (int scale = 0; scale < 8; scale++) {
        Image image = styled(
            &ball,
            "Stylize 'exaggerated' 'string albedo' 'white' 'float base' 0 'integer scales' 1 'integer finest' %d",
            scale);
        float largest = 0;
        for (int i = 0; i < SIDE * SIDE; i++) {
            int x = i % SIDE;
            int y = i / SIDE;
            if (hypotf(x - 31.5f, y - 31.5f) < 22) {
                largest = maxf(largest, fabsf(2 * sqrtf(color_at(&image, x, y)[0]) - 1));
            }
        }
        // Normals are kept to 1 part in 2048, and the gain is 20.
        cr_expect_lt(largest, 0.02f, "c_%d reaches %g", scale, largest);
    }
}

static float contrast_down(const Image *image, int x) {
    float least = 1;
    float most = 0;
    for (int y = SIDE / 2 - 8; y < SIDE / 2 + 8; y++) {
        least = minf(least, sqrtf(color_at(image, x, y)[0]));
        most = maxf(most, sqrtf(color_at(image, x, y)[0]));
    }
    return most - least;
}

Test(shading, faint_ripples_are_exaggerated_where_the_attention_is) {
    GuidedPicture wall =
        traced(FLAT_VIEW "Material 'shader' 'float Kd' 1 'string bump' 'position y 40 * sin 0.001 *' " WALL);
    const char *stage = "Stylize 'exaggerated' 'float base' 0";
    Image all = styled(&wall, "%s", stage);
    Image focused = styled(&wall, "%s 'float attention' [0.1 0.5]", stage);
    const float plain_contrast = 0.04f * 0.8f; // the ripples' slope, and the light's share along it
    cr_expect_gt(contrast_down(&all, 56), 2 * plain_contrast);
    cr_expect_float_eq(contrast_down(&focused, 6), contrast_down(&all, 6), 1e-3f);
    cr_expect_lt(contrast_down(&focused, 56), 0.1f * contrast_down(&all, 56));
}

Test(shading, surfaces_are_repainted_in_mirrors_and_through_water) {
    const char *scenes[] = {"Material 'conductor' 'rgb reflectance' [1 1 1] " WALL
                            "Material 'diffuse' Translate 0 0 -6 " BALL,
                            "Material 'dielectric' 'float eta' 1.333 " WALL "Material 'diffuse' Translate 0 0 6 " BALL};
    const float throughputs[] = {1, 1 - square(0.333f / 2.333f)};
    for (int i = 0; i < 2; i++) {
        GuidedPicture scene = traced(FLAT_VIEW "%s", scenes[i]);
        Image image = styled(&scene, "Stylize 'flat' 'rgb color' [0 1 0] 'rgb background' [0 0 1]");
        expect_near(centre(image), vec3(0, throughputs[i], 0), 0.005f, "the ball");
        expect_near(color_at(&image, 1, 1), vec3(0, 0, 1), 1e-6f, "the background");
    }
}

// A ball of radius 0.5 floats over a floor, which is seen at 45 degrees; the ball does not hide its shadow.
static float shadow_area(const char *more_shapes, const char *parameters) {
    GuidedPicture scene = traced(
        "LookAt 0 9 -9  0 0 0  0 1 0 Camera 'orthographic' 'float screenwindow' [-2 2 -1.5 2.5] " FILM
        "WorldBegin Shape 'trianglemesh' 'integer indices' [0 1 2 0 2 3] 'point3 P' [-9 0 -9  -9 0 9  9 0 9  9 0 -9]\n"
        "Translate 0 2.2 0 Shape 'sphere' 'float radius' 0.5 %s",
        more_shapes);
    Image image =
        styled(&scene, "Stylize 'flat' 'rgb color' [0 0 0] Stylize 'shadows' 'rgb color' [1 1 1] 'float alpha' 1 %s",
               parameters);
    return picture_sum(&image) * square(4.0f / SIDE) * sqrtf(2);
}

Test(shading, a_drop_shadow_has_its_models_area_and_a_penumbra_round_it) {
    float bare = shadow_area("", "'string mode' 'plain'");
    float hard = shadow_area("", "'string mode' 'hard' 'float scale' 1.2");
    cr_expect_float_eq(bare, PI / 4, 0.12f * PI / 4, "%g; the light leans by about 20 degrees", bare);
    cr_expect_gt(hard, 1.4f * bare);
    cr_expect_float_eq(shadow_area("", "'float scale' 1.2"), (bare + hard) / 2, 0.01f * bare);
    cr_expect_eq(shadow_area("", "'string mode' 'off'"), 0);
}

// The lights lean so far that the two shadows part.
Test(shading, an_offset_gives_two_shadows_and_the_scale_scales_one) {
    float bare = shadow_area("", "'string mode' 'plain'");
    cr_expect_float_eq(shadow_area("", "'string mode' 'hard' 'float scale' 0.5"), bare / 4, 0.06f * bare);
    float slanted = shadow_area("", "'string mode' 'hard' 'float scale' 1 'float offset' 0.4");
    cr_expect_float_eq(slanted, bare, 0.25f * bare, "%g against %g", slanted, bare);
    cr_expect_float_eq(shadow_area("", "'float scale' 1 'float offset' 0.4"), slanted, 0.2f * bare);
}

Test(shading, a_speck_gets_no_penumbra_the_size_of_a_models) {
    const char *parameters = "'string mode' 'hard' 'float scale' 1.2";
    float alone = shadow_area("", parameters);
    float with_speck = shadow_area("Translate 0.6 0 -0.6 Shape 'sphere' 'float radius' 0.03", parameters);
    cr_expect_float_eq(with_speck, alone, 0.03f * alone, "%g against %g", with_speck, alone);
}
