// Processes that a real mpirun has launched.
#include "fixture.h"

#include <signal.h>
#include <stdio.h>

static void open_with_mpi(void) {
    fixture_open();
    if (!has_mpi()) {
        cr_skip_test("Shoal was built without MPI");
    }
}

TestSuite(ranks, .init = open_with_mpi, .fini = workspace_close);

static Run run_pair(const char *first, const char *second) {
    return program_wait(program_start(arena_format(
        workspace.arena, MPIRUN "-n 1 \"$SHOAL\" render %s : -x ASAN_OPTIONS=detect_leaks=0 -n 1 \"$SHOAL\" render %s",
        first, second)));
}

Test(ranks, a_signal_to_mpirun_saves_and_the_gaps_are_filled_later) {
    const char *render = "render drop.pbrt --integrator path --resolution 160x120";
    const int numbers[] = {SIGINT, SIGTERM};
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        uint32_t before = checkpoint_passes("c.sums");
        pid_t launcher = program_start(arena_format(
            workspace.arena, MPIRUN "-n 3 \"$SHOAL\" %s --checkpoint c.sums -o a.exr --time 600 --write-every 0.001",
            render));
        await_file("a.exr");
        kill(launcher, SIGUSR1);
        await_passes("c.sums", before);
        uint32_t saved = checkpoint_passes("c.sums");
        kill(launcher, numbers[i]);
        program_wait(launcher);
        cr_assert_gt(checkpoint_passes("c.sums"), saved);
        cr_expect_eq(workspace_mark("a.exr").samples, checkpoint_passes("c.sums"));
        remove(workspace_path("a.exr"));
    }
    uint32_t samples = checkpoint_passes("c.sums") + 8;
    expect_done(run_shoal("%s --spp %u --checkpoint c.sums -o resumed.exr", render, samples));
    expect_done(run_shoal("%s --spp %u -o plain.exr", render, samples));
    expect_same_picture("resumed.exr", "plain.exr");
}

Test(ranks, different_commands_render_apart) {
    expect_done(run_pair("drop.pbrt --passes 0:2 -o a.exr", "drop.pbrt --passes 2:3 -o b.exr"));
    expect_done(run_shoal("merge a.exr b.exr -o merged.exr"));
    expect_done(run_shoal("render drop.pbrt -o plain.exr"));
    expect_same_picture("merged.exr", "plain.exr");
    expect_done(run_pair("drop.pbrt --frames 0:1 -o f#.png", "drop.pbrt --frames 2:3 -o f#.png"));
    cr_expect(workspace_has("f0.png") && workspace_has("f3.png"));
}

Test(ranks, different_commands_may_not_write_one_file) {
    expect_failure(run_pair("drop.pbrt --seed 1 -o a.png", "drop.pbrt --seed 2 -o a.png"), 1, "both would write");
    expect_failure(run_pair("drop.pbrt --frames 0:5 -o f#.png", "drop.pbrt --frames 2:3 -o f#.png"), 1,
                   "both would write");
    cr_expect_null(workspace_match("*.png"));
}

Test(ranks, one_command_is_shared_whatever_the_threads_but_not_the_files) {
    workspace_write("copy/drop.pbrt", DROP_SCENE);
    expect_done(run_pair("drop.pbrt -o a.png --stats a.json --threads 1", "copy/drop.pbrt --stats a.json -o a.png -q"));
    cr_expect_eq(json_number((const char *)workspace_read("a.json").data, "samples"), 24 * 16 * 3);
    workspace_write("copy/drop.pbrt", DROP_SCENE "Shape \"disk\"");
    expect_failure(run_pair("drop.pbrt --frames 0:3", "copy/drop.pbrt --frames 0:3"), 1, "'drop.pbrt' has changed");
    cr_expect_null(workspace_match("drop_*"));
}

// What MPICH's launcher sets, and Open MPI does not read.
Test(ranks, another_mpis_launcher_is_refused_unless_asked_to_render_alone) {
    const char *launched =
        "env PMI_SIZE=2 PMI_RANK=0 OMPI_MCA_ess_singleton_isolated=1 OMPI_MCA_pml=ob1 OMPI_MCA_btl=self "
        "ASAN_OPTIONS=detect_leaks=0 \"$SHOAL\" render drop.pbrt -o a.png";
    expect_failure(program_wait(program_start(launched)), 1, "--no-mpi");
    cr_expect_not(workspace_has("a.png"));
    expect_done(program_wait(program_start(arena_format(workspace.arena, "%s --no-mpi", launched))));
    cr_expect_eq(workspace_mark("a.png").samples, 3);
}
