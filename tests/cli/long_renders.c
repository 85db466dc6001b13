// However a render is cut up, it is the same sum of passes.
#include "fixture.h"

#include "math/random.h"

#include <signal.h>
#include <stdio.h>
#include <unistd.h>

TestSuite(long_renders, .init = fixture_open, .fini = workspace_close);

static pid_t start_saving(const char *options) {
    return program_start(arena_format(
        workspace.arena,
        "\"$SHOAL\" render drop.pbrt -o never.exr --checkpoint c.sums --checkpoint-every 0.001 " NEVER_FINISHED " %s",
        options));
}

static void kill_after_progress(const char *options) {
    uint32_t before = checkpoint_passes("c.sums");
    pid_t process = start_saving(options);
    await_passes("c.sums", before);
    kill(process, SIGKILL);
    cr_assert_eq(program_wait(process).status, 128 + SIGKILL);
}

static Run run_ranks(int ranks, const char *arguments) {
    return program_wait(program_start(arena_format(workspace.arena, MPIRUN "-n %d \"$SHOAL\" %s", ranks, arguments)));
}

static void expect_every_way_to_agree(const char *options) {
    kill_after_progress(options);
    kill_after_progress(options);
    uint32_t samples = checkpoint_passes("c.sums") + 9;
    const char *render = arena_format(workspace.arena, "render drop.pbrt %s --spp %u", options, samples);
    expect_done(run_shoal("%s -o plain.exr --threads 2", render));

    expect_done(run_shoal("%s -o resumed.exr --checkpoint c.sums", render));
    expect_same_picture("resumed.exr", "plain.exr");

    expect_done(run_shoal("%s -o one.exr --threads 1", render));
    expect_same_picture("one.exr", "plain.exr");

    expect_done(run_shoal("%s -o a.exr --passes 0:5", render));
    expect_done(run_shoal("%s -o b.exr --passes 5:%u", render, samples));
    expect_done(run_shoal("merge b.exr a.exr -o merged.exr"));
    expect_same_picture("merged.exr", "plain.exr");

    if (has_mpi()) {
        expect_done(run_ranks(3, arena_format(workspace.arena, "%s -o ranks.exr --stats ranks.json", render)));
        expect_same_picture("ranks.exr", "plain.exr");
        cr_expect_eq(json_number((const char *)workspace_read("ranks.json").data, "samples"), 24.0 * 16 * samples);
    }
}

Test(long_renders, every_way_gives_the_same_picture_with_photons) {
    expect_every_way_to_agree("--seed 7 --integrator photon");
}

Test(long_renders, every_way_gives_the_same_picture_without) {
    expect_every_way_to_agree("--seed 7 --integrator path");
}

Test(long_renders, every_way_gives_the_same_picture_when_pixels_share_samples) {
    workspace_write("drop.pbrt", DROP_SCENE_WITH("PixelFilter \"gaussian\" \"bool splat\" true"));
    expect_every_way_to_agree("--seed 7");
}

Test(long_renders, a_hundred_kills_leave_a_checkpoint_that_loads_and_the_next_run_tidies_up) {
    const int longest_microseconds = 4000; // several saves
    Rng rng = rng_seeded(1, 0);
    for (int i = 0; i < 100; i++) {
        uint32_t before = checkpoint_passes("c.sums");
        pid_t process = start_saving("--integrator path --threads 1");
        await_passes("c.sums", before);
        usleep(rng_bits(&rng) % longest_microseconds);
        kill(process, SIGKILL);
        cr_assert_eq(program_wait(process).status, 128 + SIGKILL);
        cr_assert_gt(checkpoint_passes("c.sums"), before);
    }
    cr_expect_not_null(workspace_match(".shoal-*"));
    expect_done(run_shoal("render drop.pbrt -o other.png"));
    cr_expect_null(workspace_match(".shoal-*"));
}

