// Each kind of light against its closed form.
#include "lights/measure.h"
#include "math/warp.h"

TestSuite(irradiance, .init = workspace_open, .fini = workspace_close);

enum { SAMPLES = 1 << 14 };
static const Vec3 ORIGIN = {0, 0, 0}, UP = {0, 0, 1};

// A square of side 2 at z = 0 that faces down.
#define SQUARE                                                                                                         \
    "Shape 'trianglemesh' 'point3 P' [-1 -1 0  -1 1 0  1 1 0  1 -1 0] 'integer indices' [0 1 2 0 2 3] 'point2 uv' [0 " \
    "0 0 1 1 1 1 0] "
#define GLOWING "AreaLightSource 'diffuse' "

// At the origin, facing +z.
static void expect_irradiance(const char *world, float wanted) {
    const Scene *scene = lit_scene(world);
    expect_relative(irradiance_by_shadow_rays(scene, ORIGIN, UP, SAMPLES), vec3_splat(wanted), 0.004f, world);
    expect_relative(irradiance_combined(scene, ORIGIN, UP, SAMPLES), vec3_splat(wanted), 0.004f, world);
}

// From a square of radiance 1 and side 2, on its axis.
static float under_square(float height) {
    float tangent = 1 / sqrtf(1 + square(height));
    return 4 * tangent * atanf(tangent);
}

Test(irradiance, point) {
    expect_irradiance("LightSource 'point' 'point3 from' [3 0 4] 'rgb I' [2 2 2] 'float scale' 5", 10 * 0.8f / 25);
    expect_irradiance("Translate 0 0 2 LightSource 'point' 'float power' 8", 8 / (4 * PI) / 4);
    expect_irradiance("Translate 0 0 2 LightSource 'point' 'float core' 1 'float range' 4", (1 - 1.0f / 16) / 5);
    expect_irradiance("Translate 0 0 2 LightSource 'point' 'float range' 1.9", 0);
    expect_irradiance("Translate 0 0 20 LightSource 'point' 'float radius' 0.5", 1 / 400.0f);
}

Test(irradiance, spot_edges_of_both_versions) {
    const char *spot = "LightSource 'spot' 'point3 from' [0 0 1] 'point3 to' [%g 0 0] 'float coneangle' 60 'float "
                       "conedeltaangle' 60 %s";
    float t = (0.8f - 0.5f) / 0.5f;
    expect_irradiance(arena_format(workspace.arena, spot, 0.0, ""), 1);
    expect_irradiance(arena_format(workspace.arena, spot, 0.75, ""), t * t * (3 - 2 * t));
    expect_irradiance(arena_format(workspace.arena, spot, 0.75, "'string falloff' 'quartic'"), square(t * t));
    expect_irradiance(arena_format(workspace.arena, spot, 2.0, ""), 0);
}

Test(irradiance, a_sun_gives_the_same_at_any_size) {
    const float angles[] = {0, 0.001f, 0.53f, 40};
    for (size_t i = 0; i < COUNT_OF(angles); i++) {
        expect_irradiance(arena_format(workspace.arena,
                                       "LightSource 'distant' 'point3 from' [3 0 4] 'point3 to' [0 0 0] 'float "
                                       "illuminance' 2 'float angle' %g",
                                       angles[i]),
                          1.6f);
    }
}

static Vec3 height_squared(float u, float v) {
    (void)u;
    return vec3_splat(square(cosf(PI * v)));
}

static Vec3 equal_area_height_squared(float u, float v) {
    return vec3_splat(square(1 - square(1 - fabsf(1 - fabsf(2 * u - 1) - fabsf(2 * v - 1)))));
}

Test(irradiance, skies) {
    write_picture("latlong.exr", 256, 128, height_squared);
    write_picture("square.exr", 128, 128, equal_area_height_squared);
    expect_irradiance("LightSource 'infinite' 'rgb L' [2 2 2]", 2 * PI);
    expect_irradiance("LightSource 'infinite' 'float illuminance' 3", 3);
    expect_irradiance("LightSource 'infinite' 'string filename' 'latlong.exr'", PI / 2);
    // pbrt-v4 sums half of what such a picture gives, and its scenes are lit for that.
    expect_irradiance("LightSource 'infinite' 'string filename' 'square.exr' 'float illuminance' 3", 6);
    expect_irradiance("Rotate 90 1 0 0 LightSource 'infinite' 'string filename' 'square.exr'", PI / 4);
    expect_irradiance("Rotate 50 1 1 0 LightSource 'infinite' 'string program' 'view_dir z 0 max'", 2 * PI / 3);
}

static Vec3 place_as_color(float u, float v) {
    return vec3(u, v, 1);
}

Test(irradiance, pictures_lie_as_in_pbrt) {
    write_picture("wide.exr", 128, 64, place_as_color);
    write_picture("square.exr", 127, 127, place_as_color);
    const Scene *wide = lit_scene("LightSource 'infinite' 'string filename' 'wide.exr'");
    expect_near(light_along(wide, ORIGIN, vec3(0, 0.7071f, 0.7071f), NULL).radiance, vec3(0.25f, 0.25f, 1), 0.01f,
                "latlong");
    const Scene *sky = lit_scene("LightSource 'infinite' 'string filename' 'square.exr'");
    expect_near(light_along(sky, ORIGIN, UP, NULL).radiance, vec3(0.5f, 0.5f, 1), 0.01f, "+z");
    expect_near(light_along(sky, ORIGIN, vec3(0, 1, 0), NULL).radiance, vec3(0.5f, 1, 1), 0.01f, "+y");
    const Scene *lamp = lit_scene("LightSource 'goniometric' 'string filename' 'square.exr'");
    expect_near(irradiance_combined(lamp, vec3(0, 1, 0), vec3(0, -1, 0), 1), vec3(0.5f, 0.5f, 1), 0.01f, "its pole");
    const Scene *slide = lit_scene("LightSource 'projection' 'string filename' 'wide.exr'");
    Vec3 wall = vec3(1, 0.5f, 1);
    expect_near(irradiance_combined(slide, wall, -wall, 1) * 2.25f, vec3(0.75f, 0.25f, 1), 0.01f, "upper right");
}

