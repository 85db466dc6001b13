// Time reaches all that moves, and a frame does not depend on the frames before it.
#include "fixture.h"

#include "support/near.h"

#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

TestSuite(animation, .init = fixture_open, .fini = workspace_close);

// It sees x from -2 to 2, and y from -1 to 1.
#define FLAT_VIEW                                                                                                      \
    "Camera \"orthographic\"\nFilm \"rgb\" \"integer xresolution\" 16 \"integer yresolution\" 8\n"                     \
    "PixelFilter \"box\"\nWorldBegin\n"
#define GLOWING "AreaLightSource \"diffuse\" \"rgb L\" [1 1 1] \"bool twosided\" true\n"
#define LEFT_HALF                                                                                                      \
    "Shape \"trianglemesh\" \"point3 P\" [-2 -1 3  0 -1 3  0 1 3  -2 1 3] \"integer indices\" [0 1 2 0 2 3] "

// A ball of light that crosses the picture in a second.
#define MOVING_SCENE                                                                                                   \
    FLAT_VIEW GLOWING "Translate -1 0 3\nActiveTransform EndTime\nTranslate 2 0 0\nActiveTransform All\n"              \
                      "Shape \"sphere\" \"float radius\" 0.8\n"

Test(animation, frames_are_numbered_timed_and_skipped_when_finished) {
    workspace_write("move.pbrt", MOVING_SCENE);
    const char *render = "render move.pbrt --fps 2 -o f%03d.png -o 'b-##.exr' -o c.exr -o 'take#3-####.png'";
    expect_done(run_shoal("%s --frames 1:1", render));
    expect_failure(run_shoal("%s --frames 0:2", render), 0, "skipping frame 1");
    cr_expect(workspace_has("f001.png") && workspace_has("take#3-0002.png"));
    Image first = workspace_image("b-00.exr");
    Image last = workspace_image("c_0002.exr");
    Vec3 disc = vec3_splat(PI * 0.8f * 0.8f / 4);
    expect_relative(picture_mean_in(&first, 0, 0, 0.5f, 1), disc, 0.03f, "the left half at first");
    expect_relative(picture_mean_in(&last, 0.5f, 0, 1, 1), disc, 0.03f, "the right half at last");
    cr_expect_eq(picture_mean_in(&last, 0, 0, 0.5f, 1)[0], 0);
}

static ino_t inode_of(const char *name) {
    struct stat status;
    cr_assert_eq(stat(workspace_path(name), &status), 0);
    return status.st_ino;
}

Test(animation, a_further_output_leaves_the_finished_files_alone) {
    expect_done(run_shoal("render drop.pbrt --frames 0:1 -o f#.exr"));
    cr_assert_eq(link(workspace_path("f1.exr"), workspace_path("first")), 0);
    expect_done(run_shoal("render drop.pbrt --frames 0:1 -o f#.exr -o f#.png -o f#.svg"));
    cr_expect(inode_of("f1.exr") == inode_of("first") && workspace_has("f1.png") && workspace_has("f0.svg"));
    expect_failure(run_shoal("render drop.pbrt --frames 0:1 -o f#.svg -o f#.png"), 0, "skipping frame 1");
}

Test(animation, only_whole_frames_of_the_same_render_are_skipped) {
    workspace_write("f0.png", "");
    expect_done(run_shoal("render drop.pbrt --frames 0:0 -o f#.png"));
    cr_expect(workspace_mark("f0.png").is_finished);
    expect_done(run_shoal("render drop.pbrt --frames 5:5 -o f#.png"));
    Bytes kept = workspace_read("f5.png");
    workspace_write("other.pbrt", DROP_SCENE "Translate 2 0 0 Shape \"sphere\"");
    const char *const others[] = {"other.pbrt",        "drop.pbrt --resolution 12x8", "drop.pbrt --spp 4",
                                  "drop.pbrt --fps 3", "drop.pbrt --style cel",       "drop.pbrt --denoise"};
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        expect_failure(run_shoal("render %s --frames 1:9 -o f#.png", others[i]), 1, "--overwrite");
    }
    expect_unchanged("f5.png", kept);
    cr_expect_not(workspace_has("f1.png"));
    workspace_write_bytes("f5.png", kept.data, kept.size - 20);
    expect_failure(run_shoal("render drop.pbrt --frames 5:5 -o f#.png"), 1, "--overwrite");
    expect_failure(run_shoal("render drop.pbrt --frames 0:5 -o f#.png --overwrite"), 0, "skipping frame 0");
    cr_expect(workspace_mark("f5.png").is_finished);
}

Test(animation, no_frame_takes_another_files_name) {
    write_swatch("t_0002.png", vec3(1, 0, 0));
    Bytes texture = workspace_read("t_0002.png");
    workspace_write("t.pbrt", DROP_SCENE "Texture \"t\" \"float\" \"imagemap\" \"string filename\" \"t_0002.png\"");
    expect_failure(run_shoal("render t.pbrt --frames 0:3 -o t.png --overwrite"), 1, "would be lost");
    expect_done(run_shoal("render t.pbrt --frames 2:2"));
    expect_unchanged("t_0002.png", texture);
    cr_expect(workspace_has("t.render_0002.png"));
    workspace_write("drop_0001.png", "a photograph");
    expect_failure(run_shoal("render drop.pbrt --frames 0:3 --overwrite"), 1, "not Shoal's");
    const char *const clashes[] = {"-o a#.png -o a1#.png", "-o a#.png --stats a7.png",
                                   "-o a.exr --checkpoint a_####.exr"};
    for (size_t i = 0; i < COUNT_OF(clashes); i++) {
        expect_failure(run_shoal("render drop.pbrt --frames 0:20 %s", clashes[i]), 1, "same file");
    }
    cr_expect_null(workspace_match("a*"));
}

