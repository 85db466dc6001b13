#include "math/random.h"
#include "math/warp.h"
#include "support/near.h"
#include "support/render.h"
#include "support/workspace.h"

TestSuite(geometry, .init = workspace_open, .fini = workspace_close);

static const Aggregate *aggregate_of(const char *world) {
    const char *text = arena_format(
        workspace.arena, "Film \"rgb\" \"integer xresolution\" 1 \"integer yresolution\" 1 WorldBegin %s", world);
    return &render_text(workspace.arena, text, 1).scene->aggregate;
}

static Surface surface_along(const Aggregate *aggregate, Ray ray) {
    Hit hit;
    cr_assert(aggregate_intersect(aggregate, &ray, &hit));
    cr_assert(aggregate_occluded(aggregate, &ray));
    Surface surface;
    aggregate_surface_detail(aggregate, &hit, ray.direction, ray.time, &surface);
    return surface;
}

Test(geometry, an_instanced_ellipsoid_has_true_points_and_normals) {
    const Aggregate *aggregate =
        aggregate_of("ObjectBegin \"a\" Scale 2 1 1 Shape \"sphere\" ObjectEnd Translate 0 0 9 ObjectInstance \"a\"");
    Surface surface = surface_along(aggregate, (Ray){vec3(1, 0, 0), vec3(0, 0, 1), INFINITY, 0});
    expect_near(surface.position, vec3(1, 0, 9 - sqrtf(0.75f)), 1e-5f, "position");
    expect_near(surface.geom_normal, vec3_normalize(vec3(0.25f, 0, -sqrtf(0.75f))), 1e-5f, "normal");
}

Test(geometry, mirroring_and_reversing_follow_pbrt) {
    const char *triangle = "Shape \"trianglemesh\" \"integer indices\" [0 1 2] \"point3 P\" [-1 -1 1  1 -1 1  0 1 1]";
    const struct {
        const char *before, *after;
        float normal_z;
    } cases[] = {
        {"", "", 1},
        {"Scale -1 1 1", "", 1},
        {"ReverseOrientation", "", -1},
        {"Scale -1 1 1", "\"normal N\" [0 0 -1  0 0 -1  0 0 -1]", -1},
        {"ReverseOrientation", "\"normal N\" [0 0 -1  0 0 -1  0 0 -1]", 1},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *world = arena_format(workspace.arena, "%s %s %s", cases[i].before, triangle, cases[i].after);
        Surface surface = surface_along(aggregate_of(world), (Ray){vec3_splat(0), vec3(0, 0, 1), INFINITY, 0});
        expect_near(surface.geom_normal, vec3(0, 0, cases[i].normal_z), 1e-6f, world);
    }
}

Test(geometry, a_leaving_ray_never_hits_its_own_surface) {
    const char *quad = "Shape \"trianglemesh\" \"integer indices\" [0 1 2 0 2 3] \"point3 P\" [-900 0 -900  -900 0 900 "
                       " 900 0 900  900 0 -900]";
    const char *worlds[] = {
        arena_format(workspace.arena, "Rotate 20 1 2 3 %s", quad),
        arena_format(workspace.arena,
                     "ObjectBegin \"a\" %s ObjectEnd Translate 300 0 7 Rotate 2 1 2 3 ObjectInstance \"a\"", quad),
        "Translate 0 -1000 0 Shape \"sphere\" \"float radius\" 1000",
    };
    Rng rng = rng_seeded(1, 1);
    for (size_t i = 0; i < COUNT_OF(worlds); i++) {
        const Aggregate *aggregate = aggregate_of(worlds[i]);
        for (int j = 0; j < 20000; j++) {
            Vec4 u = rng_vec4(&rng);
            Surface surface = surface_along(
                aggregate, (Ray){vec3(0, 50, 0), vec3_normalize(vec3(u[0] - 0.5f, -1, u[1] - 0.5f)), INFINITY, 0});
            Ray leaving = surface_ray(
                &surface, vec3_facing(warp_sphere(u[2], u[3]), vec3_facing(surface.geom_normal, surface.view)));
            cr_assert(!aggregate_occluded(aggregate, &leaving), "%s", worlds[i]);
        }
    }
}

Test(geometry, the_ocean_is_closed_to_the_horizon) {
    const Aggregate *aggregate = aggregate_of("Shape \"ocean\" \"float slope\" 0.15 \"float swell\" 0.2");
    const HeightField *field = aggregate->field_geometry->field;
    Rng rng = rng_seeded(2, 2);
    for (int i = 0; i < 20000; i++) {
        Vec4 u = rng_vec4(&rng);
        Vec3 up = warp_direction(maxf(u[0] * u[0] * u[0], 1e-6f), u[1]);
        Ray ray = {vec3(100 * u[2], -3, 100 * u[3]), vec3(up[0], up[2], up[1]), INFINITY, 0};
        Hit hit;
        cr_assert(aggregate_intersect(aggregate, &ray, &hit));
        Vec3 point = ray_at(&ray, hit.distance);
        if (hit.distance < 200) {
            cr_assert_float_eq(point[1], height_field_height(field, point[0], point[2]), 2e-3f);
        }
    }
}

Test(geometry, a_moving_shape_is_where_the_time_says) {
    const Aggregate *aggregate =
        aggregate_of("ActiveTransform EndTime Translate 8 0 0 ActiveTransform All Translate 0 0 5 Shape \"sphere\"");
    Surface surface = surface_along(aggregate, (Ray){vec3(2.4f, 0, 0), vec3(0, 0, 1), INFINITY, 0.3f});
    expect_near(surface.position, vec3(2.4f, 0, 4), 1e-4f, "at 0.3 s");
    cr_expect(!aggregate_occluded(aggregate, &(Ray){vec3(2.4f, 0, 0), vec3(0, 0, 1), INFINITY, 0.9f}));
}

Test(geometry, alpha_stops_its_fraction_of_rays) {
    const Aggregate *aggregate = aggregate_of("Translate 0 0 5 Shape \"sphere\" \"float alpha\" 0.25");
    Rng rng = rng_seeded(3, 3);
    int stopped = 0;
    for (int i = 0; i < 40000; i++) {
        stopped += aggregate_occluded(aggregate, &(Ray){rng_vec4(&rng) * 0.1f, vec3(0, 0, 1), INFINITY, 0});
    }
    cr_expect_float_eq(stopped / 40000.0, 1 - 0.75 * 0.75, 0.01);
}
