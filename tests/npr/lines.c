#include "base/text.h"
#include "fixture.h"

TestSuite(lines, .init = workspace_open, .fini = workspace_close);

#define BALL "Shape 'sphere' 'float radius' 0.75\n"
#define CUBE_VIEW                                                                                                      \
    "LookAt 3 3 3  0 0 0  0 1 0 Camera 'orthographic' 'float screenwindow' [-2 2 -2 2] " FILM "WorldBegin\n"

static const float RADIUS = 0.75f * SIDE / 2;
static const float CUBE_EDGE = 2 * 0.816497f * SIDE / 4; // in pixels, seen along the diagonal

static const int CUBE_FACES[6][4] = {{0, 1, 3, 2}, {4, 6, 7, 5}, {0, 4, 5, 1},
                                     {2, 3, 7, 6}, {0, 2, 6, 4}, {1, 5, 7, 3}};

static void put_corner(Text *text, int corner) {
    text_format(text, "%d %d %d  ", corner & 1 ? 1 : -1, corner & 2 ? 1 : -1, corner & 4 ? 1 : -1);
}

static int cube_corner(int triangle, int k) {
    return CUBE_FACES[triangle / 2][k == 0 ? 0 : k + triangle % 2];
}

static const char *tidy_cube(void) {
    Text text = text_start(workspace.arena);
    text_add(&text, "Shape 'trianglemesh' 'point3 P' [");
    for (int i = 0; i < 8; i++) {
        put_corner(&text, i);
    }
    text_add(&text, "] 'integer indices' [");
    for (int i = 0; i < 36; i++) {
        text_format(&text, "%d ", cube_corner(i / 3, i % 3));
    }
    text_add(&text, "]");
    return text.chars;
}

// Unwelded, shuffled, wound either way, and with a triangle of no area along an edge of each.
static const char *untidy_cube(void) {
    Text text = text_start(workspace.arena);
    text_add(&text, "Shape 'trianglemesh' 'point3 P' [");
    for (int i = 0; i < 12; i++) {
        const int orders[2][6] = {{0, 1, 2, 0, 0, 2}, {2, 1, 0, 1, 2, 1}};
        for (int k = 0; k < 6; k++) {
            put_corner(&text, cube_corner(i * 5 % 12, orders[i % 3 == 0][k]));
        }
    }
    text_add(&text, "] 'integer indices' [");
    for (int i = 0; i < 72; i++) {
        text_format(&text, "%d ", i);
    }
    text_add(&text, "]");
    return text.chars;
}

static float ink(const GuidedPicture *guided, const char *parameters) {
    Image image = styled(guided, INK "%s", parameters);
    return picture_sum(&image);
}

Test(lines, a_silhouette_has_the_ink_of_its_width_wherever_it_lies) {
    const float widths[] = {0.25f, 0.5f, 1, 2, 4, 8};
    float before[COUNT_OF(widths)] = {0};
    for (int step = 0; step < 8; step++) {
        GuidedPicture ball = traced(FLAT_VIEW "Translate %f 0 3 " BALL, step / 16.0f * 2 / SIDE);
        for (size_t i = 0; i < COUNT_OF(widths); i++) {
            float wanted = 2 * PI * RADIUS * widths[i];
            float got = ink(&ball, arena_format(workspace.arena, "'float width' %f 'float thinning' 0", widths[i]));
            cr_expect_float_eq(got, wanted, 0.01f * wanted, "width %g: %g, not %g", widths[i], got, wanted);
            cr_expect(step == 0 || fabsf(got - before[i]) < 0.005f * wanted, "width %g jumps to %g", widths[i], got);
            before[i] = got;
        }
    }
}

