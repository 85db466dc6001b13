#include "fixture.h"
#include "support/files.h"

#include <stdio.h>

TestSuite(saved, .init = workspace_open, .fini = workspace_close);

#define KEPT SHOAL_SOURCE_DIR "/tests/npr/version-1.exr"

static GuidedPicture read_trace(const char *path) {
    GuidedPicture guided;
    cr_assert(guided_read(path, workspace.arena, &workspace.diag, &guided), "%s", workspace.messages);
    return guided;
}

// No scene is left to trace in either case.
Test(saved, every_preset_gives_the_same_picture_from_memory_and_from_the_file) {
    GuidedPicture memory = traced(BALL_ON_FLOOR);
    ExrFile file = {0};
    exr_add_image(exr_new_part(&file, workspace.arena, "picture", SIDE, SIDE), workspace.arena, "", "RGB", EXR_FLOAT,
                  &memory.color);
    guided_store(&memory, &file, workspace.arena);
    workspace_write_exr("trace.exr", &file);
    GuidedPicture saved = read_trace(workspace_path("trace.exr"));
    for (const char *const *preset = style_presets(workspace.arena); *preset; preset++) {
        Image wanted = styled_as(&memory, *preset, NULL);
        Image got = styled_as(&saved, *preset, NULL);
        cr_expect_eq(largest_difference(&got, &wanted), 0, "%s", *preset);
    }
}

Test(saved, stylize_repeats_a_render_with_its_look_and_style_without_the_scene) {
    const char *scene = workspace_write("s.pbrt", with_double_quotes(BALL_ON_FLOOR));
    expect_done(run_shoal("render s.pbrt --spp 2 -o plain.exr"));
    expect_done(run_shoal("render s.pbrt --spp 2 --style cel --set lines.width=4 --guides -o trace.exr -o direct.png"));
    cr_assert_eq(remove(scene), 0);
    expect_done(run_shoal("stylize trace.exr -o again.png"));
    Image direct = workspace_image("direct.png");
    Image again = workspace_image("again.png");
    cr_expect_eq(largest_difference(&again, &direct), 0);

    Image photoreal = workspace_image("plain.exr");
    Image first_part = workspace_image("trace.exr");
    cr_expect_lt(largest_difference(&first_part, &photoreal), 1e-5f, "a viewer shows the photoreal picture");
}

// 32 x 32 pixels, exposed by one stop: a ball of radius 12 and albedo (0.5, 0.25, 0.125), whose material is "clay",
// under a sky of 0.25.
Test(saved, version_1_still_opens) {
    GuidedPicture kept = read_trace(KEPT);
    Image lines = styled(&kept, INK "'float width' 1");
    cr_expect_float_eq(picture_sum(&lines), 2 * PI * 12, 1);
    Image flat = styled(&kept, "Stylize 'flat' 'string materials' 'clay'");
    expect_near(color_at(&flat, 16, 16), vec3(0.5f, 0.25f, 0.125f), 1e-6f, "the albedo");
    expect_near(color_at(&flat, 0, 0), vec3_splat(0.5f), 1e-3f, "the exposed sky");
    Image relit = styled(&kept, "Stylize 'retexture' 'string albedo' 'white'");
    expect_near(color_at(&relit, 16, 16), vec3_splat(0.5f), 0.03f, "the light");
}

// The same ball. This version has the meter, the relief and the inner lines too.
Test(saved, version_2_still_opens) {
    GuidedPicture kept = read_trace(SHOAL_SOURCE_DIR "/tests/npr/version-2.exr");
    Image lines = styled(&kept, INK "'float width' 1");
    cr_expect_float_eq(picture_sum(&lines), 2 * PI * 12, 1);
    Image flat = styled(&kept, "Stylize 'flat' 'string materials' 'ball'");
    expect_near(color_at(&flat, 16, 16), vec3(0.5f, 0.25f, 0.125f), 1e-6f, "the albedo");
    cr_assert(kept.meter && kept.guides.relief);
    cr_expect_float_eq(measures_take(&kept, (Measures){0}, workspace.arena).light, 0.5f, 0.03f);
}