Test(irradiance, every_lamp_gives_off_its_power) {
    write_picture("grey.exr", 64, 32, height_squared);
    for (const TypeInfo *const *type = light_registry.types; *type; type++) {
        bool has_power = false;
        bool has_picture = false;
        for (const ParamSpec *param = (*type)->params; param->name; param++) {
            has_power |= strcmp(param->name, "power") == 0;
            has_picture |= strcmp(param->name, "filename") == 0;
        }
        if (!has_power) {
            continue;
        }
        const Scene *scene = lit_scene(arena_format(workspace.arena, "LightSource '%s' 'float power' 7 %s",
                                                    (*type)->name, has_picture ? "'string filename' 'grey.exr'" : ""));
        Vec3 power = vec3_splat(0);
        for (int i = 0; i < SAMPLES; i++) {
            Vec3 outward = warp_sphere(((float)i + 0.5f) / SAMPLES, fmodf((float)i * 0.618034f, 1));
            power += irradiance_by_shadow_rays(scene, outward, -outward, 1) * (4 * PI / SAMPLES);
        }
        expect_relative(power, vec3_splat(7), 0.01f, (*type)->name);
    }
}

Test(irradiance, a_square_from_touching_to_far) {
    const float heights[] = {0.001f, 0.1f, 1, 5, 30, 1000};
    for (size_t i = 0; i < COUNT_OF(heights); i++) {
        const Scene *scene = lit_scene(arena_format(workspace.arena, GLOWING "Translate 0 0 %g " SQUARE, heights[i]));
        expect_relative(irradiance_combined(scene, ORIGIN, UP, SAMPLES), vec3_splat(under_square(heights[i])), 0.004f,
                        "square");
    }
}

Test(irradiance, sides_instances_power_patterns_and_cut_outs) {
    float whole = under_square(1);
    expect_irradiance(GLOWING "Translate 0 0 1 ReverseOrientation " SQUARE, 0);
    expect_irradiance(GLOWING "'bool twosided' true Translate 0 0 1 ReverseOrientation " SQUARE, whole);
    expect_irradiance("ObjectBegin 'a' " GLOWING SQUARE "ObjectEnd Translate 0 0 2 Scale 2 2 2 ObjectInstance 'a'",
                      whole);
    expect_irradiance(GLOWING "'float power' 3 Translate 0 0 1 " SQUARE, whole * 3 / (2 * PI));
    expect_irradiance(GLOWING "'float power' 3 Translate 0 0 1 ReverseOrientation Shape 'disk'", 3 / (2 * PI));
    expect_irradiance(GLOWING "'string L' 'uv x' Translate 0 0 1 " SQUARE, whole / 2);
    expect_irradiance(GLOWING "Translate 0 0 1 " SQUARE "'string alpha' 'uv x 0.5 >'", whole / 2);
    expect_irradiance(GLOWING "Translate 0 0 1 " SQUARE "'float alpha' 0", whole);
}

Test(irradiance, spheres) {
    expect_irradiance(GLOWING "Translate 0 0 2 Shape 'sphere'", PI / 4);
    expect_irradiance(GLOWING "Translate 0 0 1000 Shape 'sphere' 'float radius' 0.1", PI * 1e-8f);
    expect_irradiance(GLOWING "'string L' 'position x 0 >' Translate 0 0 2 Rotate 40 1 2 3 Shape 'sphere'", PI / 8);
    expect_irradiance(GLOWING "Translate 0.3 0 0.2 Shape 'sphere'", 0);
    expect_irradiance(GLOWING "Translate 0.3 0 0.2 Scale 1 2 3 ReverseOrientation Shape 'sphere'", PI);
    // A spheroid of radii a, a and c, seen along its axis from d, fills a cone with tan^2 = a^2 / (d^2 - c^2).
    expect_irradiance(GLOWING "Translate 0 0 3 Scale 1 1 2 Shape 'sphere'", PI / 6);
}

Test(irradiance, a_portal_sends_shadow_rays_through_its_window) {
    const char *sky = "LightSource 'infinite' 'point3 portal' [-1 -1 1  -1 1 1  1 1 1  1 -1 1]";
    const Scene *scene = lit_scene(sky);
    expect_relative(irradiance_by_shadow_rays(scene, ORIGIN, UP, SAMPLES), vec3_splat(under_square(1)), 0.004f,
                    "window");
    expect_relative(irradiance_combined(scene, ORIGIN, UP, SAMPLES), vec3_splat(PI), 0.004f, "whole sky");
    expect_relative(irradiance_by_shadow_rays(scene, 2 * UP, UP, SAMPLES), vec3_splat(PI), 0.004f, "outdoors");
}

Test(irradiance, bad_lights_are_refused) {
    expect_scene_refused("WorldBegin LightSource 'distant' 'point3 to' [0 0 0]", "no direction");
    expect_scene_refused("WorldBegin LightSource 'projection'", "needs a picture");
    expect_scene_refused("WorldBegin LightSource 'infinite' 'point3 portal' [0 0 0 1 0 0 1 1 0]", "four corners");
    expect_scene_refused("WorldBegin LightSource 'pont'", "did you mean 'point'");
}
