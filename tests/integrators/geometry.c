// Coarse, vast and distant geometry, as it shows in a picture.
#include "integrators/scenes.h"
#include "math/random.h"
#include "math/warp.h"

TestSuite(holding, .init = workspace_open, .fini = workspace_close);

// A unit ball of 8 by 5 faces, with smooth normals.
static const char *coarse_ball(void) {
    enum { AROUND = 8, DOWN = 5 };
    const char *points = "";
    const char *indices = "";
    for (int i = 0; i < AROUND * (DOWN + 1); i++) {
        int row = i / AROUND;
        double polar = M_PI * row / DOWN, turn = 2 * M_PI * (i % AROUND) / AROUND;
        points = TEXT("%s %.7f %.7f %.7f", points, sin(polar) * cos(turn), cos(polar), sin(polar) * sin(turn));
        int next = row * AROUND + (i + 1) % AROUND;
        indices = row < DOWN
                      ? TEXT("%s %d %d %d %d %d %d", indices, i, next, next + AROUND, i, next + AROUND, i + AROUND)
                      : indices;
    }
    return TEXT("Shape 'trianglemesh' 'point3 P' [%s] 'normal N' [%s] 'integer indices' [%s]", points, points, indices);
}

Test(holding, coarse_glass_vanishes_under_an_even_sky) {
    expect_pixels(256,
                  TEXT("LookAt 0 0 -5  0 0 0  0 1 0 Camera 'orthographic' WorldBegin LightSource 'infinite' Material "
                       "'dielectric' %s",
                       coarse_ball()),
                  0, 1, vec3_splat(1), 0.03f);
}

Test(holding, a_coarse_ball_is_shaded_by_its_smooth_normals_up_to_the_terminator) {
    enum { SIDE = 64 };
    Vec3 sun = vec3_normalize(vec3(0.9f, 0.2f, -0.3f));
    Trace trace = render_square(
        SIDE, 16,
        TEXT(
            "LookAt 0 0 -5  0 0 0  0 1 0 Camera 'orthographic' Integrator 'path' 'integer maxdepth' 1 WorldBegin\n"
            "LightSource 'distant' 'point3 from' [0.9 0.2 -0.3] 'point3 to' [0 0 0] 'rgb L' [3.14159 3.14159 3.14159]\n"
            "Material 'diffuse' 'rgb reflectance' [1 1 1] %s",
            coarse_ball()));
    for (int i = 0; i < SIDE * SIDE; i++) {
        float cosine = vec3_dot(vec3_load(image_pixel(&trace.picture.normal, i % SIDE, i / SIDE)), sun);
        cr_assert_geq(image_pixel(&trace.picture.color, i % SIDE, i / SIDE)[0], cosine - 0.03f, "pixel %d, %d",
                      i % SIDE, i / SIDE);
    }
}

Test(holding, no_ray_slips_through_a_shared_edge) {
    const Scene *scene = load_scene("WorldBegin Shape 'trianglemesh' 'point3 P' [-1.3 -1.1 0.2  1.7 -0.9 -0.1  1.1 1.3 "
                                    "0.3  -0.9 1.2 -0.2] 'integer indices' [0 1 2 0 2 3]");
    Rng rng = rng_seeded(1, 0);
    for (int i = 0; i < 100000; i++) {
        Vec4 u = rng_vec4(&rng);
        Vec3 origin = vec3_normalize(warp_sphere(u[0], u[1]) + vec3(0, 0, 3)) * 1000;
        Vec3 target = vec3_lerp(vec3(-1.3f, -1.1f, 0.2f), vec3(1.1f, 1.3f, 0.3f), 0.1f + 0.8f * u[2]);
        cr_assert(aggregate_occluded(&scene->aggregate, &(Ray){origin, vec3_normalize(target - origin), INFINITY}),
                  "ray %d", i);
    }
}

