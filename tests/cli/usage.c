#include "fixture.h"

TestSuite(usage, .init = fixture_open, .fini = workspace_close);

Test(usage, help_and_version_go_to_standard_output) {
    const char *const cases[][2] = {{"--version", "shoal " SHOAL_VERSION},
                                    {"--help", "merge"},
                                    {"render --help", "--spp N"},
                                    {"help info", "--json"},
                                    {"reference --type gaussian", "sigma"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Run run = run_shoal("%s", cases[i][0]);
        expect_done(run);
        cr_expect_not_null(strstr(run.out, cases[i][1]), "%s", run.out);
    }
}

Test(usage, a_slip_is_named_and_gives_status_2) {
    const char *const cases[][2] = {
        {"", "usage:"},
        {"rendre drop.pbrt", "did you mean 'render'"},
        {"drop.pbrt", "shoal render drop.pbrt"},
        {"render", "INPUT is missing"},
        {"render drop.pbrt other.pbrt", "other.pbrt"},
        {"render drop.pbrt --sppp 4", "did you mean '--spp'"},
        {"render drop.pbrt --spp", "needs a value"},
        {"render drop.pbrt -o --quiet", "needs a value"},
        {"render drop.pbrt --spp 0", "from 1"},
        {"render drop.pbrt --spp=-3", "from 1"},
        {"render drop.pbrt --spp 1.5", "whole number"},
        {"render drop.pbrt --time 1,5", "comma"},
        {"render drop.pbrt --time nan", "needs a number"},
        {"render drop.pbrt --resolution 640", "WxH"},
        {"render drop.pbrt --resolution 64x48x2", "WxH"},
        {"render drop.pbrt --crop 0.5,0,0.2,1", "less than"},
        {"render drop.pbrt --integrator phtoon", "did you mean 'photon'"},
        {"render drop.pbrt --quiet=yes", "takes no value"},
        {"render drop.pbrt --passes 4:4 -o a.exr", "less than B"},
        {"render drop.pbrt --passes 0:4 -o a.png", ".exr"},
        {"render drop.pbrt --passes 0:4 --noise 0.1 -o a.exr", "does not go with"},
        {"render drop.pbrt --frames 3:2", "at most B"},
        {"render drop.pbrt --checkpoint-every 5", "needs --checkpoint"},
        {"render drop.pbrt --display-server 14158", "HOST:PORT"},
        {"merge a.exr", "-o FILE"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        expect_failure(run_shoal("%s", cases[i][0]), 2, cases[i][1]);
    }
}

Test(usage, bad_input_gives_status_1_and_leaves_the_output) {
    workspace_write("word.pbrt", "WorldBegin\nMaterial \"difuse\"\n");
    workspace_write("loop.pbrt", "Include \"loop.pbrt\"\n");
    workspace_write("cut.pbrt", "WorldBegin\nShape \"plymesh\" \"string filename\" \"cut.ply\"\n");
    workspace_write("cut.ply", "ply\nformat binary_little_endian 1.0\nelement vertex 3\nproperty float x\n"
                               "property float y\nproperty float z\nelement face 1\n"
                               "property list uchar int vertex_indices\nend_header\nabcd");
    workspace_write("odd.pbrt", "WorldBegin\nShape \"sphere\" \"float radios\" 2\n");
    const char *const cases[][2] = {{"none.pbrt", "none.pbrt"},
                                    {"word.pbrt", "word.pbrt:2:"},
                                    {"loop.pbrt", "loop.pbrt"},
                                    {"cut.pbrt", "cut.ply"},
                                    {"odd.pbrt --strict", "radius"},
                                    {"drop.pbrt --resolution 60000x60000", "limit"},
                                    {"drop.pbrt --crop 0.501,0,0.502,1", "no pixel"}};
    workspace_write("out.png", "precious");
    Bytes before = workspace_read("out.png");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        expect_failure(run_shoal("render %s -o out.png", cases[i][0]), 1, cases[i][1]);
        expect_unchanged("out.png", before);
    }
}

Test(usage, an_output_that_cannot_be_written_is_reported_before_tracing) {
    workspace_write("notes.txt", "mine");
    const char *const cases[][2] = {{"-o a.png -o nowhere/a.png", "nowhere"},
                                    {"-o a.doc", ".exr"},
                                    {"-o a.png --stats nowhere/a.json", "nowhere"},
                                    {"-o a.png --stats ./drop.pbrt", "is the input"},
                                    {"-o a.exr --checkpoint a.exr", "the same file"},
                                    {"-o a.png --checkpoint nowhere/a", "nowhere"},
                                    {"-o a.png --checkpoint notes.txt", "not one of Shoal's checkpoints"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        expect_failure(run_shoal("render drop.pbrt " NEVER_FINISHED " %s", cases[i][0]), 1, cases[i][1]);
    }
}

Test(usage, info_describes_a_scene) {
    Run run = run_shoal("info drop.pbrt --json");
    expect_done(run);
    cr_expect_eq(json_number(run.out, "triangles"), 2);
    cr_expect_eq(json_number(run.out, "lights"), 1);
    cr_expect(strstr(run.out, "\"format\"") && strstr(run.out, "[[-9, 0, -9], [9, 2.3"), "%s", run.out);
    expect_failure(run_shoal("info drop.pbrt >/dev/full"), 1, "standard output");
}

Test(usage, the_reference_page_is_current) {
    Bytes page;
    cr_assert(file_read(SHOAL_SOURCE_DIR "/docs/reference.md", workspace.arena, &workspace.diag, NO_PLACE, &page));
    cr_expect(strcmp(run_shoal("reference").out, (const char *)page.data) == 0,
              "a table has changed: run `build/shoal reference > docs/reference.md`");
}
