// Files that release 0.1 wrote must always open. Never make them again: add a new version's beside them.
// Both show, in 16 x 16 pixels, a black ball against a sky of 0.25 0.5 1.
#include "fixture.h"

#include "support/near.h"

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

Test(stored_formats, a_saved_trace_of_version_1_is_styled_by_its_guides) {
    workspace_write("red.style",
                    "Stylize \"shader\" \"string program\" \"1 0 0 vec\" \"string except\" \"background\"");
    expect_done(run_shoal("stylize " SAMPLES "/version-1-trace.exr --style red.style -o styled.exr"));
    expect_corner_and_centre("styled.exr", vec3(0.25f, 0.5f, 1), vec3(1, 0, 0));
}