Test(animation, an_interrupted_frame_does_not_pass_for_finished) {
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

// Frame 0 lights the left half, frame 1 the middle, and frame 2 the right half.
static void expect_slide_to_the_right(const char *scene) {
    workspace_write("slide.pbrt", scene);
    expect_done(run_shoal("render slide.pbrt --frames 0:2 --fps 2 -o f#.exr"));
    for (int frame = 0; frame <= 2; frame++) {
        Image picture = workspace_image(arena_format(workspace.arena, "f%d.exr", frame));
        float left = 0.25f * (float)frame;
        expect_relative(picture_mean_in(&picture, left, 0, left + 0.5f, 1), vec3_splat(1), 0.01f, "the lit half");
        expect_relative(picture_mean(&picture), vec3_splat(0.5f), 0.01f, "the whole");
    }
}

Test(animation, time_drives_deform) {
    expect_slide_to_the_right(FLAT_VIEW GLOWING LEFT_HALF "\"string deform\" \"time 2 * 0 0 vec\"");
}

Test(animation, time_drives_a_keyed_transform) {
    expect_slide_to_the_right(FLAT_VIEW GLOWING "Keyframe 0 Keyframe 1 Translate 2 0 0 Keyframe All " LEFT_HALF);
}

Test(animation, time_drives_a_keyed_camera) {
    expect_slide_to_the_right(
        "Keyframe 0 LookAt 0 0 0  0 0 1  0 1 0 Keyframe 1 LookAt -2 0 0  -2 0 1  0 1 0\n" FLAT_VIEW GLOWING LEFT_HALF);
}

Test(animation, time_drives_a_material) {
    expect_slide_to_the_right(FLAT_VIEW
                              "Material \"shader\" \"string emission\" "
                              "\"position x time 2 * 1 sub sub abs 1 <\" Translate 2 0 0 Scale 2 1 1 " LEFT_HALF);
}

static Image numbered_frame(const char *name, int frame) {
    return workspace_image(arena_format(workspace.arena, "%s%d.exr", name, frame));
}

Test(animation, time_drives_the_caustics_and_a_frame_is_the_same_when_rendered_alone) {
    workspace_write("sea.pbrt",
                    "LookAt 0 -2 0  0 -3 0  0 0 1 " FLAT_VIEW "LightSource \"distant\" \"point3 from\" [0 1 0.1] "
                    "\"point3 to\" [0 0 0] \"rgb L\" [3 3 3]\n"
                    "Shape \"trianglemesh\" \"point3 P\" [-9 -3 -9  9 -3 -9  0 -3 9] \"string deform\" \"time 0.1 *\"\n"
                    "Material \"dielectric\" \"float eta\" 1.33 Shape \"ocean\"\n");
    const char *render = "render sea.pbrt --integrator path --max-depth 2 --spp 16 --fps 1";
    expect_done(run_shoal("%s --frames 0:1 -o both#.exr", render));
    expect_done(run_shoal("%s --frames 1:1 -o alone#.exr", render));
    expect_same_picture("alone1.exr", "both1.exr");
    Image first = numbered_frame("both", 0);
    Image second = numbered_frame("both", 1);
    cr_expect_gt(picture_difference(&first, &second), 0.5f);
}

Test(animation, a_turntable_comes_round_in_its_period) {
    workspace_write("wedge.obj", "v 0 0 0\nv 3 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n");
    expect_done(
        run_shoal("render wedge.obj --turntable 4 --frames 0:2 --fps 0.5 --resolution 16x16 --spp 4 -o f#.exr"));
    Image start = numbered_frame("f", 0);
    Image half = numbered_frame("f", 1);
    Image whole = numbered_frame("f", 2);
    cr_expect_gt(picture_difference(&half, &start), 0.2f);
    cr_expect_lt(picture_difference(&whole, &start), 1e-3f);
}

Test(animation, files_are_read_once_for_all_frames) {
    workspace_write("t.pfm", "Pf\n1 1\n-1.0\n111?");
    workspace_write("m.ply", "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\n"
                             "property float z\nelement face 1\nproperty list uchar int vertex_indices\nend_header\n"
                             "-9 -9 3\n9 -9 3\n0 9 3\n3 0 1 2\n");
    workspace_write("files.pbrt",
                    FLAT_VIEW "LightSource \"infinite\" Texture \"t\" \"spectrum\" \"imagemap\" "
                              "\"string filename\" \"t.pfm\" Material \"diffuse\" \"texture reflectance\" \"t\" "
                              "Shape \"plymesh\" \"string filename\" \"m.ply\"");
    pid_t process = program_start("\"$SHOAL\" render files.pbrt --frames 0:1000000 --spp 1 -o f#.exr");
    await_file("f0.exr");
    const char *inputs[] = {"t.pfm", "m.ply", "files.pbrt"};
    for (size_t i = 0; i < COUNT_OF(inputs); i++) {
        cr_assert_eq(remove(workspace_path(inputs[i])), 0);
    }
    int newest = 0;
    while (workspace_has(arena_format(workspace.arena, "f%d.exr", newest + 1))) {
        newest++;
    }
    const char *later = arena_format(workspace.arena, "f%d.exr", newest + 2);
    await_file(later);
    kill(process, SIGTERM);
    cr_expect_eq(program_wait(process).status, 128 + SIGTERM);
    expect_same_picture(later, "f0.exr");
}