// Moved by a sixteenth of a pixel, an ideal line changes a pixel's coverage by that much, or a little more if slanted.
Test(lines, no_pixel_flickers_as_an_outline_moves) {
    Image before = {0};
    for (int step = 0; step < 17; step++) {
        GuidedPicture ball = traced(FLAT_VIEW "Translate %f 0 3 " BALL, step / 16.0f * 2 / SIDE);
        Image image = styled(&ball, INK "'float width' 1.5 'float taper' 8 'float shortest' 6");
        float change = step > 0 ? largest_difference(&image, &before) : 0;
        cr_expect_lt(change, 2.0f / 16, "step %d changes a pixel by %g", step, change);
        before = image;
    }
}

Test(lines, outlines_hold_in_a_mirror_and_through_water) {
    const char *scenes[] = {"Material 'conductor' 'rgb reflectance' [1 1 1] " WALL
                            "Material 'diffuse' Translate 0 0 -3 ",
                            "Material 'dielectric' 'float eta' 1.333 " WALL "Material 'diffuse' Translate 0 0 8 "};
    for (size_t i = 0; i < COUNT_OF(scenes); i++) {
        GuidedPicture scene = traced(FLAT_VIEW "%s" BALL, scenes[i]);
        cr_expect_float_eq(ink(&scene, "'float width' 2"), 4 * PI * RADIUS, 0.04f * PI * RADIUS, "scene %zu", i);
    }
}

Test(lines, a_cube_has_six_silhouettes_three_creases_and_no_diagonals) {
    GuidedPicture cube = traced(CUBE_VIEW "%s", tidy_cube());
    float silhouettes = ink(&cube, "'float width' 1 'bool creases' false") / CUBE_EDGE;
    float creases = ink(&cube, "'float crease_width' 1 'bool silhouettes' false") / CUBE_EDGE;
    cr_expect_float_eq(silhouettes, 6, 0.1f, "%g", silhouettes);
    cr_expect_float_eq(creases, 3, 0.1f, "%g", creases);
    float with_mesh = ink(&cube, "'float crease_width' 1 'bool silhouettes' false 'float mesh_width' 1") / CUBE_EDGE;
    cr_expect_gt(with_mesh, creases + 2.8f, "each of three diagonals is at least as long as an edge: %g", with_mesh);
}

Test(lines, an_untidy_mesh_has_the_same_lines) {
    GuidedPicture tidy = traced(CUBE_VIEW "%s", tidy_cube());
    GuidedPicture untidy = traced(CUBE_VIEW "%s", untidy_cube());
    Image wanted = styled(&tidy, INK);
    Image got = styled(&untidy, INK);
    cr_expect_lt(largest_difference(&got, &wanted), 0.02f, "%g", largest_difference(&got, &wanted));
}

Test(lines, a_plane_at_89_degrees_has_none) {
    GuidedPicture plane = traced(FLAT_VIEW "Translate 0 0 100 Rotate 89 1 0 0 Scale 10 10 1 Translate 0 0 -5 " WALL);
    Image covered = styled(&plane, "Stylize 'flat' 'rgb color' [1 1 1]");
    cr_assert_float_eq(picture_sum(&covered), SIDE * SIDE, 0.01f);
    cr_expect_eq(ink(&plane, ""), 0);
}

Test(lines, materials_in_one_plane_have_a_border) {
    GuidedPicture wall = traced(FLAT_VIEW "Translate -8.99 0 0 " WALL "Material 'diffuse' Translate 18 0 0 " WALL);
    cr_expect_float_eq(ink(&wall, "'float border_width' 2"), 2 * SIDE, 2);
    cr_expect_eq(ink(&wall, "'float border_width' 0"), 0);
}

Test(lines, creases_take_the_surfaces_colour_and_fade_with_distance) {
    GuidedPicture cube = traced(CUBE_VIEW "%s", tidy_cube());
    const char *style =
        "Stylize 'flat' 'rgb color' [0.25 0 0] Stylize 'lines' 'float crease_width' 3 'float crease_tint' 0.25";
    Image near = styled(&cube, "%s", style);
    Image far = styled(&cube, "%s 'float crease_fade' 3", style);
    expect_near(color_at(&near, SIDE / 2, 44), vec3(0.5625f, 0.0625f, 0.0625f), 1e-3f, "the upright crease");
    expect_near(color_at(&far, SIDE / 2, 44), vec3(0.25f, 0, 0), 1e-3f, "beyond its fade");
}

