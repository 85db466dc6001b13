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
