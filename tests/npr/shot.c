// What holds for a whole style: its limit, its measures, its scale and its crop.
#include "fixture.h"

TestSuite(shot, .init = workspace_open, .fini = workspace_close);

static void write_scene(const char *more) {
    workspace_write("s.pbrt",
                    with_double_quotes(arena_format(workspace.arena, BALL_ON_FLOOR "'string name' 'ball' %s", more)));
}

Test(shot, any_preset_draws_only_the_named_thing) {
    write_scene("");
    expect_done(run_shoal("render s.pbrt --spp 2 --guides -o t.exr"));
    Image photo = workspace_image("t.exr");
    for (const char *const *preset = style_presets(workspace.arena); *preset; preset++) {
        expect_done(run_shoal("stylize t.exr --style %s --only Ball -o only.exr", *preset));
        Image only = workspace_image("only.exr");
        cr_expect_gt(largest_difference(&only, &photo), 0.05f, "%s", *preset);
        for (int x = 0; x < SIDE; x++) {
            expect_near(color_at(&only, x, 58), color_at(&photo, x, 58), 1e-3f, *preset);
        }
    }
    expect_done(run_shoal("stylize t.exr --style ink --except 'Red paint' -o rest.exr"));
    Image rest = workspace_image("rest.exr");
    expect_near(color_at(&rest, 32, 28), color_at(&photo, 32, 28), 1e-3f, "the ball");
    cr_expect_gt(largest_difference(&rest, &photo), 0.3f);
}

Test(shot, a_name_that_matches_nothing_is_an_error_or_in_a_file_a_warning) {
    write_scene("");
    expect_failure(run_shoal("render s.pbrt --spp 1 --style cel --only bal -o x.png"), 1, "ball, Floor, Red paint");
    expect_failure(run_shoal("render s.pbrt --spp 1 --style cel --except ball,moon -o x.png"), 1, "'moon'");
    expect_failure(run_shoal("render s.pbrt --spp 1 --only ball -o x.png"), 1, "--style");
    cr_expect_not(workspace_has("x.png"));
    expect_done(run_shoal("render s.pbrt --spp 1 --style cel --except water -o x.png"));
    workspace_write("m.style", "Stylize \"flat\" \"string materials\" [\"moon\" \"water\"]");
    Run run = run_shoal("render s.pbrt --spp 1 --style m.style -o x.png");
    cr_expect(run.status == 0 && strstr(run.err, "m.style:1:") && strstr(run.err, "'moon'") &&
                  !strstr(run.err, "'water'"),
              "%s", run.err);
}

Test(shot, a_style_includes_presets_and_files_but_not_itself) {
    GuidedPicture scene = traced(BALL_ON_FLOOR);
    workspace_write("inner.style", "\xef\xbb\xbfinclude \"Cel\"\r\n");
    Image included = styled(&scene, "Include 'inner.style'"), preset = styled_as(&scene, "cel", NULL);
    cr_expect_eq(largest_difference(&included, &preset), 0);
    write_scene("");
    workspace_write("loop.style", "Include \"loop.style\" Include \"loop.style\"");
    expect_failure(run_shoal("render s.pbrt --style loop.style -o x.png"), 1, "include itself");
}

Test(shot, a_styled_crop_is_that_part_of_the_whole_picture) {
    write_scene("");
    const char *presets[] = {"cel", "comic", "watercolor", "ink", "oil"}, *size = "--resolution 320x200 --spp 4";
    for (size_t i = 0; i < COUNT_OF(presets); i++) {
        expect_done(run_shoal("render s.pbrt %s --style %s -o whole.png", size, presets[i]));
        expect_done(run_shoal("render s.pbrt %s --style %s --crop 101,91,165,131 -o part.png", size, presets[i]));
        Image whole = workspace_image("whole.png"), part = workspace_image("part.png");
        cr_assert(part.width == 64 && part.height == 40);
        whole = image_crop(&whole, 101, 91, 64, 40, workspace.arena);
        float apart = 0;
        for (size_t k = 0; k < 3 * image_area(&part); k++) {
            apart += fabsf(part.pixels[k] - whole.pixels[k]) / (float)(3 * image_area(&part));
        }
        cr_expect_lt(apart, 0.005f, "%s differs by %g", presets[i], apart);
    }
}

Test(shot, widths_follow_the_resolution_if_asked) {
    GuidedPicture ball = traced(FLAT_VIEW "Translate 0 0 3 Shape 'sphere' 'float radius' 0.75");
    Image stated = styled(&ball, INK "'float width' 1"),
          scaled = styled(&ball, INK "'float width' 4 Stylize 'shot' 'float height' 256");
    cr_expect_eq(largest_difference(&stated, &scaled), 0);
}

Test(shot, a_measure_can_be_set) {
    GuidedPicture scene = traced(BALL_ON_FLOOR);
    float light = measures_take(&scene, (Measures){0}, workspace.arena).light;
    Image image = styled(&scene, "Stylize 'shader' 'string program' 'tone'");
    Image set = styled(&scene, "Stylize 'shader' 'string program' 'tone' Stylize 'shot' 'float light' %.9g", 4 * light);
    expect_near(4 * color_at(&set, 56, 58), color_at(&image, 56, 58), 1e-4f, "the floor's tone");
}

// A large white ball comes in near the camera.
Test(shot, the_measures_hold_when_a_model_enters) {
    write_scene("Material 'diffuse' 'rgb reflectance' [0.9 0.9 0.9] Keyframe 0 Translate 0 30 0 Keyframe 1 Translate "
                "0.2 1.2 -3.5 Keyframe All "
                "Shape 'sphere' 'float radius' 0.7");
    expect_done(run_shoal("render s.pbrt --frames 0:1 --fps 1 --spp 2 --guides -o f%%d.exr"));
    Measures measures[2];
    for (int i = 0; i < 2; i++) {
        GuidedPicture frame;
        cr_assert(guided_read(workspace_path(i ? "f1.exr" : "f0.exr"), workspace.arena, &workspace.diag, &frame));
        measures[i] = measures_take(&frame, (Measures){0}, workspace.arena);
        frame.meter = NULL;
        float own = measures_take(&frame, (Measures){0}, workspace.arena).depth;
        cr_expect_eq(own < 0.7f * measures[i].depth, i, "the ball should change what the picture alone says");
    }
    cr_expect(measures[0].depth == measures[1].depth && measures[0].light == measures[1].light);
}
