// What a scene gets if it states no depth and no media, pixel by pixel against closed forms.
#include "integrators/scenes.h"

TestSuite(defaults, .init = workspace_open, .fini = workspace_close);

static const char *const INK =
    "MakeNamedMedium 'ink' 'string type' 'homogeneous' 'rgb sigma_a' [1 0.5 0.25] 'rgb sigma_s' [0 0 0]\n";
static const char *const FLAT_SEA = "Shape 'ocean' 'float slope' 0 'float swell' 0 ";
static const char *const LOOK_DOWN =
    "LookAt 0 -1 0  0 -2 0  0 0 1 Camera 'orthographic' 'float screenwindow' [-4 4 -4 4]\n";

static Vec3 through_ink(float distance) {
    return vec3_exp(vec3(-1, -0.5f, -0.25f) * distance);
}

Test(defaults, only_pbrts_integrators_limit_the_depth_and_the_command_line_changes_that_for_none) {
    static const char *const lines[] = {"", "Integrator 'photon'", "Integrator 'path'", "Integrator 'bdpt'"};
    for (size_t i = 0; i < COUNT_OF(lines); i++) {
        // Inside a glowing ball that reflects 0.9, radiance is the sum of the powers of 0.9 up to the depth.
        const char *text =
            with_film(16, TEXT("%s Camera 'perspective' WorldBegin AreaLightSource 'diffuse' 'bool twosided' true\n"
                               "Material 'diffuse' 'rgb reflectance' [0.9 0.9 0.9] Shape 'sphere'",
                               lines[i]));
        float wanted = 10 * (i < 2 ? 1 : 1 - powf(0.9f, 6));
        for (int other = 0; other < 2; other++) {
            Trace trace = render_text_with(workspace.arena, text, (JobOptions){.integrator = other ? "path" : "photon"},
                                           (TraceOptions){.samples = 256});
            expect_relative(picture_mean(&trace.picture.color), vec3_splat(wanted), 0.01f, lines[i]);
        }
    }
}

Test(defaults, paths_end_in_a_room_that_absorbs_nothing) {
    Trace trace = render_square(
        8, 1, "Camera 'perspective' WorldBegin Material 'diffuse' 'rgb reflectance' [1 1 1] Shape 'sphere'");
    cr_expect_gt(trace.counts.rays, 64 * 1024);
    cr_expect_lt(trace.counts.rays, 64 * 16 * 1024);
}

Test(defaults, paths_end_soon_in_an_endless_fog_that_absorbs_nothing) {
    Trace trace = render_square(
        32, 1,
        TEXT("%s MediumInterface 'fog' Camera 'perspective' WorldBegin", uniform_medium("fog", "0 0 0", "1 1 1", "")));
    cr_expect_gt(trace.counts.rays, 32 * 32 * 16);
    cr_expect_lt(trace.counts.rays, 32 * 32 * 100);
}

Test(defaults, a_camera_finds_the_medium_about_it_unless_the_scene_speaks) {
    static const char *const ball =
        "WorldBegin LightSource 'infinite' MediumInterface 'ink' '' Material 'interface' Shape 'sphere'";
    expect_pixels(4, TEXT("%s Camera 'perspective' %s", INK, ball), 0, 1, through_ink(1), 1e-3f);
    expect_pixels(4, TEXT("%s Camera 'perspective' Integrator 'volpath' %s", INK, ball), 0, 1, vec3_splat(1), 1e-3f);
    expect_pixels(4, TEXT("%s MediumInterface '' Camera 'perspective' %s", INK, ball), 0, 1, vec3_splat(1), 1e-3f);
    expect_pixels(4, TEXT("%s Translate 0 0 1.01 Camera 'perspective' 'float fov' 1 %s", INK, ball), 0, 1,
                  through_ink(2), 2e-3f);
}

Test(defaults, a_camera_in_a_closed_room_finds_the_fog_about_that) {
    expect_pixels(
        4,
        TEXT("%s Camera 'perspective' WorldBegin AttributeBegin AreaLightSource 'diffuse' 'bool twosided' true\n"
             "Material 'diffuse' 'rgb reflectance' [0 0 0] Shape 'sphere' AttributeEnd\n"
             "MediumInterface 'ink' '' Material 'interface' Shape 'sphere' 'float radius' 9",
             INK),
        0, 1, through_ink(1), 1e-3f);
}

Test(defaults, each_ray_starts_on_its_own_side_of_the_sea) {
    // The picture's left is under the water.
    const char *text =
        TEXT("%s LookAt 0 0 0  0 0 1  -1 0 0 Camera 'perspective' 'float fov' 2 'float port' 0.5 Integrator 'volpath'\n"
             "WorldBegin AttributeBegin AreaLightSource 'diffuse' 'bool twosided' true Material 'diffuse' 'rgb "
             "reflectance' [0 0 0]\n"
             "Shape 'sphere' 'float radius' 2 AttributeEnd MediumInterface 'ink' '' Material 'dielectric' %s",
             INK, FLAT_SEA);
    expect_pixels(4, text, 0, 0.5f, through_ink(1.5f), 1e-3f);
    expect_pixels(4, text, 0.5f, 1, vec3_splat(1), 1e-3f);
}

