// Cel paint, ink, oil and paper, each against what its medium should do.
#include "fixture.h"
#include "support/files.h"

TestSuite(media, .init = workspace_open, .fini = workspace_close);

static float fraction_where(const Image *image, float low, float high) {
    float count = 0;
    for (size_t i = 0; i < image_area(image); i++) {
        count += image->pixels[3 * i] >= low && image->pixels[3 * i] <= high;
    }
    return count / (float)image_area(image);
}

Test(media, adapted_bands_keep_the_hue_of_a_dim_golden_light_and_leave_most_of_it_lit) {
    GuidedPicture wall =
        traced(FLAT_VIEW "LightSource 'point' 'point3 from' [0.8 0.8 4.6] 'rgb I' [0.05 0.03 0.01] " WALL);
    Image image = styled(&wall, "Stylize 'cel' 'bool adapt' true 'float levels' [0 0.5 0.5]");
    float shade = fraction_where(&image, 0, 0.01f);
    cr_expect(shade > 0.2f && shade < 0.45f, "%g is in shade", shade);
    Vec3 lit = color_at(&image, 56, 8);
    cr_expect(lit[0] > 1.3f * lit[1] && lit[1] > 2 * lit[2]);
}

Test(media, dots_fall_only_in_the_shade) {
    GuidedPicture scene = traced(BALL_ON_FLOOR);
    Image image = styled(&scene, "Stylize 'cel' Stylize 'flat' 'rgb color' [.2 .2 .2] Stylize 'hatch' 'string mode' "
                                 "'halftone' 'string tones' 'shade'");
    cr_expect_eq(picture_mean_in(&image, 0.6f, 0.85f, 1, 1)[0], 1);
    cr_expect_lt(picture_mean_in(&image, 0.18f, 0.56f, 0.28f, 0.62f)[0], 0.7f);
}

Test(media, a_rim_light_lies_on_the_upper_left_of_a_model) {
    GuidedPicture ball = traced(FLAT_VIEW "Translate 0 0 3 Shape 'sphere' 'float radius' 0.75");
    Image image = styled(&ball, "Stylize 'cel' 'float levels' [0 0 0] 'float rim' 4");
    cr_expect_gt(color_at(&image, 16, 16)[0], 0.9f);
    cr_expect_eq(color_at(&image, 47, 47)[0] + color_at(&image, 32, 32)[0], 0);
}

Test(media, a_drawn_sky_has_a_few_flat_colours) {
    GuidedPicture sky = traced("Camera 'perspective' " FILM
                               "WorldBegin LightSource 'infinite' 'string program' '2 view_dir y 1.4 * pow 0.2 *'");
    Image image = styled(&sky, "Stylize 'sky' 'float smoothing' 0.5");
    int steps = 0;
    for (int y = 1; y < SIDE; y++) {
        steps += fabsf(color_at(&image, 32, y)[0] - color_at(&image, 32, y - 1)[0]) > 1e-5f;
    }
    cr_expect(steps > 0 && steps < 10, "%d", steps);
}

Test(media, ink_runs_from_bare_paper_to_solid_black_with_the_albedo) {
    GuidedPicture wall = traced(
        FLAT_VIEW
        "LightSource 'infinite' Material 'shader' 'string Kd' 'position x -0.7 0.5 smoothstep dup * 0.8 *' " WALL);
    Image image = styled_as(&wall, "ink", NULL);
    cr_expect_lt(picture_mean_in(&image, 0, 0, 0.1f, 1)[0], 0.02f);
    cr_expect_gt(picture_mean_in(&image, 0.85f, 0, 1, 1)[0], 0.94f);
    cr_expect_float_eq(picture_mean_in(&image, 0.45f, 0, 0.55f, 1)[0], 0.55f, 0.3f);
}

Test(media, a_darker_tone_keeps_the_strokes_of_a_lighter_one) {
    GuidedPicture greys[] = {plain(0.45f), plain(0.2f)};
    Image light = styled(&greys[0], "Stylize 'hatch'"), dark = styled(&greys[1], "Stylize 'hatch'");
    cr_assert_gt(fraction_where(&light, 0, 0.5f), 0.05f);
    for (size_t i = 0; i < 3 * image_area(&light); i++) {
        cr_assert_leq(dark.pixels[i], light.pixels[i] + 0.05f);
    }
}

static float change_along(const Image *image, int dx, int dy) {
    float sum = 0;
    for (int i = 0; i < 16 * 40; i++) {
        int x = 24 + i % 16, y = 12 + i / 16;
        sum += fabsf(color_at(image, x + dx, y + dy)[0] - color_at(image, x, y)[0]);
    }
    return sum;
}

