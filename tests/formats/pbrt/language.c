// Transforms, blocks, names and files.
#include "base/limits.h"
#include "base/text.h"
#include "support/scene_text.h"

#include <zlib.h>

TestSuite(language, .init = workspace_open, .fini = workspace_close);

#define TRIANGLE "Shape 'trianglemesh' 'point3 P' [-1 -1 0 3 -1 0 -1 3 0] "

static Vec3 centre_of(const char *text) {
    return bounds_center(load_scene(text)->aggregate.bounds);
}

static const Geometry *geometry_of(const Scene *scene, uint32_t index) {
    cr_assert(index < scene->aggregate.objects[0].geometry_count);
    return aggregate_geometry(&scene->aggregate, 0, index);
}

Test(language, transforms_apply_on_the_objects_side) {
    const struct {
        const char *directives;
        Vec3 centre;
    } cases[] = {
        {"Translate 1 0 0 Scale 2 2 2 Translate 0 1 0", {1, 2, 0}},
        {"Rotate 90 0 0 1 Translate 1 0 0", {0, 1, 0}},
        {"Translate 9 9 9 Transform [1 0 0 0 0 1 0 0 0 0 1 0 4 5 6 1]", {4, 5, 6}},
        {"Translate 1 1 1 ConcatTransform [2 0 0 0 0 2 0 0 0 0 2 0 8 0 0 2]", {5, 1, 1}},
        {"Translate 1 0 0 AttributeBegin Translate 5 5 5 AttributeEnd", {1, 0, 0}},
        {"Translate 0 2 0 CoordinateSystem 'a' Identity Translate 7 0 0 CoordSysTransform 'a'", {0, 2, 0}},
        {"CoordSysTransform 'camera' Translate 0 0 1", {0, 0, 4}},
        {"LookAt 0 0 5 0 0 0 0 1 0", {0, 0, 5}},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *text =
            arena_format(workspace.arena, "LookAt 0 0 5 0 0 0 0 1 0 Camera 'perspective' WorldBegin %s Shape 'sphere'",
                         cases[i].directives);
        expect_near(centre_of(text), cases[i].centre, 1e-3f, cases[i].directives);
    }
}

Test(language, the_outside_follows_winding_mirroring_and_normals) {
    const struct {
        const char *text;
        float side;
    } cases[] = {
        {"WorldBegin " TRIANGLE, 1},
        {"WorldBegin ReverseOrientation " TRIANGLE, -1},
        {"WorldBegin ReverseOrientation ReverseOrientation " TRIANGLE, 1},
        {"WorldBegin Scale -1 1 1 " TRIANGLE, 1},
        {"WorldBegin ReverseOrientation Shape 'sphere' 'float radius' 0.5", -1},
        {"WorldBegin Scale -1 1 1 Shape 'sphere' 'float radius' 0.5", 1},
        {"WorldBegin Scale -1 1 1 ReverseOrientation Shape 'sphere' 'float radius' 0.5", 1},
        {"WorldBegin " TRIANGLE "'normal N' [0 0 -1 0 0 -1 0 0 -1]", -1},
        {"WorldBegin ReverseOrientation " TRIANGLE "'normal N' [0 0 -1 0 0 -1 0 0 -1]", 1},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Surface surface = surface_along(load_scene(cases[i].text), vec3(0, 0, 1), vec3(0, 0, -1));
        expect_near(surface.geom_normal, vec3(0, 0, cases[i].side), 1e-5f, cases[i].text);
    }
}

Test(language, an_instance_goes_on_top_of_its_shapes_transform) {
    const char *object = "AttributeBegin Translate 1 0 0 ObjectBegin 'o' Shape 'sphere' ObjectEnd AttributeEnd";
    const char *instance = "AttributeBegin Scale 3 3 3 ObjectInstance 'o' AttributeEnd";
    expect_near(centre_of(arena_format(workspace.arena, "WorldBegin %s %s", object, instance)), vec3(3, 0, 0), 1e-3f,
                "after");
    expect_near(centre_of(arena_format(workspace.arena, "WorldBegin %s %s", instance, object)), vec3(3, 0, 0), 1e-3f,
                "before");
}