// Slats a third of a pixel wide, far behind, put other edges into the links that the ball's outline crosses.
Test(lines, an_outline_is_unbroken_in_front_of_a_thicket) {
    GuidedPicture scene =
        traced(FLAT_VIEW "AttributeBegin Translate 0 0 2 " BALL "AttributeEnd\n"
                         "Texture 'slats' 'float' 'shader' 'string program' 'position x position y + 230 * sin 0 >'\n"
                         "Translate 0 0 20 " WALL "'texture alpha' 'slats'");
    Image image = styled(&scene, INK "'float width' 3 'float fade' 20");
    for (int i = 0; i < 200; i++) {
        float angle = 2 * PI * i / 200;
        float got = color_at(&image, (int)(32 + RADIUS * cosf(angle)), (int)(32 + RADIUS * sinf(angle)))[0];
        cr_assert_gt(got, 0.9f, "at %g degrees the ink is %g", degrees(angle), got);
    }
}

#define SQUARE "Shape 'trianglemesh' 'integer indices' [0 1 2 0 2 3] 'point3 P' [-1 -2 3  1 -2 3  1 2 3  -1 2 3] "

Test(lines, flush_parts_have_a_line_only_if_their_names_differ) {
    const char *names[] = {"left", "right"};
    for (int i = 0; i < 2; i++) {
        GuidedPicture parts = traced(FLAT_VIEW "Translate -1 0 0 " SQUARE "'string name' 'left' Translate 2 0 0 " SQUARE
                                               "'string name' '%s'",
                                     names[i]);
        cr_expect_float_eq(ink(&parts, "'float width' 2"), i * SIDE, 1);
    }
}

Test(lines, a_half_clear_sheet_has_no_speckle_and_keeps_the_outline_behind_it) {
    GuidedPicture scene = traced(FLAT_VIEW "Translate 0 0 6 " BALL "Translate 0 0 -7 " WALL "'float alpha' 0.45");
    cr_expect_float_eq(ink(&scene, "'float width' 1 'float haze' 0"), 2 * PI * RADIUS, 0.05f * 2 * PI * RADIUS);
}

Test(lines, mortar_gets_a_line_and_indication_leaves_it_out) {
    GuidedPicture wall =
        traced(FLAT_VIEW "Material 'shader' 'string Kd' 'position y abs 0.03 0.05 smoothstep 0.4 * 0.1 +' " WALL);
    Image image = styled(&wall, INK "'float texture_width' 1");
    float middle = picture_mean_in(&image, 0, 30.0f / SIDE, 1, 34.0f / SIDE)[0] * 4 * SIDE;
    cr_expect(middle > 0.8f * SIDE && middle < 1.3f * SIDE, "%g", middle);
    cr_expect_float_eq(picture_sum(&image), middle, 1);
    cr_expect_eq(ink(&wall, "'float texture_width' 1 'float indication' 1"), 0);
}

// A step across a ball is steep enough to turn away from the eye, but hides nothing.
Test(lines, a_valley_has_a_suggestive_contour_and_a_ball_has_none) {
    for (int is_grooved = 0; is_grooved < 2; is_grooved++) {
        GuidedPicture ball = traced(
            FLAT_VIEW "Translate 0 0 3 Shape 'sphere' 'float radius' 0.9 'float edgelength' 0.02 'string deform' "
                      "'0 0 object_position x -0.2 0.2 smoothstep %g * vec'",
            0.3 * is_grooved);
        float inner = ink(&ball, "'float form_width' 1 'bool silhouettes' false 'bool creases' false");
        cr_expect(is_grooved ? inner > 15 : inner < 1, "%g", inner);
    }
}