Test(media, hatching_runs_round_a_cylinder) {
    GuidedPicture post = traced(
        FLAT_VIEW "Translate 0 0 9 Rotate 90 1 0 0 Shape 'cylinder' 'float radius' 0.6 'float zmin' -2 'float zmax' 2");
    Image image = styled(&post, "Stylize 'flat' 'rgb color' [.1 .1 .1] Stylize 'hatch' 'string anchor' 'surface' "
                                "'integer layers' 1 'float angle' 70 'float length' 16");
    cr_expect_gt(change_along(&image, 0, 1), 2 * change_along(&image, 1, 0));
}

Test(media, oil_keeps_the_colours_and_the_edge_between_them) {
    GuidedPicture halves = plain(0.05f);
    for (int i = 0; i < SIDE * SIDE / 2; i++) {
        set_grey(&halves.color, i % (SIDE / 2), i / (SIDE / 2), 0.6f);
    }
    Image image = styled(&halves, "Stylize 'oil' 'float size' 16");
    cr_expect_float_eq(picture_mean_in(&image, 0.3f, 0, 0.45f, 1)[0], 0.6f, 0.06f);
    cr_expect_float_eq(picture_mean_in(&image, 0.55f, 0, 0.7f, 1)[0], 0.05f, 0.02f);
    cr_expect_gt(change_along(&image, 0, 1), 1, "there are no marks");
}

Test(media, a_style_loads_its_own_paper_and_a_trace_keeps_it) {
    GuidedPicture sheet = plain(0.8f);
    set_grey(&sheet.color, 5, 7, 0.2f);
    workspace_write_image("sheet.png", &sheet.color);
    workspace_write("p.style", "Stylize \"paper\" \"string file\" \"sheet.png\"");
    workspace_write("s.pbrt", with_double_quotes(FLAT_VIEW "LightSource 'infinite'"));
    expect_done(run_shoal("render s.pbrt --spp 1 --style p.style --guides -o t.exr"));
    workspace_write("sheet.png", "gone");
    expect_done(run_shoal("stylize t.exr -o on.exr"));
    Image on = workspace_image("on.exr");
    cr_expect_lt(largest_difference(&on, &sheet.color), 0.01f);
    workspace_write("bad.style", "Stylize \"paper\" \"string sheet\" [\"00ff\" \"0\"]");
    expect_failure(run_shoal("stylize t.exr --style bad.style -o x.png"), 1, "equal rows");
}

Test(media, kuwahara_keeps_what_is_above_white) {
    GuidedPicture bright = plain(900);
    Image image = styled(&bright, "Stylize 'kuwahara' 'integer hardness' 6");
    expect_near(color_at(&image, 9, 9), vec3_splat(900), 1, "the colour");
}

// Grain on both sides of a step, in 16 texels: it is four pixels to a texel, and the whole is one unit wide.
Test(media, a_bitmap_is_flattened_by_its_texels_and_keeps_its_edges) {
    Image skin = image_create(workspace.arena, 16, 16, 3);
    for (int i = 0; i < 256; i++) {
        set_grey(&skin, i % 16, i / 16, (i % 16 < 8 ? 0.6f : 0.1f) * ((i + i / 16) % 2 ? 1.1f : 0.9f));
    }
    workspace_write_image("skin.png", &skin);
    workspace_write(
        "s.pbrt",
        with_double_quotes(FLAT_VIEW
                           "LightSource 'infinite' Texture 's' 'spectrum' 'imagemap' 'string filename' 'skin.png' "
                           "'string filter' 'point'\n"
                           "Material 'diffuse' 'texture reflectance' 's' Shape 'trianglemesh' 'integer indices' [0 1 2 "
                           "0 2 3] 'point3 P' [-1 -1 3  1 -1 3  1 1 3  -1 1 3] 'point2 uv' [0 0 1 0 1 1 0 1]"));
    float grain[2];
    for (int i = 0; i < 2; i++) {
        expect_done(run_shoal(
            "render s.pbrt --spp 4 --style q3cel --set r_celshadalgo=%d --set tonemap.gamma=1 -o q.exr", 10 * i));
        Image image = workspace_image("q.exr");
        grain[i] = fabsf(color_at(&image, 14, 30)[0] - color_at(&image, 14, 34)[0]);
        cr_expect_gt(picture_mean_in(&image, 0.4f, 0.2f, 0.45f, 0.8f)[0],
                     4.5f * picture_mean_in(&image, 0.55f, 0.2f, 0.6f, 0.8f)[0]);
    }
    cr_expect_lt(grain[1], grain[0] / 3, "%g of %g", grain[1], grain[0]);
    expect_failure(run_shoal("render s.pbrt --style q3cel --set r_celshadalgo=7 -o q.exr"), 1, "10 to 13");
}