Test(language, materials_and_textures_may_come_after_their_use) {
    const Scene *scene = load_scene("WorldBegin NamedMaterial 'blend' Shape 'sphere' "
                                    "MakeNamedMaterial 'blend' 'string type' 'mix' 'string materials' ['a' 'b'] "
                                    "MakeNamedMaterial 'a' 'string type' 'diffuse' 'texture reflectance' 't' "
                                    "MakeNamedMaterial 'b' 'string type' 'conductor' "
                                    "Texture 't' 'spectrum' 'checkerboard'");
    cr_expect_str_eq(appearance_of(geometry_of(scene, 0))->material->name, "blend");
    cr_expect(geometry_of(scene, 0)->needs_detail);
    cr_expect_eq(workspace.diag.warnings, 0);
}

Test(language, media_are_inside_then_outside) {
    const Scene *scene =
        load_scene("MediumInterface '' 'fog' Camera 'perspective' "
                   "MakeNamedMedium 'fog' 'string type' 'homogeneous' WorldBegin Shape 'sphere' "
                   "MediumInterface 'fog' Shape 'sphere' MediumInterface 'fog' '' Material '' Shape 'sphere'");
    const Medium *fog = scene->settings.view.medium;
    cr_assert(fog);
    cr_expect(!appearance_of(geometry_of(scene, 0))->inside && appearance_of(geometry_of(scene, 0))->outside == fog);
    cr_expect(appearance_of(geometry_of(scene, 1))->inside == fog &&
              appearance_of(geometry_of(scene, 1))->outside == fog);
    cr_expect(appearance_of(geometry_of(scene, 2))->inside == fog && !appearance_of(geometry_of(scene, 2))->outside);
    cr_expect(appearance_of(geometry_of(scene, 2))->material->is_interface);
}

Test(language, attribute_gives_defaults_within_its_block) {
    const Scene *scene = load_scene("WorldBegin AttributeBegin Attribute 'shape' 'float radius' 3 Shape 'sphere' "
                                    "Shape 'sphere' 'float radius' 2 " TRIANGLE "AttributeEnd Shape 'sphere'");
    cr_expect(geometry_of(scene, 0)->radius == 3 && geometry_of(scene, 1)->radius == 2 &&
              geometry_of(scene, 3)->radius == 1);
    cr_expect_eq(workspace.diag.warnings, 0);
}

Test(language, include_is_textual_and_import_is_not) {
    workspace_write("parts/move.pbrt", "Translate 2 0 0");
    workspace_write("parts/outer.pbrt", "Include \"parts/move.pbrt\"");
    expect_near(centre_of("WorldBegin Include 'parts/outer.pbrt' Shape 'sphere'"), vec3(2, 0, 0), 1e-3f, "Include");
    expect_near(centre_of("WorldBegin Import 'parts/outer.pbrt' Shape 'sphere'"), vec3(0, 0, 0), 1e-3f, "Import");
}

Test(language, a_scene_is_known_by_its_content_even_when_packed) {
    const char *path = workspace_path("scene.obj");
    gzFile file = gzopen(path, "wb");
    gzputs(file, "# A comment\r\nWorldBegin\r\nShape \"disk\"\r\n");
    gzclose(file);
    InputInfo info = {0};
    cr_assert(try_scene_file(path, NULL, 0, &info), "%s", workspace.messages);
    cr_expect_str_eq(info.format, "pbrt-v4");
}

