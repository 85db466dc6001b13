// Patterns and pictures are averaged over the ray's footprint, wherever a program puts them.
#include "shaderlang/fixture.h"

enum { SIDE = 64 };

// Names two pictures: "across" has 32 pairs of black and white stripes along u, and "down" along v.
static void open_with_stripes(void) {
    fixture_open();
    for (int is_down = 0; is_down < 2; is_down++) {
        RawImage image = {SIDE, SIDE, 1, .floats = ARENA_ARRAY(workspace.arena, float, SIDE *SIDE)};
        for (int i = 0; i < SIDE * SIDE; i++) {
            image.floats[i] = (float)((is_down ? i / SIDE + 1 : i) % 2);
        }
        Node node = texture_from_image(workspace.load.graph, &image, (TextureOptions){0});
        texture_name(workspace.load.graph, is_down ? "down" : "across", true, node);
    }
}

TestSuite(filtering, .init = open_with_stripes, .fini = workspace_close);

#define WHITE (1.5f / SIDE) // the middle of a white stripe

static void expect_value(const char *program, Surface surface, float wanted) {
    expect_near(value_at(program, surface), vec3_splat(wanted), 0.01f, program);
}

Test(filtering, texture_at_follows_the_scale) {
    float footprint = 0.5f / SIDE;
    expect_value("texture_s across", floor_at(WHITE, 0, footprint), 1);
    expect_value("texture_s across", floor_at(WHITE, 0, 8 * footprint), 0.5f);
    expect_value("uv 8 * texture_at across", floor_at(WHITE / 8, 0, footprint), 0.5f);
    expect_value("uv 8 / texture_at across", floor_at(WHITE * 8, 0, 8 * footprint), 1);
    expect_value("uv 1 64 / + texture_at across", floor_at(WHITE, 0, footprint), 0);
    expect_value("position 8 * texture_at across", floor_at(WHITE / 8, 0, 2 * footprint), 0.5f);
}

Test(filtering, a_wrap_in_the_program_leaves_no_blurred_seam) {
    expect_value("uv fract texture_at across", floor_at(1 - 0.5f / SIDE, 0.5f, 0.9f / SIDE), 1);
}

Test(filtering, a_grazing_view_blurs_only_along_itself) {
    Surface surface = floor_at(WHITE, WHITE, 0.5f / SIDE);
    surface.view = vec3(0, 0.125f, sqrtf(1 - square(0.125f)));
    expect_value("texture_s across", surface, 1);
    expect_value("texture_s down", surface, 0.5f);
    expect_value("uv 64 * 0 1 0 vec * checker", surface, 0.5f);
    expect_value("uv 64 * 1 0 0 vec * checker", surface, 1);
}

Test(filtering, triplanar_picks_the_plane_that_the_surface_faces) {
    define_texture("coordinates", true, "shader", "\"string program\" \"uv\"", NULL);
    static const Vec3 normals[] = {{-1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0.70710678f, 0.70710678f, 0}};
    static const Vec3 wanted[] = {{3, 2, 0}, {1, 3, 0}, {1, 2, 0}, {2, 2.5f, 0}};
    for (size_t i = 0; i < COUNT_OF(normals); i++) {
        Surface surface = {.position = {1, 2, 3}, .normal = normals[i], .view = {0.6f, 0, 0.8f}};
        expect_near(value_at("position triplanar coordinates", surface), wanted[i], 1e-5f, "triplanar");
    }
    Surface turned = floor_at(0, 0, 0); // a floor in the world is a wall in its own space
    turned.object_position = vec3(1, 2, 3);
    turned.object_dpdv = vec3(0, 1, 0);
    expect_near(value_at("object_position triplanar coordinates", turned), wanted[2], 1e-5f, "in object space");
}

Test(filtering, triplanar_needs_no_uv_to_be_filtered) {
    Surface surface = {.position = {WHITE, 0, 0}, .normal = {0, 1, 0}, .view = {0, 1, 0}, .footprint = 0.5f / SIDE};
    expect_value("position triplanar across", surface, 1);
    surface.footprint *= 8;
    expect_value("position triplanar across", surface, 0.5f);
}

Test(filtering, a_checker_is_its_exact_mean) {
    expect_value("uv checker", floor_at(1.1f, 0.5f, 0.4f), 0.75f);
    expect_value("uv checker", floor_at(1.3f, 0.2f, 100), 0.5f);
    expect_value("position checker", floor_at(1.5f, 0.5f, 0.5f), 1); // the floor lies in a face of the cubes
}

Test(filtering, noise_fades_at_the_scale_it_is_given) {
    static const char *const programs[] = {"position 100 * noise", "uv 0.01 / 4 fbm", "object_position 100 * noise",
                                           "position 100 * position noise + noise"};
    for (size_t i = 0; i < COUNT_OF(programs); i++) {
        float sharp = value_at(programs[i], floor_at(0.123f, 0.456f, 0))[0];
        cr_expect_gt(fabsf(sharp), 0.01f);
        expect_near(value_at(programs[i], floor_at(0.123f, 0.456f, 1e-4f)), vec3_splat(sharp), 0, programs[i]);
        expect_near(value_at(programs[i], floor_at(0.123f, 0.456f, 0.02f)), vec3_splat(0), 0, programs[i]);
    }
    Surface enlarged = floor_at(0.123f, 0.456f, 0.02f);
    enlarged.dpdu *= 100;
    enlarged.dpdv *= 100;
    cr_expect_neq(value_at("object_position 100 * noise", enlarged)[0], 0);
}
