#include "camera/camera.h"
#include "math/random.h"
#include "support/near.h"
#include "views.h"

TestSuite(camera, .init = workspace_open, .fini = workspace_close);

#define WIDE "\"integer xresolution\" 200 \"integer yresolution\" 100"
#define TALL "\"integer xresolution\" 100 \"integer yresolution\" 200"

static Ray ray_through(const View *view, float x, float y) {
    return camera_ray(camera_create(view, 0, workspace.arena), (Vec2){x, y}, (Vec2){0}, 0).ray;
}

static void expect_direction(const View *view, float x, float y, Vec3 wanted) {
    expect_near(ray_through(view, x, y).direction, vec3_normalize(wanted), 1e-5f, "a ray's direction");
}

Test(camera, the_angle_spans_the_shorter_side) {
    View wide = view_of("perspective", "\"float fov\" 90", WIDE);
    expect_direction(&wide, 0, 0, vec3(-2, 1, 1));
    View tall = view_of("perspective", "\"float halffov\" 45", TALL);
    expect_direction(&tall, 100, 200, vec3(1, -2, 1));
}

Test(camera, a_screen_window_takes_its_place) {
    View view = view_of("perspective", "\"float screenwindow\" [0 1 -0.5 0.25]", WIDE);
    expect_direction(&view, 0, 0, vec3(0, 0.25f, 1));
    expect_direction(&view, 200, 100, vec3(1, -0.5f, 1));
    View flat = view_of("orthographic", "\"float screenwindow\" [-4 4 -2 2]", WIDE);
    expect_near(ray_through(&flat, 150, 25).origin, vec3(2, 1, 0), 1e-5f, "an orthographic origin");
    cr_expect_not(view_set_camera(&view, &workspace.load, "perspective", parsed("\"float screenwindow\" [1 1 0 1]"),
                                  view.camera_to_world));
    expect_message("needs an area");
}

Test(camera, rays_from_all_over_the_lens_meet_in_focus) {
    const char *types[] = {"perspective", "orthographic"};
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        View view = view_of(types[i], "\"float lensradius\" 0.5 \"float focaldistance\" 3", WIDE);
        Ray central = ray_through(&view, 30, 70);
        Ray rim = camera_ray(camera_create(&view, 0, workspace.arena), (Vec2){30, 70}, (Vec2){0.6f, -0.8f}, 0).ray;
        expect_near(rim.origin - central.origin, vec3(0.3f, -0.4f, 0), 1e-6f, "the lens point");
        expect_near(ray_at(&rim, 3 / rim.direction[2]), ray_at(&central, 3 / central.direction[2]), 1e-5f, types[i]);
    }
}

Test(camera, spherical_maps_have_their_pole_upward) {
    View even = view_of("spherical", "", WIDE);
    expect_direction(&even, 100, 50, vec3(0, 1, 0));
    expect_direction(&even, 0, 0, vec3(0, -1, 0));
    expect_direction(&even, 200, 50, vec3(1, 0, 0));
    View latitudes = view_of("spherical", "\"string mapping\" \"equirectangular\"", WIDE);
    expect_direction(&latitudes, 17, 0, vec3(0, 1, 0));
    expect_direction(&latitudes, 50, 50, vec3(0, 0, 1));
}

Test(camera, projecting_undoes_every_type) {
    workspace_write("lens.dat", "50 2 1.5 20\n-50 1 1 20\n");
    Rng rng = rng_seeded(1, 0);
    for (const TypeInfo *const *type = camera_registry.types; *type; type++) {
        bool is_realistic = strcmp((*type)->name, "realistic") == 0;
        View view = view_of((*type)->name, is_realistic ? "\"string lensfile\" \"lens.dat\"" : "", WIDE);
        Transform mirror = transform_scale(vec3(-1, 1, 1));
        cr_assert(transform_look_at(vec3(1, 2, 3), vec3(0, 1, -1), vec3(0, 1, 0), &view.camera_to_world.still));
        view.camera_to_world.still = transform_compose(&view.camera_to_world.still, &mirror);
        const Camera *camera = camera_create(&view, 0, workspace.arena);
        for (int i = 0; i < 200; i++) {
            Vec2 raster = {1 + 198 * rng_float(&rng), 1 + 98 * rng_float(&rng)};
            Ray ray = camera_ray(camera, raster, (Vec2){0}, 0).ray;
            Vec2 back;
            cr_assert(camera_project(camera, ray_at(&ray, 5), &back));
            expect_near(vec3(back.x, back.y, 0), vec3(raster.x, raster.y, 0), 0.01f, (*type)->name);
        }
    }
}

Test(camera, moves_while_the_shutter_is_open) {
    View view = view_of("perspective", "\"float shutteropen\" 0.5 \"float shutterclose\" 1", WIDE);
    const MotionKey keys[] = {{transform_identity(), 0}, {transform_translate(vec3(8, 0, 0)), 4}};
    view.camera_to_world = (Motion){.keys = keys, .key_count = 2};
    Ray ray = camera_ray(camera_create(&view, 2, workspace.arena), (Vec2){0}, (Vec2){0}, 0.3f).ray;
    cr_expect_float_eq(ray.time, 2.65f, 1e-6);
    expect_near(ray.origin, vec3(5.3f, 0, 0), 1e-5f, "the camera's place");
}

// The weighted mean of x², and of the weights.
static Vec2 filter_moments(const char *type, const char *text) {
    const int count = 1 << 14;
    View view = view_default(&workspace.load);
    cr_assert(view_set_filter(&view, &workspace.load, type, parsed(text)));
    const Camera *camera = camera_create(&view, 0, workspace.arena);
    double second = 0;
    double weight = 0;
    for (int i = 0; i < count; i++) {
        float u = ((float)i + 0.5f) / (float)count;
        FilterSample sample = camera_sample_filter(camera, u, 0.5f);
        second += sample.weight * square(sample.offset.x);
        weight += sample.weight;
    }
    // The central cell's weight in y is the root of that of the very centre.
    double y_weight = sqrtf(camera_sample_filter(camera, 0.5f, 0.5f).weight);
    return (Vec2){(float)(second / weight), (float)(weight / count / y_weight)};
}

Test(camera, filters_have_their_known_spread) {
    for (const TypeInfo *const *type = filter_registry.types; *type; type++) {
        cr_expect_float_eq(filter_moments((*type)->name, "").y, 1, 1e-4, "%s", (*type)->name);
    }
    cr_expect_float_eq(filter_moments("box", "").x, 1.0 / 12, 1e-4);
    cr_expect_float_eq(filter_moments("triangle", "").x, 4.0 / 6, 1e-3);
    cr_expect_float_eq(filter_moments("triangle", "\"float xwidth\" 1").x, 1.0 / 6, 1e-3);
    cr_expect_float_eq(filter_moments("gaussian", "\"float xradius\" 2.5").x, 0.25, 4e-3);
    cr_expect_float_eq(filter_moments("gaussian", "\"float xwidth\" 2 \"float alpha\" 8").x, 1.0 / 16, 4e-3);
    cr_expect_float_eq(filter_moments("mitchell", "").x, 1.0 / 9, 5e-3); // B / 3
}
