// The densities that lights claim, against the samples that they give.
#include "lights/measure.h"
#include "math/chi_square.h"
#include "math/color.h"
#include "math/random.h"
#include "math/warp.h"

TestSuite(sampling, .init = workspace_open, .fini = workspace_close);

static const SampleContext ANY_SIDE = {.position = {0, 0, 0}};

static bool draw(const void *scene, Vec3 u, Vec3 *direction) {
    LightSample light = {0};
    const Scene *own = scene;
    bool found = lights_sample(own->lights, &ANY_SIDE, u, true, &light) && !light.is_delta;
    *direction = light.direction;
    return found && !aggregate_occluded(&own->aggregate, &(Ray){ANY_SIDE.position, light.direction, light.distance});
}

static float density(const void *scene, Vec3 direction) {
    return light_along(scene, ANY_SIDE.position, direction, &ANY_SIDE).pdf;
}

static ChiSquare expect_right_density(const char *world) {
    ChiSquare result = chi_square_sphere((SphereSampler){draw, density, lit_scene(world)}, 60000, 1);
    cr_expect_gt(result.p_value, CHI_SQUARE_LEAST_P, "%s", world);
    cr_expect_float_eq(result.claimed, result.produced, 0.01, "%s: %g claimed, %g produced", world, result.claimed,
                       result.produced);
    return result;
}

static Vec3 blotches(float u, float v) {
    return vec3(1, u, v) * (0.05f + square(square(sinf(9 * u) * sinf(7 * v))));
}

Test(sampling, every_registered_light) {
    write_picture("a.exr", 16, 16, blotches);
    for (const TypeInfo *const *type = light_registry.types; *type; type++) {
        const char *params = "";
        for (const ParamSpec *param = (*type)->params; param->name; param++) {
            params = strcmp(param->name, "filename") == 0 ? "'string filename' 'a.exr'" : params;
            params = strcmp(param->name, "angle") == 0 ? "'float angle' 70" : params;
        }
        ChiSquare result = expect_right_density(
            arena_format(workspace.arena, "Translate 0 0 -1 LightSource '%s' %s", (*type)->name, params));
        cr_expect(result.produced == 0 || result.produced > 0.999, "%s", (*type)->name);
    }
}

Test(sampling, skies) {
    write_picture("wide.exr", 24, 12, blotches);
    const char *const skies[] = {
        "LightSource 'infinite'",
        "Rotate 30 1 2 3 Scale 1 1.5 -1 LightSource 'infinite' 'string filename' 'wide.exr'",
        "LightSource 'infinite' 'string filename' 'wide.exr' 'point3 portal' [-1 -2 1  -1 1 1  3 1 1  3 -2 1]",
        "LightSource 'infinite' 'string program' 'view_dir x 1 +' LightSource 'distant' 'float angle' 90",
    };
    for (size_t i = 0; i < COUNT_OF(skies); i++) {
        cr_expect_float_eq(expect_right_density(skies[i]).claimed, 1, 0.01, "%s", skies[i]);
    }
}

Test(sampling, shapes) {
    const char *const shapes[] = {
        "Shape 'trianglemesh' 'point3 P' [-1 -1 0.3  0 2 1  3 0 -0.2]",
        "Translate 0 0 2 Shape 'sphere'",
        "Translate 0 0.2 0.4 Shape 'sphere'",
        "Translate 0 0 2 Scale 1 2 1 Shape 'sphere' LightSource 'infinite' LightSource 'point' 'point3 from' [1 0 0]",
        "Shape 'cylinder' 'float zmin' -0.5 'float zmax' 2",
    };
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        expect_right_density(
            arena_format(workspace.arena, "AreaLightSource 'diffuse' 'bool twosided' true %s", shapes[i]));
    }
}

Test(sampling, a_sheltered_receiver_gets_only_lights_that_have_a_place) {
    const Scene *scene =
        lit_scene("LightSource 'infinite' LightSource 'distant' LightSource 'point' 'point3 from' [0 0 1]");
    SampleContext sheltered = {.is_sheltered = true};
    LightSample light;
    cr_assert(lights_sample(scene->lights, &sheltered, vec3(0.5f, 0.5f, 0.01f), true, &light));
    cr_expect(light.distance < INFINITY && light.pdf == 1);
    cr_expect_eq(lights_at_infinity(scene->lights, 0, vec3(0, 0, 1), &sheltered, true).pdf, 0);
}