// A small ball and its shadows on `ground`, `scale` units across, with its origin at `at` along each axis.
static Image ball_on(const char *ground, double scale, double at) {
    return render_square(32, 64,
                         TEXT("LookAt %.17g %.17g %.17g  %.17g %.17g %.17g  0 1 0 Camera 'perspective' 'float fov' 30 "
                              "Integrator 'path'\n"
                              "WorldBegin LightSource 'point' 'point3 from' [%.17g %.17g %.17g] 'rgb I' [%g %g %g]\n"
                              "Translate %.17g %.17g %.17g Scale %g %g %g\n"
                              "AttributeBegin AreaLightSource 'diffuse' 'rgb L' [9 9 9] 'bool twosided' true Shape "
                              "'trianglemesh' 'point3 P' [2 3 0  3 3 0  2 3 1] AttributeEnd\n"
                              "AttributeBegin Translate 0 0.2 0 Shape 'sphere' 'float radius' 0.2 AttributeEnd %s",
                              at, at + 2 * scale, at - 2 * scale, at, at, at, at - 0.9 * scale, at + 1.1 * scale, at,
                              scale * scale, scale * scale, scale * scale, at, at, at, scale, scale, scale, ground))
        .picture.color;
}

Test(holding, the_picture_is_the_same_at_any_scale_and_place) {
    Image wanted = ball_on(level(0, 50), 1, 0);
    const double cases[][2] = {{1e-8, 0}, {1e9, 0}, {1e11, 0}, {1, 500000.123}, {1, -6.4e9}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Image got = ball_on(level(0, 50), cases[i][0], cases[i][1]);
        cr_expect_lt(picture_difference(&got, &wanted), 0.05f, "scale %g at %g", cases[i][0], cases[i][1]);
    }
}

Test(holding, a_vast_ground_keeps_small_shadows) {
    Image wanted = ball_on(level(0, 50), 1, 0);
    const char *grounds[] = {level(0, 1e7),
                             "Translate 0 -6371000 0 Rotate 40 1 2 3 Shape 'sphere' 'float radius' 6371000"};
    for (size_t i = 0; i < COUNT_OF(grounds); i++) {
        Image got = ball_on(grounds[i], 1, 0);
        cr_expect_lt(picture_difference(&got, &wanted), 0.15f, "%s", grounds[i]);
    }
}

Test(holding, map_coordinates_keep_their_digits_in_meshes_objects_and_programs) {
    static const char *const square = "Shape 'trianglemesh' 'integer indices' [0 1 2 0 2 3] 'point3 P'\n"
                                      "[5000000.1 0 -9  5000000.1 0 9  5000009 0 9  5000009 0 -9]";
    static const char *const camera =
        "LookAt 5000000.1 3 0  5000000.1 0 0  0 0 1 Camera 'orthographic' WorldBegin LightSource 'infinite'\n";
    static const char *const black = "Material 'diffuse' 'rgb reflectance' [0 0 0]";
    const char *texts[] = {TEXT("%s %s %s", camera, black, square),
                           TEXT("%s %s ObjectBegin 'a' %s ObjectEnd ObjectInstance 'a'", camera, black, square)};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        expect_pixels(4, texts[i], 0, 0.5f, vec3_splat(1), 0.01f);
        expect_pixels(4, texts[i], 0.5f, 1, vec3_splat(0), 0.01f);
    }
    expect_pixels(
        16,
        TEXT("%s Material 'diffuse' 'string reflectance' 'position x object_position x + 2e7 /' %s", camera, square),
        0.5f, 1, vec3_splat(0.5f), 0.1f);
}

Test(holding, a_scene_past_all_precision_is_refused) {
    expect_scene_refused(
        TEXT("LookAt 0 2 -2  0 0 0  0 1 0 Camera 'perspective' WorldBegin Rotate 20 1 0 1 %s", level(0, 1e7)),
        "vast triangles");
    expect_scene_refused(TEXT("Camera 'perspective' WorldBegin Rotate 90 1 0 0 %s", level(2e12, 3e12)), "another unit");
}

Test(holding, an_ellipsoid_gives_the_power_that_it_states) {
    // An oblate spheroid's area is 2 pi a^2 + pi c^2 / e ln((1 + e) / (1 - e)).
    double e = sqrt(1 - 0.3 * 0.3 / 4);
    double area = 8 * M_PI + M_PI * 0.09 / e * log((1 + e) / (1 - e));
    expect_pixels(
        1,
        "Translate 0 0 5 Camera 'perspective' 'float fov' 1 WorldBegin Rotate 30 1 1 0 Scale 2 0.3 2 Rotate 50 1 2 3\n"
        "Material 'diffuse' 'rgb reflectance' [0 0 0] AreaLightSource 'diffuse' 'float power' 100 Shape 'sphere'",
        0, 1, vec3_splat((float)(100 / (M_PI * area))), 2e-3f);
}