Test(language, text_in_memory_loads_too) {
    Builder *builder = builder_create(&workspace.load);
    const char *text =
        with_double_quotes("Sampler 'stratified' 'integer xsamples' 2 'integer ysamples' 3 Option 'integer seed' 7 "
                           "Stylize 'lines' 'float width' 2 Stylize 'cel' WorldBegin "
                           "ShaderWords ': half 0.5 * ;' Material 'shader' 'string Kd' '1 half'");
    cr_assert(input_load_text("text", text, NULL, builder, NULL), "%s", workspace.messages);
    const Settings *settings = builder_settings(builder);
    cr_expect(settings->samples == 6 && settings->seed == 7);
    cr_assert_eq(settings->style.count, 2);
    cr_expect_str_eq(settings->style.items[1].stage, "cel");
}

static Vec3 moving_origin(const char *directives, float time) {
    const Scene *scene = load_scene_at(arena_format(workspace.arena, "%s Shape 'sphere'", directives), time);
    cr_assert_eq(scene->aggregate.instance_count, 2);
    return aggregate_instance_transform(&scene->aggregate, 1, time).origin;
}

Test(language, keys_move_shapes) {
    expect_near(moving_origin("TransformTimes 0 2 WorldBegin ActiveTransform EndTime Translate 4 0 0 "
                              "ActiveTransform All Translate 0 1 0",
                              0.5f),
                vec3(1, 1, 0), 1e-4f, "pbrt's two keys");
    const char *three = "WorldBegin Translate 0 0 1 Keyframe 3 Translate 2 2 0 Keyframe 0 Keyframe 1 Translate 2 0 0";
    expect_near(moving_origin(three, 0.5f), vec3(1, 0, 1), 1e-4f, "between the first keys");
    expect_near(moving_origin(three, 2), vec3(2, 1, 1), 1e-4f, "between the last");
    expect_near(moving_origin(three, 9), vec3(2, 2, 1), 1e-4f, "after them");
    expect_near(moving_origin("WorldBegin Keyframe 0 Keyframe 4 Translate 4 0 0 Keyframe All "
                              "Keyframe 0 Keyframe 1 Translate 0 1 0",
                              3),
                vec3(3, 1, 0), 1e-4f, "keys on top of keys");
}

Test(language, keys_move_the_camera) {
    const Scene *scene = load_scene("Keyframe 0 LookAt 0 0 5 0 0 0 0 1 0 Keyframe 2 LookAt 4 0 5 4 0 0 0 1 0 "
                                    "Camera 'perspective' WorldBegin");
    expect_near(motion_at(&scene->settings.view.camera_to_world, 1).origin, vec3(2, 0, 5), 1e-4f, "the eye");
}

