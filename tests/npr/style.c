#include "fixture.h"

#include <omp.h>

TestSuite(style, .init = workspace_open, .fini = workspace_close);

static const char *stage_line(const TypeInfo *type) {
    return arena_format(workspace.arena, "Stylize '%s' %s", type->name,
                        strcmp(type->name, "shader") == 0 ? "'string program' '0.3'" : "");
}

Test(style, every_stage_can_be_limited_to_a_material) {
    GuidedPicture scene = traced(BALL_ON_FLOOR);
    for (const TypeInfo *const *type = stage_registry.types; *type; type++) {
        if (!((const StageType *)*type)->run) {
            continue;
        }
        const char *more = strcmp((*type)->name, "tonemap") == 0 ? "'float exposure' 1" : "";
        bool is_on_floor = strcmp((*type)->name, "shadows") == 0;
        bool is_sky = strcmp((*type)->name, "sky") == 0;
        Image image =
            styled(&scene, "%s %s 'string materials' '%s'", stage_line(*type), is_sky ? "'float brightness' 1" : more,
                   is_on_floor ? "Floor"
                   : is_sky    ? "background"
                               : "red*");
        cr_expect_gt(largest_difference(&image, &scene.color), 0.005f, "%s changes nothing", (*type)->name);
        int y = is_on_floor ? 28 : 62;
        expect_near(color_at(&image, 32, y), color_at(&scene.color, 32, y), 0, (*type)->name);
        image = styled(&scene, "%s %s 'string except' ['model' 'wall' 'background']", stage_line(*type), more);
        cr_expect_eq(largest_difference(&image, &scene.color), 0, "%s paints what it is kept off", (*type)->name);
    }
}

Test(style, any_stage_can_follow_any_other) {
    GuidedPicture scene = traced(BALL_ON_FLOOR);
    set_grey(&scene.color, 20, 20, INFINITY);
    set_grey(&scene.color, 40, 40, -1);
    for (const TypeInfo *const *first = stage_registry.types; *first; first++) {
        for (const TypeInfo *const *second = stage_registry.types; *second; second++) {
            Image image = styled(&scene, "%s %s", stage_line(*first), stage_line(*second));
            Vec3 mean = picture_mean(&image);
            cr_expect(vec3_is_finite(mean) && vec3_smallest(mean) > 0, "%s, then %s", (*first)->name, (*second)->name);
        }
    }
}

Test(style, presets_differ_from_each_other_and_not_with_the_threads) {
    const char *names[] = {"gooch", "splashback", "technical",   "cel", "comic", "kuwahara", "q3cel",
                           "white", "watercolor", "exaggerated", "ink", "oil",   "pencil"};
    omp_set_num_threads(1);
    GuidedPicture scene = traced(BALL_ON_FLOOR);
    omp_set_num_threads(3);
    GuidedPicture again = traced(BALL_ON_FLOOR);
    Image images[COUNT_OF(names)];
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        omp_set_num_threads(1);
        images[i] = styled_as(&scene, names[i], NULL);
        omp_set_num_threads(3);
        Image threaded = styled_as(&again, names[i], NULL);
        cr_expect_lt(largest_difference(&threaded, &images[i]), 1e-5f, "%s", names[i]);
        for (size_t k = 0; k < i; k++) {
            cr_expect_gt(largest_difference(&images[i], &images[k]), 0.1f, "%s and %s", names[i], names[k]);
        }
    }
}

Test(style, presets_take_an_empty_scene_and_a_single_pixel) {
    GuidedPicture scenes[] = {traced(FLAT_VIEW),
                              traced("Film 'rgb' 'integer xresolution' 1 'integer yresolution' 1 WorldBegin " WALL)};
    for (const char *const *preset = style_presets(workspace.arena); *preset; preset++) {
        for (size_t i = 0; i < COUNT_OF(scenes); i++) {
            Image image = styled_as(&scenes[i], *preset, NULL);
            cr_expect(vec3_is_finite(picture_mean(&image)), "%s", *preset);
        }
    }
}

