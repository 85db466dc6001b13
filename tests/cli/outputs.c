#include "fixture.h"
#include "support/files.h"

#include "image/look.h"
#include "support/near.h"

TestSuite(outputs, .init = fixture_open, .fini = workspace_close);

Test(outputs, the_look_is_applied_to_a_png_and_recorded_in_an_exr) {
    workspace_write("look.pbrt", DROP_SCENE_WITH("\"float exposure\" 1 \"string curve\" \"filmic\""));
    Run run = run_shoal("render look.pbrt -o a.exr -o a.png --resolution=30X20 --crop 6,4,26,14 --layers "
                        "--stats a.json --quiet");
    expect_done(run);
    cr_expect_str_empty(run.err);
    ExrFile file = workspace_exr("a.exr");
    const ExrPart *part = file.parts.items[0];
    cr_expect(part->x0 == 6 && part->y0 == 4 && part->width == 20 && part->height == 10 && file.full_width == 30);

    Look look = look_restore(part);
    Image linear = exr_layer(part, "");
    Image wanted = look_apply(&look, &linear, workspace.arena);
    Image shown = workspace_image("a.png");
    cr_expect(look.exposure == 1 && picture_difference(&shown, &wanted) < 0.025f);

    const char *layers[] = {"direct", "indirect", "caustic", "inscatter"};
    Image sum = image_create(workspace.arena, 20, 10, 3);
    for (size_t i = 0; i < COUNT_OF(layers); i++) {
        Image layer = exr_layer(part, layers[i]);
        cr_expect_gt(picture_mean(&layer)[0], 0, "%s", layers[i]);
        for (size_t value = 0; value < image_area(&sum) * 3; value++) {
            sum.pixels[value] += layer.pixels[value];
        }
    }
    cr_expect_leq(picture_difference(&sum, &linear), ROUNDING);
    cr_expect(exr_floats(part, "albedo.G") && exr_floats(part, "normal.Y") && exr_floats(part, "depth.Z"));

    const char *stats = (const char *)workspace_read("a.json").data;
    cr_expect_eq(json_number(stats, "samples"), 20 * 10 * 3);
    const char *positive[] = {"rays", "photons", "load_seconds", "render_seconds", "peak_bytes"};
    for (size_t i = 0; i < COUNT_OF(positive); i++) {
        cr_expect_gt(json_number(stats, positive[i]), 0, "%s", positive[i]);
    }
}

static ExrType type_and_value(const char *light, float *value) {
    workspace_write("sky.pbrt",
                    arena_format(workspace.arena,
                                 "Film \"rgb\" \"integer xresolution\" 2 \"integer yresolution\" 2 \"bool savefp16\" "
                                 "true WorldBegin LightSource \"infinite\" \"rgb L\" [%s 0 0]",
                                 light));
    expect_done(run_shoal("render sky.pbrt -o a.exr --layers"));
    const ExrPart *part = workspace_exr("a.exr").parts.items[0];
    *value = exr_floats(part, "direct.R")[0];
    cr_expect_eq(exr_floats(part, "R")[0], *value);
    return part->channels.items[0].type;
}

Test(outputs, half_is_used_only_where_it_can_hold_the_picture) {
    float value;
    cr_expect(type_and_value("60000", &value) == EXR_HALF && fabsf(value / 60000 - 1) < 1e-3f);
    cr_expect(type_and_value("3e6", &value) == EXR_FLOAT && fabsf(value / 3e6f - 1) < 1e-5f);
    cr_expect(type_and_value("1e-8", &value) == EXR_FLOAT && fabsf(value / 1e-8f - 1) < 1e-5f);
}