Test(language, mistakes_are_reported_at_their_place) {
    workspace_write("a.pbrt", "Include \"b.pbrt\"");
    workspace_write("b.pbrt", "\nInclude \"./a.pbrt\"");
    const char *const cases[][2] = {
        {"WorldBegin\n  Shpe 'sphere'", "scene.pbrt:2:3: error: unknown directive 'Shpe'; did you mean 'Shape'?"},
        {"WorldBegin Shape 'sphre'", "did you mean 'sphere'?"},
        {"WorldBegin Shape sphere", "Shape needs a shape's type in double quotes"},
        {"WorldBegin Translate 1 2 Shape 'sphere'", "1:26: error: Translate needs 3 numbers"},
        {"WorldBegin Scale 1 2", "1:12: error: Scale needs 3 numbers"},
        {"WorldBegin Scale 1 2 3 4", "expected a directive"},
        {"WorldBegin Include 'a.pbrt'", "b.pbrt:2:10: error: Include loop"},
        {"WorldBegin Include 'nowhere.pbrt'", "cannot find 'nowhere.pbrt'"},
        {"WorldBegin AttributeEnd", "AttributeEnd has no AttributeBegin"},
        {"WorldBegin ObjectBegin 'a' AttributeEnd", "expected ObjectEnd"},
        {"WorldBegin ObjectBegin 'a' ObjectBegin 'b'", "cannot hold another object"},
        {"WorldBegin ObjectBegin 'a'", "has no ObjectEnd"},
        {"WorldBegin ObjectBegin 'tree' ObjectEnd ObjectInstance 'tre'", "did you mean 'tree'?"},
        {"WorldBegin MakeNamedMaterial 'gold' 'string type' 'conductor' NamedMaterial 'golt'", "did you mean 'gold'?"},
        {"WorldBegin MakeNamedMaterial 'a'", "needs one \"string type\""},
        {"WorldBegin MakeNamedMaterial 'a' 'string type' 'mix' 'string materials' ['a' 'a']", "a mix of itself"},
        {"WorldBegin Material 'diffuse' 'texture reflectance' 'none'", "'none'"},
        {"WorldBegin Material 'conductor' 'spectrum eta' 'metal-Au-etta'", "did you mean 'metal-Au-eta'?"},
        {"WorldBegin Material 'diffuse' 'spectrum reflectance' [400 1 500]", "pairs of a wavelength"},
        {"WorldBegin MediumInterface 'fog' '' Shape 'sphere'", "unknown medium 'fog'"},
        {"LookAt 0 0 0 0 1 0 0 1 0 WorldBegin", "not along the view"},
        {"Scale 1 0 1 Camera 'perspective' WorldBegin", "has no inverse"},
        {"Shape 'sphere' WorldBegin", "after WorldBegin"},
        {"Camera 'perspective'", "no WorldBegin"},
        {"", "no WorldBegin"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        expect_scene_refused(cases[i][0], cases[i][1]);
    }
}

Test(language, what_cannot_be_drawn_is_an_error_unless_stand_ins_are_allowed) {
    const char *const cases[] = {
        "WorldBegin Texture 't' 'spectrum' 'ptex' 'string filename' 'file'",
        "Option 'bool forcediffuse' true Option 'bool disablepixeljitter' false WorldBegin",
        "WorldBegin Transform [1 0 0 5  0 1 0 0  0 0 1 0  0 0 0 1]",
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        workspace.load.allows_stand_ins = false;
        expect_scene_refused(cases[i], "--stand-ins");
        workspace.load.allows_stand_ins = true;
        load_scene(cases[i]);
        expect_message("warning: Shoal cannot draw");
    }
}

Test(language, every_truncation_loads_or_is_reported) {
    const char *whole = with_double_quotes(
        "LookAt 0 0 5 0 0 0 0 1 0 Camera 'perspective' 'float fov' [30] WorldBegin Texture 't' 'float' 'fbm' "
        "AttributeBegin ActiveTransform EndTime Rotate 9 0 0 1 LightSource 'point' 'blackbody I' [3000 2] "
        "MakeNamedMaterial 'm' 'string type' 'matte' 'texture bumpmap' 't' NamedMaterial 'm' " TRIANGLE "AttributeEnd");
    for (size_t length = 0; length <= strlen(whole); length++) {
        Diag *diag = &workspace.diag;
        Load load = *load_create(arena_create(workspace.arena), diag);
        diag->errors = 0;
        bool loaded =
            input_load_text("cut", arena_string(load.arena, whole, length), NULL, builder_create(&load), NULL);
        cr_assert_eq(diag->errors, loaded ? 0 : 1, "cut at %zu", length);
        arena_destroy(load.arena);
    }
}

static const char *chain_of_mixes(int count) {
    Text text = text_start(workspace.arena);
    text_add(&text, "WorldBegin MakeNamedMaterial '0' 'string type' 'diffuse'\n");
    for (int i = 1; i <= count; i++) {
        text_format(&text, "MakeNamedMaterial '%d' 'string type' 'mix' 'string materials' ['0' '%d']\n", i, i - 1);
    }
    return text.chars;
}

Test(language, mixes_nest_as_deep_as_the_limit_and_no_deeper) {
    load_scene(chain_of_mixes(LIMIT_NESTING));
    expect_scene_refused(chain_of_mixes(LIMIT_NESTING + 1), "nested more than 1024");
}
