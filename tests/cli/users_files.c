// No run destroys a file.
#include "fixture.h"

#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

TestSuite(users_files, .init = fixture_open, .fini = workspace_close);

#define SMALL " --resolution 8x8 --spp 1"

static void write_crate(const char *texture) {
    workspace_write("crate.obj", "mtllib crate.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl x\nf 1/1 2/1 3/1\n");
    workspace_write("crate.mtl", "newmtl x\nmap_Kd crate.png\n");
    write_swatch(texture, vec3(1, 0, 0));
}

static bool is_link(const char *name) {
    struct stat status;
    return lstat(workspace_path(name), &status) == 0 && S_ISLNK(status.st_mode);
}

Test(users_files, a_models_texture_is_never_written) {
    write_crate("crate.png");
    Bytes texture = workspace_read("crate.png");
    expect_failure(run_shoal("render crate.obj" SMALL), 0, "wrote crate.render.png");
    expect_failure(run_shoal("render crate.obj" SMALL), 0, "wrote crate.render.png");
    workspace_link("crate.png", "soft.png");
    cr_assert_eq(link(workspace_path("crate.png"), workspace_path("hard.png")), 0);
    const char *const commands[] = {
        "render crate.obj -o ./crate.png",        "render crate.obj -o soft.png",
        "render crate.obj -o hard.png",           "render crate.obj --stats crate.mtl",
        "compare crate.obj -o crate.png",         "stylize crate.png --style ink -o soft.png",
        "render crate.obj --checkpoint crate.png"};
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        expect_failure(run_shoal("%s", commands[i]), 1, "would be lost");
    }
    expect_unchanged("crate.png", texture);
}

Test(users_files, the_picture_does_not_become_the_next_runs_texture) {
    write_crate("Crate.PNG");
    expect_done(run_shoal("render crate.obj" SMALL));
    cr_assert_eq(remove(workspace_path("Crate.PNG")), 0);
    expect_done(run_shoal("render crate.obj" SMALL));
    cr_expect_not(workspace_has("crate.png"));
}

Test(users_files, a_sky_or_a_ramp_is_spared_even_if_shoal_made_it) {
    expect_done(run_shoal("render drop.pbrt --resolution 8x8 --guides -o made.exr -o ramp.png"));
    Bytes sky = workspace_read("made.exr"), ramp = workspace_read("ramp.png");
    workspace_write(
        "sky.pbrt",
        DROP_SCENE_WITH(
            "\"string filename\" \"made.exr\"") "LightSource \"infinite\" \"string filename\" \"made.exr\"");
    expect_failure(run_shoal("render sky.pbrt"), 0, "wrote made.render.exr");
    expect_failure(run_shoal("shade 1 --scene sky.pbrt -o made.exr"), 1, "would be lost");
    const char *const commands[] = {"render drop.pbrt --style cel", "stylize made.exr --style cel", "compare made.exr"};
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        expect_failure(run_shoal("%s --set cel.ramp=ramp.png -o ramp.png", commands[i]), 1, "would be lost");
    }
    expect_unchanged("made.exr", sky);
    expect_unchanged("ramp.png", ramp);
}

Test(users_files, a_scenes_file_name_replaces_only_shoals_own_picture) {
    workspace_write("theirs.pbrt", DROP_SCENE_WITH("\"string filename\" \"photos/me.jpg\""));
    write_swatch("photos/me.jpg", vec3(0, 1, 0));
    Bytes photograph = workspace_read("photos/me.jpg");
    expect_failure(run_shoal("render theirs.pbrt"), 0, "wrote photos/me.render.jpg");
    expect_unchanged("photos/me.jpg", photograph);

    expect_done(run_shoal("render drop.pbrt"));
    expect_done(run_shoal("render drop.pbrt --spp 5"));
    cr_expect_eq(workspace_mark("drop.png").samples, 5);
    Bytes retouched = workspace_read("drop.png");
    ((uint8_t *)retouched.data)[retouched.size - 30] ^= 1;
    workspace_write_bytes("drop.png", retouched.data, retouched.size);
    expect_failure(run_shoal("render drop.pbrt"), 0, "wrote drop.render.png");
    expect_unchanged("drop.png", retouched);
}

Test(users_files, a_link_that_came_with_a_scene_leads_no_picture_away) {
    expect_done(run_shoal("render drop.pbrt -o precious.png"));
    Bytes precious = workspace_read("precious.png");
    workspace_write("theirs/a.pbrt", DROP_SCENE);
    workspace_link("../precious.png", "theirs/a.png");
    workspace_link("../planted.png", "theirs/a.render.png");
    expect_failure(program_wait(program_start("env -C theirs \"$SHOAL\" render a.pbrt --spp 1")), 0, "a.render-2.png");
    expect_unchanged("precious.png", precious);
    cr_expect_not(workspace_has("planted.png"));
}

Test(users_files, outputs_are_checked_against_each_other_before_tracing) {
    workspace_link("x.exr", "link.exr");
    workspace_link(".", "here");
    const char *const clashes[] = {"--stats x.exr -o x.exr", "--checkpoint ./x.exr -o x.exr", "-o x.exr -o link.exr",
                                   "-o a.png --stats here/x --checkpoint x"};
    for (size_t i = 0; i < COUNT_OF(clashes); i++) {
        expect_failure(run_shoal("render drop.pbrt " NEVER_FINISHED " %s", clashes[i]), 1, "same file");
    }
    cr_expect_null(workspace_match("x*"));
    expect_failure(run_shoal("render drop.pbrt --stats drop.png"), 0, "wrote drop.render.png");
}

Test(users_files, links_are_written_through_and_their_folder_is_synced) {
    workspace_write("store/old.png", "old");
    workspace_link("store/old.png", "a.png");
    workspace_link("store/new.sums", "c.sums");
    expect_done(
        program_wait(program_start("env ASAN_OPTIONS=detect_leaks=0 strace -f -y -e trace=fsync -o calls \"$SHOAL\" "
                                   "render drop.pbrt -o a.png --checkpoint c.sums")));
    cr_expect(is_link("a.png") && is_link("c.sums"));
    cr_expect(workspace_mark("store/old.png").samples == 3 && checkpoint_passes("store/new.sums") == 3);
    const char *calls = (const char *)workspace_read("calls").data;
    const char *file = strstr(calls, "/store/.shoal-");
    cr_expect(file && strstr(file, "/store>"), "%s", calls);
}
