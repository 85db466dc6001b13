// pbrt's textures, and the conventions of its pictures.
#include "math/color.h"
#include "math/noise.h"
#include "shaderlang/fixture.h"

TestSuite(textures, .init = fixture_open, .fini = workspace_close);

static Vec3 texture_value(bool is_color, const char *type, const char *params, const Transform *to_world, Surface at) {
    Node node = define_texture("t", is_color, type, params, to_world);
    cr_assert(node, "%s", workspace.messages);
    return shader_eval(compile_node(node), &at);
}

static void expect_float(const char *type, const char *params, float u, float v, float wanted) {
    expect_near(texture_value(false, type, params, NULL, floor_at(u, v, 0)), vec3_splat(wanted), 1e-5f, params);
}

Test(textures, every_type_works_with_its_defaults) {
    workspace.load.allows_stand_ins = true;
    for (const TypeInfo *const *type = texture_registry.types; *type; type++) {
        for (int is_color = 0; is_color < 2 && !(*type)->params[0].required; is_color++) {
            Vec3 value = texture_value(is_color, (*type)->name, "", NULL, floor_at(0.3f, 0.6f, 0.01f));
            cr_expect(vec3_largest(vec3_abs(value)) <= 2 && (is_color || mask_all(value == value[0])), "%s",
                      (*type)->name);
        }
    }
    cr_expect_eq(workspace.diag.warnings, 1);
    expect_message("Ptex");
}

Test(textures, combinations) {
    define_texture("a", false, "constant", "\"float value\" 0.25", NULL);
    define_texture("a", true, "constant", "\"rgb value\" [1 2 3]", NULL);
    Surface at = floor_at(0, 0, 0);
    expect_near(texture_value(true, "scale", "\"texture tex\" \"a\" \"texture scale\" \"a\"", NULL, at),
                vec3(0.25f, 0.5f, 0.75f), 0, "v4");
    expect_near(texture_value(true, "scale", "\"texture tex1\" \"a\" \"texture tex2\" \"a\"", NULL, at), vec3(1, 4, 9),
                0, "v3");
    expect_float("mix", "\"float tex1\" 4 \"float tex2\" 8 \"texture amount\" \"a\"", 0, 0, 5);
    expect_float("directionmix", "\"float tex1\" 10 \"float tex2\" 0 \"vector3 dir\" [0 -3 4]", 0, 0, 6);
    expect_float("bilerp", "\"float v00\" 0 \"float v01\" 4 \"float v10\" 8 \"float v11\" 0", 0.25f, 0.5f, 2.5f);
    expect_float("shader", "\"string program\" \"texture_f a uv x +\"", 0.5f, 0, 0.75f);
    define_texture("two words", false, "constant", "\"float value\" 7", NULL);
    expect_near(value_at("texture_f 'two words'", at), vec3_splat(7), 0, "a quoted name");
}

Test(textures, checkerboards) {
    expect_float("checkerboard", "", 0.5f, 0.5f, 1);
    expect_float("checkerboard", "\"float uscale\" 3", 0.5f, 0.5f, 0);
    expect_float("checkerboard", "\"float vdelta\" -1", 0.5f, 0.5f, 0);
    Transform raised = transform_translate(vec3(0, 0.5f, 0));
    cr_expect_eq(texture_value(false, "checkerboard", "\"integer dimension\" 3", &raised, floor_at(0.5f, 0.5f, 0))[0],
                 0);
}

Test(textures, mappings_use_the_transform) {
    Transform turn = transform_rotate(90, vec3(0, 0, 1));
    Transform shift = transform_translate(vec3(1, 2, 3));
    Transform to_world = transform_compose(&shift, &turn);
    Surface at = {.position = transform_point(&to_world, vec3(0, -0.3f, 0.3f))};
    expect_near(texture_value(true, "uv", "\"string mapping\" \"spherical\"", &to_world, at), vec3(0.25f, 0.75f, 0),
                1e-5f, "spherical");
    expect_near(texture_value(true, "uv", "\"string mapping\" \"cylindrical\"", &to_world, at), vec3(0.25f, 0.3f, 0),
                1e-5f, "cylindrical");
    const char *planar = "\"string mapping\" \"planar\" \"vector3 v1\" [0 0 2] \"float vdelta\" 0.5";
    expect_near(texture_value(true, "uv", planar, &to_world, at), vec3(0.6f, 0.2f, 0), 1e-5f, "planar");
}

Test(textures, dots_cover_their_fraction) {
    const Shader *shader =
        compile_node(define_texture("t", false, "dots", "\"float inside\" 0 \"float outside\" 1", NULL));
    const int side = 400;
    float sum = 0;
    for (int row = 0; row < side; row++) {
        for (int column = 0; column < side; column++) {
            Surface at = floor_at(0.1371f * (float)column, 0.1371f * (float)row, 0);
            sum += shader_eval(shader, &at)[0];
        }
    }
    // At the middles of cells, Perlin's noise is exactly 0 about a sixth of the time, and positive for half of the
    // rest.
    cr_expect_float_eq(sum / (float)(side * side), 0.42f * PI * square(0.35f), 0.015f);
}

