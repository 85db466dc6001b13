// Whatever ends a render, what it has traced is kept.
#include "fixture.h"

#include "support/near.h"

#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

TestSuite(signals, .init = fixture_open, .fini = workspace_close);

#define ENDLESS "\"$SHOAL\" render drop.pbrt --checkpoint c.sums --checkpoint-every 0.001 " NEVER_FINISHED

static pid_t start_tracing(const char *command) {
    uint32_t before = checkpoint_passes("c.sums");
    pid_t process = program_start(command);
    await_passes("c.sums", before);
    return process;
}

static Run stop(pid_t process, int number) {
    kill(process, number);
    return program_wait(process);
}

Test(signals, each_stopping_signal_writes_every_output) {
    const int numbers[] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        pid_t process = start_tracing("env --default-signal " ENDLESS " -o a.png -o a.exr --stats a.json");
        kill(process, numbers[i]); // as `timeout` does, it comes twice
        expect_failure(stop(process, numbers[i]), 128 + numbers[i], "interrupted; wrote a.png");
        uint32_t passes = checkpoint_passes("c.sums");
        cr_expect(workspace_mark("a.png").samples == passes && workspace_mark("a.exr").samples == passes);
        cr_expect_eq(json_number((const char *)workspace_read("a.json").data, "samples_per_pixel"), passes);
    }
    expect_done(run_shoal("render drop.pbrt --spp %u -o plain.exr", checkpoint_passes("c.sums")));
    expect_same_picture("a.exr", "plain.exr");
}

Test(signals, ctrl_c_also_ends_the_reader_of_the_messages) {
    pid_t group = start_tracing("setsid bash -c 'trap : INT; " ENDLESS " -o a.png -o b.exr 2>&1 | tee log; "
                                "exit ${PIPESTATUS[0]}'");
    kill(-group, SIGINT);
    cr_expect_eq(program_wait(group).status, 128 + SIGINT);
    uint32_t passes = checkpoint_passes("c.sums");
    cr_expect(workspace_mark("a.png").samples == passes && workspace_mark("b.exr").samples == passes);
}

Test(signals, under_nohup_a_hangup_is_ignored) {
    pid_t process = start_tracing("nohup " ENDLESS " -o a.png");
    kill(process, SIGHUP);
    await_passes("c.sums", checkpoint_passes("c.sums") + 20);
    cr_expect_eq(stop(process, SIGTERM).status, 128 + SIGTERM);
}

Test(signals, an_interrupted_rerun_goes_beside_the_finished_picture) {
    expect_done(run_shoal("render drop.pbrt"));
    Bytes finished = workspace_read("drop.png");
    pid_t process = start_tracing(ENDLESS " --write-every 0.001");
    await_file("drop.unfinished.png");
    expect_failure(stop(process, SIGINT), 128 + SIGINT, "wrote drop.unfinished.png");
    expect_unchanged("drop.png", finished);

    workspace_write("a.png", "another program's picture");
    workspace_write("a.unfinished.png", "and another");
    expect_failure(stop(start_tracing(ENDLESS " -o a.png"), SIGINT), 128 + SIGINT, "wrote a.unfinished-2.png");

    expect_done(run_shoal("render drop.pbrt --checkpoint c.sums"));
    cr_expect(workspace_mark("drop.png").is_finished && !workspace_has("drop.unfinished.png"));
}

Test(signals, sigusr1_saves_and_carries_on_to_the_same_picture) {
    pid_t process = program_start("\"$SHOAL\" render drop.pbrt --checkpoint c.sums -o a.exr " NEVER_FINISHED);
    while (!workspace_match(".shoal-00000000*")) { // the lock, which is taken after the handler is set
        usleep(1000);
    }
    for (int i = 0; i < 3; i++) {
        uint32_t before = checkpoint_passes("c.sums");
        remove(workspace_path("a.exr"));
        kill(process, SIGUSR1);
        await_passes("c.sums", before);
        await_file("a.exr");
    }
    cr_expect_eq(stop(process, SIGTERM).status, 128 + SIGTERM);
    expect_done(run_shoal("render drop.pbrt --spp %u -o plain.exr", checkpoint_passes("c.sums")));
    expect_same_picture("a.exr", "plain.exr");
}

Test(signals, the_first_pass_outlasts_any_time_limit_and_no_other_does) {
    for (uint32_t run = 1; run <= 2; run++) {
        expect_done(run_shoal("render drop.pbrt --time 0.000001 --checkpoint c.sums -o a.png"));
        cr_expect(workspace_mark("a.png").is_finished && checkpoint_passes("c.sums") == run);
    }
}

Test(signals, a_vanished_folder_costs_neither_the_render_nor_another_output) {
    cr_assert_eq(mkdir(workspace_path("gone"), ACCESSPERMS), 0);
    pid_t process = start_tracing(ENDLESS " -o gone/a.exr -o b.exr --stats b.json");
    cr_assert_eq(rmdir(workspace_path("gone")), 0);
    expect_failure(stop(process, SIGTERM), 1, "rescued to 'a.rescued.exr'");
    expect_same_picture("a.rescued.exr", "b.exr");
    cr_expect(workspace_has("b.json"));
}

Test(signals, without_a_working_folder_the_rescue_goes_to_the_temporary_one) {
    workspace_write("temporary/keep", "");
    cr_assert_eq(mkdir(workspace_path("gone"), ACCESSPERMS), 0);
    pid_t process = start_tracing("env -C gone TMPDIR=\"$PWD/temporary\" \"$SHOAL\" render ../drop.pbrt --checkpoint "
                                  "\"$PWD/c.sums\" --checkpoint-every 0.001 " NEVER_FINISHED);
    cr_assert_eq(rmdir(workspace_path("gone")), 0);
    expect_failure(stop(process, SIGTERM), 1, "rescued to");
    cr_expect_not_null(workspace_match("temporary/shoal-*/drop.rescued.png"));
}

Test(signals, what_could_not_be_written_is_refused_before_tracing) {
    expect_failure(run_shoal("render drop.pbrt --resolution 65501x1 -o a.png -o a.jpg " NEVER_FINISHED), 1, "65500");
    expect_done(run_shoal("render drop.pbrt --integrator path --resolution 65501x1 --spp 1 -o a.png"));
    expect_failure(run_shoal("stylize a.png --style none -o a.jpg -o b.png"), 1, "65500");
    cr_expect(workspace_has("b.png"));
}

#ifndef SHOAL_SANITIZED // whose shadow memory no limit on addresses has room for
Test(signals, memory_is_checked_before_tracing) {
    const char *render = "render drop.pbrt --threads 2 --resolution 1280x720 --denoise -o a.png " NEVER_FINISHED;
    expect_failure(
        program_wait(program_start(arena_format(workspace.arena, "prlimit --as=716800000 \"$SHOAL\" %s", render))), 1,
        "out of memory");
}

Test(signals, memory_that_runs_out_later_leaves_the_sums) {
    pid_t process =
        program_start("\"$SHOAL\" render drop.pbrt --integrator path --resolution 1024x1024 --denoise -o a.png "
                      "--write-every 0.001 " NEVER_FINISHED);
    await_file("a.png");
    cr_assert_eq(prlimit(process, RLIMIT_AS, &(struct rlimit){1 << 20, 1 << 20}, NULL), 0);
    expect_failure(stop(process, SIGTERM), 1, "rescued to 'a.png.rescued.sums'");
    expect_done(run_shoal("merge a.png.rescued.sums --no-denoise -o b.exr"));
    Image picture = workspace_image("b.exr");
    cr_expect_gt(picture_mean(&picture)[0], 0.01f);
}
#endif
