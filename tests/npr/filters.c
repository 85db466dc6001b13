#include "fixture.h"
#include "npr/stages/watercolor.h"

TestSuite(filters, .init = workspace_open, .fini = workspace_close);

static GuidedPicture step_picture(bool is_upright) {
    GuidedPicture step = plain(0.1f);
    for (int i = 0; i < SIDE * SIDE / 2; i++) {
        set_grey(&step.color, is_upright ? i / SIDE : i % SIDE, is_upright ? i % SIDE : i / SIDE, 0.8f);
    }
    return step;
}

Test(filters, classic_kuwahara_keeps_a_step) {
    for (int radius = 1; radius < 100; radius *= 3) {
        GuidedPicture step = step_picture(radius % 2);
        Image image = styled(&step, "Stylize 'kuwahara' 'string mode' 'classic' 'float radius' %d", radius);
        cr_expect_lt(largest_difference(&image, &step.color), 1e-6f, "radius %d", radius);
    }
}

Test(filters, classic_kuwahara_leaves_an_impulse_at_its_centre_only) {
    GuidedPicture impulse = plain(0);
    set_grey(&impulse.color, 30, 33, 1000);
    for (int radius = 1; radius < 8; radius++) {
        Image image = styled(&impulse, "Stylize 'kuwahara' 'string mode' 'classic' 'float radius' %d", radius);
        Image wanted = plain(0).color;
        set_grey(&wanted, 30, 33, 1000 / square(radius + 1));
        cr_expect_lt(largest_difference(&image, &wanted), 1e-4f, "radius %d", radius);
    }
}

Test(filters, the_smooth_kuwaharas_keep_steps_and_spread_no_firefly) {
    for (int i = 0; i < 4; i++) {
        const char *mode = i / 2 ? "generalized" : "anisotropic";
        GuidedPicture step = step_picture(i % 2);
        GuidedPicture spoiled = step_picture(i % 2);
        set_grey(&spoiled.color, 50, 50, 1e6f);
        Image image = styled(&spoiled, "Stylize 'kuwahara' 'string mode' '%s' 'float radius' 4", mode);
        cr_expect_lt(largest_difference(&image, &step.color), 0.02f, "%s: %g", mode,
                     largest_difference(&image, &step.color));
    }
}

Test(filters, blur_keeps_the_light) {
    GuidedPicture impulse = plain(0);
    set_grey(&impulse.color, 32, 32, 1);
    Image image = styled(&impulse, "Stylize 'blur' 'float radius' 4");
    cr_expect_float_eq(picture_sum(&image), 1, 1e-4f);
    cr_expect_lt(color_at(&image, 32, 32)[0], 0.05f);
    expect_near(color_at(&image, 30, 32), color_at(&image, 32, 34), 1e-6f, "the same distance");
}

Test(filters, pigment_darkens_with_its_density) {
    expect_near(pigment_apply(vec3_splat(0.5f), 0.5f), vec3_splat(0.625f), 0, "thin");
    expect_near(pigment_apply(vec3_splat(0.5f), 1), vec3_splat(0.5f), 0, "even");
    expect_near(pigment_apply(vec3_splat(0.5f), 1.5f), vec3_splat(0.375f), 0, "thick");
}

Test(filters, a_wash_darkens_at_its_edge) {
    GuidedPicture step = step_picture(true);
    Image image =
        styled(&step, "Stylize 'watercolor' 'float flow' 0 'float pigment' 0 'float grain' 0 'float wobble' 0\n"
                      "'float blooms' 0 'float bleed' 0 'float dilution' 0 'rgb paper' [1 1 1]");
    expect_near(color_at(&image, 56, 32), vec3_splat(0.1f), 1e-4f, "inside the dark wash");
    cr_expect_lt(color_at(&image, 32, 32)[0], 0.05f);
}

Test(filters, halftone_dots_cover_as_much_as_the_tone_is_dark) {
    for (int i = 1; i < 4; i++) {
        GuidedPicture grey = plain(square(i / 4.0f));
        Image image = styled(&grey, "Stylize 'hatch' 'string mode' 'halftone' 'float white' 1 'float black' 0\n"
                                    "Stylize 'shader' 'string program' 'color sqrt'");
        expect_near(picture_mean(&image), vec3_splat(i / 4.0f), 0.025f, "bare paper");
    }
}

Test(filters, hatching_thickens_as_the_tone_falls) {
    float before = 2;
    for (int i = 4; i >= 0; i--) {
        GuidedPicture grey = plain(square(i / 4.0f));
        Image image = styled(&grey, "Stylize 'hatch'");
        float mean = picture_mean(&image)[0];
        cr_expect(i == 4 ? mean == 1 : mean < before - 0.03f, "%g after %g", mean, before);
        before = mean;
    }
}

Test(filters, stages_run_in_the_order_written) {
    GuidedPicture grey = plain(0.25f);
    const char *expose = "Stylize 'tonemap' 'float exposure' 1";
    const char *add = "Stylize 'shader' 'string program' 'color 0.1 +'";
    Image first = styled(&grey, "%s %s", expose, add);
    Image second = styled(&grey, "%s %s", add, expose);
    Image half = styled(&grey, "%s 'float amount' 0.5", expose);
    expect_near(picture_mean(&first), vec3_splat(0.6f), 1e-5f, "exposed first");
    expect_near(picture_mean(&second), vec3_splat(0.7f), 1e-5f, "exposed last");
    expect_near(picture_mean(&half), vec3_splat(0.375f), 1e-5f, "half of it");
}

Test(filters, a_program_reads_the_guides) {
    GuidedPicture wall = traced(FLAT_VIEW WALL);
    Image image = styled(&wall, "Stylize 'shader' 'string program' 'depth albedo x surf_norm z - vec'");
    expect_near(picture_mean(&image), vec3(5, 0.5f, 1), 1e-3f, "depth, albedo and normal");
}