Test(textures, noises) {
    Vec3 point = vec3(0.3f, 0, 0.6f);
    float first = noise_reference(point);
    float second = noise_reference(1.99f * point);
    expect_float("fbm", "\"integer octaves\" 2 \"float roughness\" 0.25", 0.3f, 0.6f, first + 0.25f * second);
    expect_float("wrinkled", "\"integer octaves\" 2", 0.3f, 0.6f, fabsf(first) + 0.5f * fabsf(second) + 0.25f * 0.2f);
    expect_float("windy", "", 0.3f, 0.6f,
                 fabsf(noise_reference_fbm(0.1f * point, 0.5f, 3, 0)) * noise_reference_fbm(point, 0.5f, 6, 0));
    Surface at = {.position = {0, asinf(0.5f), 0}}; // halfway along the fifth curve
    Vec3 wanted = 1.5f * (vec3(0.6f, 0.59f, 0.58f) + 6 * vec3(0.58f, 0.58f, 0.6f) + vec3(0.2f, 0.2f, 0.33f)) / 8;
    expect_near(texture_value(true, "marble", "\"float variation\" 0", NULL, at), wanted, 1e-5f, "marble");
}

// Two by two, of BGRA bytes from the bottom row up.
static void write_targa(const char *name, uint8_t alpha) {
    const uint8_t file[] = {0, 0, 2, 0,   0,   0, 0,   0, 0,   0,   0,   0,   2,     0, 2, 0, 32,
                            8, 0, 0, 255, 255, 0, 255, 0, 255, 128, 128, 128, alpha, 0, 0, 0, 255};
    workspace_write_bytes(name, file, sizeof file);
}

Test(textures, imagemap) {
    write_targa("a.tga", 255);
    write_targa("cut.tga", 51);
    const float grey = 128.0f / 255;
    const struct {
        const char *params;
        float u, v, wanted;
    } cases[] = {
        {"", 0.25f, 0.25f, 1.0f / 3},
        {"\"string channel\" \"luminance\"", 0.75f, 0.25f, 0.7152f},
        {"", 1.25f, -0.25f, srgb_to_linear(grey)},
        {"\"string encoding\" \"linear\"", 0.25f, 0.75f, grey},
        {"\"bool gamma\" false", 0.5f, 0.75f, grey / 2},
        {"\"string encoding\" \"gamma 2\"", 0.25f, 0.75f, grey * grey},
        {"\"float scale\" 2 \"bool invert\" true", 0.25f, 0.25f, 1.0f / 3},
        {"\"string wrap\" \"black\"", 1.25f, 0.25f, 0},
        {"\"string wrap\" \"clamp\"", -3.25f, 0.75f, srgb_to_linear(grey)},
        {"\"string filter\" \"point\"", 0.49f, 0.51f, srgb_to_linear(grey)},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *params = arena_format(workspace.arena, "\"string filename\" \"a.tga\" %s", cases[i].params);
        expect_float("imagemap", params, cases[i].u, cases[i].v, cases[i].wanted);
    }
    expect_float("imagemap", "\"string filename\" \"cut.tga\"", 0.25f, 0.75f,
                 srgb_to_linear(0.2f)); // as pbrt-v4 decodes it
    Vec3 color = texture_value(true, "imagemap", "\"string filename\" \"cut.tga\"", NULL, floor_at(0.25f, 0.25f, 0));
    expect_near(color, vec3(1, 0, 0), 0, "v = 0 is the bottom row");
}

Test(textures, one_file_is_one_node) {
    write_targa("a.tga", 255);
    const char *params = "\"string filename\" \"a.tga\"";
    cr_expect_eq(define_texture("first", true, "imagemap", params, NULL),
                 define_texture("second", true, "imagemap", params, NULL));
}

Test(textures, faults) {
    cr_expect_not(define_texture("t", true, "imagemap", "\"string filename\" \"none.png\"", NULL));
    expect_message("none.png");
    cr_expect_not(define_texture("t", true, "chequerboard", "", NULL));
    expect_message("did you mean 'checkerboard'?");
    cr_expect_not(define_texture("t", true, "mix", "\"texture tex1\" \"absent\"", NULL));
    expect_message("unknown texture 'absent'");
    workspace_write("bad.png", "not a picture");
    cr_expect_not(
        define_texture("t", true, "imagemap", "\"string filename\" \"bad.png\" \"string encoding\" \"gamma\"", NULL));
    expect_message("unknown encoding");
    cr_expect(define_texture("t", true, "imagemap", "\"string filename\" \"bad.png\"", NULL));
    cr_expect(texture_load_images(&workspace.load), "it is read only if it is used");
    cr_assert(shader_compile(&workspace.load, (Node[]){parse("texture_s t")}, 1, NO_PLACE));
    cr_expect_not(texture_load_images(&workspace.load));
    expect_message("bad.png");
}