Test(style, every_tech_name_changes_the_picture) {
    const char *settings[] = {"tech_shade_model=0",
                              "tech_shade_model_mode=0",
                              "tech_shade_model_mode=2",
                              "tech_antialias=0",
                              "tech_sil_mode=0",
                              "tech_sil_width=1",
                              "tech_sil_color=0xff0000",
                              "tech_sil_depth=7",
                              "tech_crease_mode=0",
                              "tech_crease_width=3",
                              "tech_crease_color=0x00ff00",
                              "tech_crease_depth=7",
                              "tech_color_thresh=0",
                              "r_shadows=0",
                              "tech_shadows=0",
                              "tech_shadows=2",
                              "tech_shadow_offset=0.3",
                              "tech_shadow_scale=1.4",
                              "tech_shadow_color=0xff0000",
                              "tech_shadow_alpha=0.1",
                              "tech_wall_color=0x204060",
                              "tech_wall_line_color=0xff0000",
                              "tech_water_color=0xff0000"};
    GuidedPicture scene = traced(
        BALL_ON_FLOOR
        "Shape 'trianglemesh' 'integer indices' [0 1 2 0 2 3] 'point3 P' [0 1 -1.2  -1 -1 -1.2  0 -1 -2  1 -1 -1.2]\n"
        "Material 'diffuse' " WALL
        "Material 'dielectric' 'float eta' 1.333 Translate 1.4 0 0 Shape 'sphere' 'float radius' 0.3");
    Image usual = styled_as(&scene, "technical", NULL);
    for (size_t i = 0; i < COUNT_OF(settings); i++) {
        Image image = styled_as(&scene, "technical", settings[i]);
        cr_expect_gt(largest_difference(&image, &usual), 0.02f, "%s", settings[i]);
    }
    Image image = styled_as(&scene, "technical", "tech_wall_color=0xff8000");
    expect_near(color_at(&image, 62, 62), vec3(1, 0.21586f, 0), 1e-4f, "the floor, from sRGB");
}

Test(style, a_scenes_style_is_adjusted_by_set_and_replaced_by_style) {
    workspace_write("s.pbrt", with_double_quotes("Stylize 'flat' 'rgb color' [0.25 0.5 1] " FLAT_VIEW WALL));
    // As Notepad saves it.
    workspace_write("my style.txt",
                    with_double_quotes("\xef\xbb\xbf# mine\r\n\r\nstylize 'flat'\r\n  'rgb color' [0 1 0]\r\n"));
    const struct {
        const char *options;
        Vec3 color;
    } cases[] = {{"", {0.25f, 0.5f, 1}},
                 {"--set flat.color=1,0,0", {1, 0, 0}},
                 {"--style 'my style.txt'", {0, 1, 0}},
                 {"--style none", {0, 0, 0}}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        expect_done(run_shoal("render s.pbrt --spp 1 -o s.exr %s", cases[i].options));
        Image image = workspace_image("s.exr");
        expect_near(picture_mean(&image), cases[i].color, 1e-5f, cases[i].options);
    }
}

Test(style, mistakes_are_named_with_their_place) {
    workspace_write("s.pbrt", with_double_quotes(FLAT_VIEW WALL));
    workspace_write("stage.style", "\nStylize \"line\"");
    workspace_write("bands.style", "Stylize \"cel\" \"float levels\" [0 1]");
    workspace_write("shape.style", "Shape \"sphere\"");
    const char *cases[][2] = {
        {"--style watercolour", "did you mean 'watercolor'"},
        {"--style stage.style", "stage.style:2:10"},
        {"--style bands.style", "2 thresholds need 3 levels"},
        {"--style shape.style", "a style file holds nothing else"},
        {"--style ink --set lines.widht=2", "did you mean 'width'"},
        {"--style ink --set lines.width=-1", "'width'"},
        {"--style ink --set lines.width", "expected STAGE.PARAMETER=VALUE"},
        {"--style ink --set gooch.alpha=1", "no stage 'gooch'"},
        {"--style ink --set tech_shadows=1", "--style technical"},
        {"--style technical --set tech_shadows=3", "0, 1 or 2"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        expect_failure(run_shoal("render s.pbrt -o s.png %s", cases[i][0]), 1, cases[i][1]);
    }
    cr_expect_not(workspace_has("s.png"));
}

// A block of the manual that begins with a comment and holds `Stylize` lines is a whole style file.
Test(style, the_manuals_styles_work) {
    Bytes manual;
    cr_assert(file_read(SHOAL_SOURCE_DIR "/docs/styles.md", workspace.arena, &workspace.diag, NO_PLACE, &manual));
    GuidedPicture scene = traced(BALL_ON_FLOOR);
    int count = 0;
    for (const char *block = (const char *)manual.data; (block = strstr(block, "```\n#")); count++) {
        const char *end = strstr(block + 4, "```");
        const char *text = arena_string(workspace.arena, block + 4, end - block - 4);
        Image image = styled_as(&scene, workspace_write("example.style", text), NULL);
        cr_expect_gt(largest_difference(&image, &scene.color), 0.1f, "%s", text);
        block = end + 3;
    }
    cr_expect_geq(count, 2);
}