Test(saved, every_preset_restyles_version_1) {
    GuidedPicture kept = read_trace(KEPT);
    for (const char *const *preset = style_presets(workspace.arena); *preset; preset++) {
        Image image = styled_as(&kept, *preset, NULL);
        cr_expect_gt(largest_difference(&image, &kept.color), 0.05f, "%s", *preset);
    }
}

static ExrFile kept_file(void) {
    ExrFile file = read_whole_exr(KEPT);
    // The writer sets the standard attributes itself.
    for (size_t i = 0; i < file.parts.count; i++) {
        ExrPart *part = file.parts.items[i];
        size_t kept = 0;
        for (size_t k = 0; k < part->attributes.count; k++) {
            part->attributes.items[kept] = part->attributes.items[k];
            kept += strstr(part->attributes.items[k].name, "shoal:") != NULL;
        }
        part->attributes.count = kept;
    }
    return file;
}

static void expect_refused(const ExrFile *file, const char *words) {
    GuidedPicture guided;
    workspace_write_exr("changed.exr", file);
    cr_expect_not(guided_read(workspace_path("changed.exr"), workspace.arena, &workspace.diag, &guided));
    expect_message(words);
}

Test(saved, a_later_version_or_a_damaged_trace_is_refused) {
    ExrFile later = kept_file();
    exr_set_numbers(exr_find_part(&later, "guides"), workspace.arena, "shoal:guidesVersion", (double[]){3}, 1);
    expect_refused(&later, "version 3");

    ExrFile cut = kept_file();
    cut.parts.count = 2;
    expect_refused(&cut, "missing or incomplete");

    ExrFile wild = kept_file();
    ((uint32_t *)exr_uints(exr_find_part(&wild, "guides"), "material"))[7] = 99;
    expect_refused(&wild, "damaged");
}

Test(saved, a_photograph_takes_the_styles_that_need_no_guides) {
    Image photograph = plain(0.3f).color;
    workspace_write_image("photo.JPG", &photograph);
    expect_done(run_shoal("stylize photo.JPG --style watercolor -o wash.png"));
    Image wash = workspace_image("wash.png");
    cr_expect_gt(largest_difference(&wash, &photograph), 0.1f);
    expect_failure(run_shoal("stylize photo.JPG --style cel -o cel.png"), 1, "--guides");
    expect_failure(run_shoal("stylize photo.JPG --style kuwahara -o photo.JPG"), 1, "this is the input");
}

Test(saved, a_sheet_shows_each_style_over_its_label) {
    expect_done(run_shoal("compare " KEPT " --styles gooch,ink --columns 3 -o sheet.png"));
    Image sheet = workspace_image("sheet.png");
    GuidedPicture kept = read_trace(KEPT);
    const char *names[] = {"none", "gooch", "ink"};
    const int gutter = 6;
    cr_assert_eq(sheet.width, 3 * (32 + gutter) + gutter);
    for (int i = 0; i < 3; i++) {
        Image wanted = styled_as(&kept, names[i], NULL);
        int left = gutter + i * (32 + gutter);
        expect_near(color_at(&sheet, left + 16, gutter + 16), color_at(&wanted, 16, 16), 0.01f, names[i]);
        float label = picture_mean_in(&sheet, (float)left / sheet.width, (gutter + 33.0f) / sheet.height,
                                      (left + 32.0f) / sheet.width, 1)[0];
        cr_expect_gt(label, 0.025f, "%s has no label", names[i]);
    }
}

Test(saved, a_picture_of_another_format_is_read_though_it_is_named_exr) {
    Image image = image_create(workspace.arena, 3, 2, 3);
    image.pixels[0] = 1;
    cr_assert_eq(rename(workspace_write_image("picture.png", &image), workspace_path("picture.exr")), 0);
    GuidedPicture read = read_trace(workspace_path("picture.exr"));
    cr_expect_eq(read.color.width, 3);
    cr_expect_float_eq(read.color.pixels[0], 1, 1e-3f);
}