Test(defaults, a_camera_in_a_diving_bell_is_dry) {
    expect_pixels(4,
                  TEXT("%s Translate 0 5 0 Camera 'perspective' WorldBegin Translate 0 -5 0 AttributeBegin\n"
                       "AreaLightSource 'diffuse' 'bool twosided' true Material 'diffuse' 'rgb reflectance' [0 0 0] "
                       "MediumInterface '' 'ink'\n"
                       "Shape 'sphere' AttributeEnd Identity MediumInterface 'ink' '' Material 'dielectric' %s",
                       INK, FLAT_SEA),
                  0, 1, vec3_splat(1), 1e-3f);
}

Test(defaults, a_lamp_under_the_sea_sends_its_photons_through_water) {
    Vec3 means[2];
    for (int stated = 0; stated < 2; stated++) {
        means[stated] = mean_of(
            32,
            TEXT(
                "%s %s WorldBegin AttributeBegin %s LightSource 'point' 'point3 from' [0 -1.5 0] AttributeEnd %s"
                "AttributeBegin Material 'conductor' %s AttributeEnd MediumInterface 'ink' '' Material 'dielectric' %s",
                INK, LOOK_DOWN, stated ? "MediumInterface 'ink'" : "", level(-2, 4), level(-0.5, 4), FLAT_SEA));
    }
    cr_expect_gt(means[1][0], 0);
    expect_relative(means[0], means[1], 1e-4f, "found and stated");
}

// A floor 2 deep, seen from 1 above it, and so dark that light does not come back to it.
static const char *sunlit_floor(const char *sea) {
    return TEXT("%s %s WorldBegin LightSource 'distant' 'point3 from' [0 1 0] 'point3 to' [0 0 0] 'rgb L' [3141590 "
                "3141590 3141590]\n"
                "Material 'diffuse' 'rgb reflectance' [1e-6 1e-6 1e-6] %s MediumInterface 'ink' '' %s",
                INK, LOOK_DOWN, level(-2, 50), sea);
}

Test(defaults, foam_shades_the_floor_and_a_hole_lets_all_the_sun_in) {
    Vec3 clear = through_ink(3) * 0.96f;
    const char *foams[] = {
        TEXT("Material 'shader' 'string Kt' 'position x 0 <' 'float eta' 1.5 %s", FLAT_SEA),
        TEXT("MakeNamedMaterial 'water' 'string type' 'dielectric' MakeNamedMaterial 'foam' 'string type' 'diffuse'\n"
             "Material 'mix' 'string materials' ['water' 'foam'] 'string amount' 'position x 0 >' %s",
             FLAT_SEA)};
    for (size_t i = 0; i < COUNT_OF(foams); i++) {
        expect_pixels(4, sunlit_floor(foams[i]), 0, 0.5f, clear, 2e-3f);
        expect_pixels(4, sunlit_floor(foams[i]), 0.5f, 1, vec3_splat(0), 2e-3f);
    }
    const char *holes[] = {TEXT("Material 'dielectric' %s 'string alpha' 'position x 0 <'", FLAT_SEA),
                           TEXT("Material 'dielectric' 'string opacity' 'position x 0 <' %s", FLAT_SEA)};
    for (size_t i = 0; i < COUNT_OF(holes); i++) {
        expect_pixels(4, sunlit_floor(holes[i]), 0, 0.5f, clear, 2e-3f);
        expect_pixels(4, sunlit_floor(holes[i]), 0.5f, 1, through_ink(3), 2e-3f);
    }
    expect_pixels(4, sunlit_floor(TEXT("Material 'interface' %s", FLAT_SEA)), 0, 1, through_ink(3), 2e-3f);
}

Test(defaults, an_ocean_refuses_what_it_cannot_honour) {
    expect_scene_refused("WorldBegin Shape 'ocean' 'string deform' 'position x'", "deform");
    expect_scene_refused("WorldBegin AreaLightSource 'diffuse' 'float power' 5 Shape 'ocean'", "power");
    expect_scene_refused("WorldBegin Material 'subsurface' Shape 'ocean'", "subsurface");
}

Test(defaults, no_light_passes_a_wall_in_fog) {
    expect_pixels(
        4,
        TEXT("%s MediumInterface 'fog' LookAt 0 4 0  0 0 0  0 0 1 Camera 'orthographic' WorldBegin\n"
             "LightSource 'point' 'point3 from' [-2 1 0] 'rgb I' [10 10 10] %s Translate 0.12 0 0 Rotate 90 0 0 1 %s",
             uniform_medium("fog", "0.01 0.01 0.01", "0.05 0.05 0.05", ""), level(0, 5000), level(0, 5000)),
        0.5625f, 1, vec3_splat(0), 1e-7f);
}

Test(defaults, the_shutter_dims_a_still_but_not_a_frame) {
    const char *text = with_film(4, "Camera 'perspective' 'float shutterclose' 0.02 WorldBegin LightSource 'infinite'");
    for (int is_frame = 0; is_frame < 2; is_frame++) {
        Trace trace = render_text_with(workspace.arena, text, (JobOptions){.is_animation = is_frame},
                                       (TraceOptions){.samples = 1});
        expect_relative(picture_mean(&trace.picture.color), vec3_splat(is_frame ? 1 : 0.02f), 1e-4f, "sky");
    }
}

Test(defaults, samples_that_overflow_are_counted) {
    Trace trace = render_square(4, 2,
                                "Camera 'perspective' WorldBegin LightSource 'infinite' 'rgb L' [3e38 3e38 3e38]\n"
                                "LightSource 'infinite' 'rgb L' [3e38 3e38 3e38]");
    cr_expect_eq(trace.counts.dropped, 4 * 4 * 2);
    expect_near(picture_mean(&trace.picture.color), vec3_splat(0), 0, "dropped");
}