Test(long_renders, a_checkpoint_of_another_render_is_refused_and_kept) {
    const char *textured = DROP_SCENE "Texture \"t\" \"float\" \"imagemap\" \"string filename\" \"t.pfm\"\n";
    workspace_write("drop.pbrt", textured);
    workspace_write("t.pfm", "Pf\n1 1\n-1.0\n111?");
    expect_done(run_shoal("render drop.pbrt -o a.png --checkpoint c.sums"));
    Bytes saved = workspace_read("c.sums");
    const char *const cases[][2] = {{"--seed 3", "--seed is 0, not 3"},
                                    {"--resolution 12x8", "--resolution is 24x16, not 12x8"},
                                    {"--max-depth 1", "--max-depth"},
                                    {"--integrator path", "--integrator is photon, not path"},
                                    {"--crop 0,0,0.5,1", "--crop"},
                                    {"--noise 0.1", "--noise"},
                                    {"--share all", "--share is none, not all"},
                                    {"--passes 2:9", "start at 0"},
                                    {"--denoise", "layers"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        expect_failure(run_shoal("render drop.pbrt -o a.png --checkpoint c.sums %s", cases[i][0]), 1, cases[i][1]);
    }
    workspace_write("t.pfm", "Pf\n1 1\n-1.0\n112?");
    expect_failure(run_shoal("render drop.pbrt -o a.png --checkpoint c.sums"), 1, "the file 't.pfm' has changed");
    workspace_write("drop.pbrt", DROP_SCENE);
    expect_failure(run_shoal("render drop.pbrt -o a.png --checkpoint c.sums"), 1, "the file 'drop.pbrt' has changed");
    expect_unchanged("c.sums", saved);
}

Test(long_renders, a_second_render_is_refused_the_checkpoint) {
    pid_t first = start_saving("");
    await_passes("c.sums", 0);
    workspace_link("c.sums", "link.sums");
    expect_failure(run_shoal("render drop.pbrt -o b.png --checkpoint link.sums"), 1, "another render");
    cr_expect_not(workspace_has("b.png"));
    kill(first, SIGTERM);
    cr_expect_eq(program_wait(first).status, 128 + SIGTERM);
    expect_failure(run_shoal("render drop.pbrt -o b.png --checkpoint link.sums"), 0, "resuming");
}

Test(long_renders, a_models_side_files_are_part_of_the_render_but_its_place_is_not) {
    workspace_write("m/a.obj", "mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl x\nf 1/1 2/1 3/1\n");
    const char *material = "newmtl x\nKd 1 1 1\nmap_Kd one.png\nmap_Ks two.png\n";
    workspace_write("m/a.mtl", material);
    write_swatch("m/one.png", vec3(1, 0, 0));
    write_swatch("m/two.png", vec3(0, 1, 0));
    const char *options = "--resolution 8x8 --spp 1 -o a.png --checkpoint c.sums";
    expect_done(run_shoal("render m/a.obj %s", options));
    Bytes saved = workspace_read("c.sums");
    workspace_write("m/a.mtl", "newmtl x\nKd 1 0 1\nmap_Kd one.png\nmap_Ks two.png\n");
    expect_failure(run_shoal("render m/a.obj %s", options), 1, "'a.mtl' has changed");
    workspace_write("m/a.mtl", material);
    write_swatch("m/one.png", vec3(0, 1, 0));
    write_swatch("m/two.png", vec3(1, 0, 0));
    expect_failure(run_shoal("render m/a.obj %s", options), 1, "'one.png' has changed");
    expect_unchanged("c.sums", saved);
    expect_done(run_shoal("render m/a.obj %s", "--resolution 8x8 --spp 1 -o a.png --checkpoint d.sums"));
    cr_assert(rename(workspace_path("m/a.obj"), workspace_path("m/b.obj")) == 0 &&
              rename(workspace_path("m"), workspace_path("moved")) == 0);
    expect_failure(run_shoal("render \"$PWD/moved/b.obj\" --resolution 8x8 --spp 2 -o a.png --checkpoint d.sums"), 0,
                   "resuming");
}

Test(long_renders, a_gap_in_a_checkpoint_is_filled) {
    expect_done(run_shoal("render drop.pbrt --passes 2:4 --checkpoint c.sums -o part.exr"));
    expect_failure(run_shoal("render drop.pbrt --passes 0:2 --checkpoint c.sums -o other.exr"), 1, "start at 2");
    expect_done(run_shoal("render drop.pbrt --spp 6 --checkpoint c.sums -o filled.exr"));
    expect_done(run_shoal("render drop.pbrt --spp 6 -o plain.exr"));
    expect_same_picture("filled.exr", "plain.exr");
}

// A limit on the size of files stands in for a full disk: the picture fits under it, and the checkpoint does not.
Test(long_renders, a_full_disk_keeps_the_previous_checkpoint_and_the_picture) {
    kill_after_progress("");
    Bytes saved = workspace_read("c.sums");
    Run run = program_wait(program_start(arena_format(
        workspace.arena,
        "prlimit --fsize=%zu \"$SHOAL\" render drop.pbrt -o a.png --checkpoint c.sums --checkpoint-every 1e-6 --spp %u",
        saved.size / 2, checkpoint_passes("c.sums") + 3)));
    expect_failure(run, 1, "warning: cannot write 'c.sums'");
    expect_unchanged("c.sums", saved);
    cr_expect(workspace_has("a.png"));
}

Test(long_renders, merge_keeps_layers_and_guides_and_refuses_strangers) {
    expect_done(run_shoal("render drop.pbrt --layers --guides --passes 0:2 -o a.exr"));
    expect_done(run_shoal("render drop.pbrt --layers --guides --passes 2:3 -o b.exr --checkpoint b.sums"));
    expect_done(run_shoal("render drop.pbrt --layers --guides -o plain.exr"));
    expect_done(run_shoal("merge b.sums a.exr -o merged.exr"));
    ExrFile plain = workspace_exr("plain.exr");
    ExrFile merged = workspace_exr("merged.exr");
    cr_assert(plain.parts.count > 1 && merged.parts.count == plain.parts.count);
    for (size_t i = 0; i < plain.parts.count; i++) {
        const ExrPart *part = plain.parts.items[i];
        cr_assert_eq(merged.parts.items[i]->channels.count, part->channels.count);
        for (size_t c = 0; c < part->channels.count; c++) {
            const ExrChannel *channel = &part->channels.items[c];
            Image wanted = {part->width, part->height, 1, channel->values};
            Image got = {part->width, part->height, 1, merged.parts.items[i]->channels.items[c].values};
            cr_expect(channel->type == EXR_UINT ? memcmp(got.pixels, wanted.pixels, image_area(&got) * 4) == 0
                                                : picture_difference(&got, &wanted) <= ROUNDING,
                      "%s of %s", channel->name, part->name);
        }
    }
    kill_after_progress("--seed 5");
    expect_failure(run_shoal("merge b.sums b.sums -o bad.exr"), 1, "both hold passes 2:3");
    expect_failure(run_shoal("merge b.sums c.sums -o bad.exr"), 1, "--seed is 5, not 0");
    expect_failure(run_shoal("merge plain.exr -o bad.exr"), 1, "not a partial render");
    cr_expect_not(workspace_has("bad.exr"));
}

Test(long_renders, the_style_and_the_denoiser_wait_for_the_merge) {
    const char *render = "render drop.pbrt --style cel --denoise";
    expect_done(run_shoal("%s -o plain.exr", render));
    expect_done(run_shoal("%s --passes 0:1 -o a.exr", render));
    expect_done(run_shoal("%s --passes 1:3 -o b.exr", render));
    expect_done(run_shoal("merge a.exr --partial -o again.exr"));
    expect_done(run_shoal("merge again.exr b.exr -o merged.exr"));
    expect_same_picture("merged.exr", "plain.exr");
}

Test(long_renders, ranks_resume_a_checkpoint_adapt_and_share_frames) {
    if (!has_mpi()) {
        cr_skip_test("Shoal was built without MPI");
    }
    const char *render = "render drop.pbrt --integrator path --noise 0.03";
    expect_done(run_shoal("%s --spp 50 -o plain.exr", render));
    expect_done(run_shoal("%s --spp 18 -o early.exr --checkpoint c.sums", render));
    expect_done(run_ranks(2, arena_format(workspace.arena, "%s --spp 50 -o ranks.exr --checkpoint c.sums", render)));
    expect_same_picture("ranks.exr", "plain.exr");
    cr_expect_eq(checkpoint_passes("c.sums"), 50);

    expect_done(run_ranks(2, arena_format(workspace.arena, "%s --spp 50 -o f.exr --frames 0:3", render)));
    for (int frame = 0; frame <= 3; frame++) {
        expect_same_picture(arena_format(workspace.arena, "f_%04d.exr", frame), "plain.exr");
    }
}
