// However a render is cut up, it is the same sum of passes.
#include "fixture.h"

#include "math/random.h"

#include <signal.h>
#include <unistd.h>

TestSuite(long_renders, .init = fixture_open, .fini = workspace_close);

// All on this machine, through shared memory.
#define MPIRUN                                                                                                         \
    "mpirun --allow-run-as-root --oversubscribe --bind-to none --mca pml ob1 --mca btl self,vader "                    \
    "--mca oob_tcp_if_include lo -x ASAN_OPTIONS=detect_leaks=0 "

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

static bool has_mpi(void) {
    return access(SHOAL_BUILD_DIR "/shoal_mpi.so", F_OK) == 0;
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

Test(long_renders, a_hundred_kills_leave_a_checkpoint_that_loads) {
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
                                    {"--share all", "--share is media, not all"},
                                    {"--passes 2:9", "start at 0"},
                                    {"--denoise", "layers"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        expect_failure(run_shoal("render drop.pbrt -o a.png --checkpoint c.sums %s", cases[i][0]), 1, cases[i][1]);
    }
    workspace_write("t.pfm", "Pf\n1 1\n-1.0\n112?");
    expect_failure(run_shoal("render drop.pbrt -o a.png --checkpoint c.sums"), 1, "textures");
    workspace_write("drop.pbrt", DROP_SCENE);
    expect_failure(run_shoal("render drop.pbrt -o a.png --checkpoint c.sums"), 1, "scene");
    expect_unchanged("c.sums", saved);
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
