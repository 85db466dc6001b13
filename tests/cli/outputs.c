#include "fixture.h"

#include "image/look.h"
#include "support/near.h"

#include <signal.h>
#include <stdio.h>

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
    Image linear = workspace_image("a.exr");
    Image wanted = look_apply(&look, &linear, workspace.arena);
    Image shown = workspace_image("a.png");
    cr_expect(look.exposure == 1 && picture_difference(&shown, &wanted) < 0.025f);

    const char *layers[] = {"direct", "indirect", "caustic", "inscatter"};
    Image sum = image_create(workspace.arena, 20, 10, 3);
    for (size_t i = 0; i < COUNT_OF(layers); i++) {
        Image layer;
        cr_assert(exr_get_image(part, layers[i], "RGB", workspace.arena, &layer));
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

Test(outputs, ctrl_c_writes_the_picture_so_far) {
    pid_t process = program_start("\"$SHOAL\" render drop.pbrt " NEVER_FINISHED " --write-every 0.01");
    await_file("drop.png");
    remove(workspace_path("drop.png"));
    kill(process, SIGINT);
    expect_failure(program_wait(process), 128 + SIGINT, "interrupted; wrote drop.png");
    Image picture = workspace_image("drop.png");
    cr_expect_gt(picture_mean(&picture)[0], 0.01f);
}

// A ball of light that crosses the picture in a second.
#define MOVING_SCENE                                                                                                   \
    "Camera \"orthographic\"\nFilm \"rgb\" \"integer xresolution\" 16 \"integer yresolution\" 8\n"                     \
    "PixelFilter \"box\"\nWorldBegin\nAreaLightSource \"diffuse\" \"rgb L\" [1 1 1]\n"                                 \
    "Translate -1 0 3\nActiveTransform EndTime\nTranslate 2 0 0\nActiveTransform All\n"                                \
    "Shape \"sphere\" \"float radius\" 0.8\n"

Test(outputs, frames_are_numbered_timed_and_skipped_when_finished) {
    workspace_write("move.pbrt", MOVING_SCENE);
    workspace_write("f001.png", "finished");
    workspace_write("b-01.exr", "finished");
    workspace_write("c_0001.exr", "finished");
    Run run = run_shoal("render move.pbrt --frames 0:2 --fps 2 -o f%%03d.png -o 'b-##.exr' -o c.exr");
    expect_done(run);
    cr_expect_not_null(strstr(run.err, "skipping frame 1"));
    cr_expect_str_eq((const char *)workspace_read("f001.png").data, "finished");
    Image first = workspace_image("b-00.exr");
    Image last = workspace_image("c_0002.exr");
    Vec3 disc = vec3_splat(PI * 0.8f * 0.8f / 4);
    expect_relative(picture_mean_in(&first, 0, 0, 0.5f, 1), disc, 0.03f, "the left half at first");
    expect_relative(picture_mean_in(&last, 0.5f, 0, 1, 1), disc, 0.03f, "the right half at last");
    cr_expect_eq(picture_mean_in(&last, 0, 0, 0.5f, 1)[0], 0);
}

Test(outputs, an_interrupted_frame_does_not_pass_for_finished) {
    pid_t process = program_start("\"$SHOAL\" render drop.pbrt --frames 7:8 -o f.exr --checkpoint c.sums "
                                  "--checkpoint-every 0.001 " NEVER_FINISHED);
    await_passes("c_0007.sums", 0);
    kill(process, SIGTERM);
    cr_expect_eq(program_wait(process).status, 128 + SIGTERM);
    cr_expect(workspace_has("f_0007.unfinished.exr") && !workspace_has("f_0007.exr") && !workspace_has("f_0008.exr"));

    Run run = run_shoal("render drop.pbrt --frames 7:7 -o f.exr --checkpoint c.sums --spp 1");
    expect_failure(run, 0, "resuming");
    cr_expect(workspace_has("f_0007.exr") && !workspace_has("f_0007.unfinished.exr") && !workspace_has("c_0007.sums"));
}
