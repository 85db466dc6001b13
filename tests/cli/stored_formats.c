// Files that a release wrote must always open. Never make them again: add a new version's beside them.
// All show, in 16 x 16 pixels, a black ball against a sky of 0.25 0.5 1.
#include "fixture.h"

#include "support/files.h"
#include "support/near.h"

#include <stdio.h>

TestSuite(stored_formats, .init = fixture_open, .fini = workspace_close);

#define SAMPLES "'" SHOAL_SOURCE_DIR "/tests/cli'"

static void expect_corner_and_centre(const char *name, Vec3 corner, Vec3 centre) {
    Image picture = workspace_image(name);
    cr_assert(picture.width == 16 && picture.height == 16);
    expect_near(vec3_load(image_pixel(&picture, 0, 0)), corner, 1e-3f, "the sky");
    expect_near(vec3_load(image_pixel(&picture, 8, 8)), centre, 1e-3f, "the ball");
}

Test(stored_formats, a_partial_render_of_version_1_merges) {
    expect_failure(run_shoal("merge " SAMPLES "/version-1-part.exr -o merged.exr"), 0, "3 samples a pixel");
    expect_corner_and_centre("merged.exr", vec3(0.25f, 0.5f, 1), vec3_splat(0));
}

// These have layers and light groups.
Test(stored_formats, a_partial_render_and_a_checkpoint_of_version_2_merge) {
    static const char *const names[] = {"version-2-part.exr", "../render/version-2.sums"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        expect_failure(run_shoal("merge " SAMPLES "/%s -o merged.exr", names[i]), 0, "3 samples a pixel");
        expect_corner_and_centre("merged.exr", vec3(0.25f, 0.5f, 1), vec3_splat(0));
        expect_done(run_shoal("stylize merged.exr --light sky=2 -o brighter.exr"));
        expect_corner_and_centre("brighter.exr", vec3(0.5f, 1, 2), vec3_splat(0));
    }
}

Test(stored_formats, a_saved_trace_of_version_1_is_styled_by_its_guides) {
    workspace_write("red.style",
                    "Stylize \"shader\" \"string program\" \"1 0 0 vec\" \"string except\" \"background\"");
    expect_done(run_shoal("stylize " SAMPLES "/version-1-trace.exr --style red.style -o styled.exr"));
    expect_corner_and_centre("styled.exr", vec3(0.25f, 0.5f, 1), vec3(1, 0, 0));
}

Test(stored_formats, an_older_releases_checkpoint_merges_and_is_not_resumed) {
    Bytes kept;
    cr_assert(
        file_read(SHOAL_SOURCE_DIR "/tests/render/version-1.sums", workspace.arena, &workspace.diag, NO_PLACE, &kept));
    workspace_write_bytes("old.sums", kept.data, kept.size);
    expect_failure(run_shoal("render drop.pbrt --checkpoint old.sums -o a.png"), 1, "`shoal merge old.sums");
    expect_unchanged("old.sums", kept);
    expect_failure(run_shoal("merge old.sums -o a.exr"), 0, "3 samples a pixel");
    expect_done(run_shoal("render drop.pbrt --passes 5:6 -o new.exr"));
    expect_failure(run_shoal("merge old.sums new.exr -o a.exr"), 1, "version");
}

Test(stored_formats, a_saved_style_needs_neither_its_ramp_nor_the_scenes_words) {
    workspace_write_image("made/ramp.png", &(Image){3, 1, 3, (float[]){.1f, .1f, .1f, .5f, .5f, .5f, 1, 1, 1}});
    workspace_write("made/a.pbrt",
                    DROP_SCENE "ShaderWords \": half 0.5 * ; # a comment\n\" ShaderWords \": unused 1 ;\"\n"
                               "ShaderWords \": tint albedo half + ;\"\n"
                               "Stylize \"cel\" \"string ramp\" \"ramp.png\"\n"
                               "Stylize \"shader\" \"string program\" \"color 2 * half\"\n");
    expect_done(run_shoal("render made/a.pbrt --guides -o trace.exr -o direct.png"));
    expect_done(run_shoal("render made/a.pbrt --passes 0:3 -o part.exr"));
    cr_assert_eq(remove(workspace_path("made/ramp.png")), 0);
    expect_done(run_shoal("stylize trace.exr -o restyled.png"));
    expect_same_picture("restyled.png", "direct.png");
    expect_done(run_shoal("merge part.exr -o merged.png"));
    expect_same_picture("merged.png", "direct.png");
}
