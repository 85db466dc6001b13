// Volume files against what they hold. Each has 16 voxels a side, 0.125 apart from the origin on. The density is the
// voxel's number along x, and the temperature 3000.
#include "base/file.h"
#include "support/render.h"
#include "support/scene_text.h"

TestSuite(vdb, .init = workspace_open, .fini = workspace_close);

static const char *const files[] = {"vdb/good-ramp", "nanovdb/good-zip", "nanovdb/good-blosc"};

static const char *scene_with(const char *file, const char *params) {
    Bytes bytes;
    cr_assert(file_read(arena_format(workspace.arena, SHOAL_SOURCE_DIR "/tests/fuzz/corpus/%s", file), workspace.arena,
                        &workspace.diag, NO_PLACE, &bytes));
    return arena_format(
        workspace.arena,
        "LookAt 0.5 1 -9  0.5 1 0  0 1 0 Camera 'orthographic' 'float screenwindow' [-1e-3 1e-3 -1e-3 1e-3] "
        "Film 'rgb' 'integer xresolution' 32 'integer yresolution' 32 WorldBegin "
        "MakeNamedMedium 'm' 'string type' 'nanovdb' 'string filename' '%s' 'float sigma_s' 0 %s "
        "MediumInterface 'm' '' Material 'interface' Shape 'sphere' 'float radius' 5",
        workspace_write_bytes("volume", bytes.data, bytes.size), params);
}

static Vec3 seen(const char *text) {
    Trace trace =
        render_text_with(workspace.arena, "", (JobOptions){.path = workspace_write("a.pbrt", with_double_quotes(text))},
                         (TraceOptions){.samples = 64});
    return picture_mean(&trace.picture.color);
}

Test(vdb, light_is_dimmed_by_the_grids_optical_depth) {
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        const char *text =
            scene_with(files[i], "'float sigma_a' 0.1 'string temperaturename' '' LightSource 'infinite'");
        expect_relative(seen(text), vec3_splat(expf(-0.1f * 4 * 2)), 0.01f, files[i]);
    }
}

Test(vdb, what_is_thick_shines_at_its_colour_or_temperature) {
    expect_relative(seen(scene_with(files[0], "'float sigma_a' 100 'rgb Le' [1 2 3]")), vec3(1, 2, 3), 0.01f, "Le");
    Vec3 hot = seen(scene_with(files[1], "'float sigma_a' 0.001"));
    cr_expect(hot[0] > hot[1] && hot[1] > 2 * hot[2] && hot[2] > 0, "%g %g %g", hot[0], hot[1], hot[2]);
}

Test(vdb, a_wrong_name_lists_the_right_ones) {
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        expect_scene_refused(scene_with(files[i], "'string gridname' 'smoke'"), "'density' 'temperature'");
    }
}
