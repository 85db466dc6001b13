// A real lens against the lensmaker's equation and the camera equation.
#include "camera/camera.h"
#include "math/random.h"
#include "math/warp.h"
#include "support/near.h"
#include "support/scene_text.h"
#include "views.h"

TestSuite(lens, .init = workspace_open, .fini = workspace_close);

// A focal length of 100 mm, behind a stop.
#define SINGLET "# radius thickness index diameter\r\n0 1 0 30\r\n100\t0.01 1.5 40\r\n\r\n-100 0 1 40"

static View view_through(const char *file, const char *params) {
    workspace_write("lens.dat", file);
    return view_of("realistic",
                   with_double_quotes(arena_format(workspace.arena, "'string lensfile' 'lens.dat' %s", params)),
                   "\"integer xresolution\" 200 \"integer yresolution\" 100 \"float diagonal\" 10");
}

Test(lens, has_the_lensmakers_focal_length_and_its_stops_brightness) {
    const char *const files[] = {SINGLET, "100\n" SINGLET};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        View view = view_through(files[i], "'float aperturediameter' 5 'float focusdistance' 1e6");
        cr_expect_float_eq(view_camera_gain(&view, true), PI / (4 * 20 * 20), 2e-5, "f/20");
        Ray ray = camera_ray(camera_create(&view, 0, workspace.arena), (Vec2){0}, (Vec2){0}, 0).ray;
        expect_near(ray.direction / ray.direction[2], vec3(-0.1f / sqrtf(5), 0.05f / sqrtf(5), 1), 3e-4f, "a corner");
    }
}

Test(lens, rays_meet_at_the_focus_distance) {
    View view = view_through(SINGLET, "'float aperturediameter' 5 'float focusdistance' 2");
    const Camera *camera = camera_create(&view, 0, workspace.arena);
    Rng rng = rng_seeded(1, 0);
    int passed = 0;
    for (int i = 0; i < 100; i++) {
        Vec2 disc = warp_disk(rng_float(&rng), rng_float(&rng));
        CameraRay shot = camera_ray(camera, (Vec2){100, 50}, disc, 0);
        if (shot.weight > 0) {
            passed++;
            expect_near(ray_at(&shot.ray, (2 - shot.ray.origin[2]) / shot.ray.direction[2]), vec3(0, 0, 2), 1e-4f,
                        "focus");
        }
    }
    cr_expect_gt(passed, 60);
}

Test(lens, a_row_that_is_cut_short_is_refused) {
    workspace_write("short.dat", "100 0 1.5");
    expect_scene_refused("Camera 'realistic' 'string lensfile' 'short.dat' WorldBegin", "four numbers");
}
