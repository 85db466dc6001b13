// Light that photons and camera paths share must come out whole, whatever makes and scatters it.
#include "integrators/scenes.h"

TestSuite(photon_agreement, .init = workspace_open, .fini = workspace_close);

#define MANY_PHOTONS "'photon' 'integer photons' 20000"

static const char *corner(const char *integrator, const char *light, const char *material) {
    return TEXT(
        "LookAt 0 1.2 -3  0 0.3 0  0 1 0 Camera 'perspective' 'float fov' 35\n"
        "Integrator %s 'integer maxdepth' 4 WorldBegin AttributeBegin %s AttributeEnd %s\n"
        "AttributeBegin Rotate -90 1 0 0 %s AttributeEnd %s Translate 0 0.6 0 Shape 'sphere' 'float radius' 0.5",
        integrator, light, level(0, 3), level(-1.5, 3), material);
}

static void expect_agreement(const char *light, const char *material) {
    Trace photons = render_square(48, 96, corner(MANY_PHOTONS, light, material));
    Trace paths = render_square(48, 768, corner("'path'", light, material));
    cr_expect_gt(photons.counts.photons, 0);
    cr_expect_eq(photons.counts.dropped, 0);
    expect_relative(picture_mean(&photons.picture.layers[LAYER_INDIRECT]),
                    picture_mean(&paths.picture.layers[LAYER_INDIRECT]), 0.025f,
                    TEXT("indirect light of %s on %s", light, material));
    expect_relative(picture_mean(&photons.picture.color), picture_mean(&paths.picture.color), 0.01f,
                    TEXT("%s on %s", light, material));
}

Test(photon_agreement, with_every_kind_of_light) {
    const char *const lights[] = {
        "LightSource 'point' 'point3 from' [1 2 -1] 'float radius' 0.3 'float core' 1 'float range' 4",
        "LightSource 'spot' 'point3 from' [1 2 -1] 'point3 to' [0 0 0] LightSource 'point' 'point3 from' [-1 1 0]",
        "LightSource 'distant' 'point3 from' [1 2 -1] 'point3 to' [0 0 0] 'float angle' 10",
        "LightSource 'infinite' 'string program' 'view_dir y 0 max 20 pow 0.01 +'",
        TEXT("AreaLightSource 'diffuse' 'string L' 'position x abs 20 *' ReverseOrientation %s", level(2, 0.3)),
        "Translate 1 2 0 AreaLightSource 'diffuse' Shape 'sphere' 'float radius' 0.2 'float alpha' 0",
    };
    for (size_t i = 0; i < COUNT_OF(lights); i++) {
        expect_agreement(lights[i], "Material 'conductor' 'float roughness' 0.1");
    }
}

Test(photon_agreement, on_every_kind_of_surface) {
    const char *const materials[] = {
        "Material 'dielectric' 'float roughness' 0.05",
        "Material 'coateddiffuse'",
        "Material 'diffusetransmission'",
        "Material 'thindielectric'",
        "Material 'subsurface' 'float scale' 3",
        "Material 'shader' 'string Kd' 'view_dir y 0 step 0.8 * 0.1 +' 'string bump' 'position 6 * noise 0.04 *'",
        ("MakeNamedMaterial 'a' 'string type' 'diffuse' MakeNamedMaterial 'b' 'string type' 'conductor'\n"
         "Material 'mix' 'string materials' ['a' 'b']"),
    };
    for (size_t i = 0; i < COUNT_OF(materials); i++) {
        expect_agreement("Translate 1 2 -1 AreaLightSource 'diffuse' Shape 'sphere' 'float radius' 0.4", materials[i]);
    }
}

// All but the Fresnel loss reaches the floor.
Test(photon_agreement, a_sheet_of_glass_passes_the_sun_at_any_roughness) {
    const float widths[] = {0, 0.0009f, 0.0011f, 0.003f, 0.03f};
    for (size_t i = 0; i < COUNT_OF(widths); i++) {
        const char *text =
            TEXT("LookAt 0 1 0  0 0 0  0 0 1 Camera 'orthographic' Integrator 'photon' 'integer maxdepth' 2\n"
                 "WorldBegin LightSource 'distant' 'point3 from' [0 1 0] 'point3 to' [0 0 0] %s\n"
                 "Material 'dielectric' 'bool remaproughness' false 'float roughness' %g %s",
                 level(0, 3), widths[i], level(2, 8));
        expect_relative(mean_of(32, text), vec3_splat(0.5f * INV_PI * 0.96f), 0.015f, TEXT("width %g", widths[i]));
    }
}

// Light leaves a bulb unbent, and what it reflects comes back through its centre.
Test(photon_agreement, bulbs_round_many_lamps_change_nothing) {
    const char *lamps = "";
    float wanted = 0;
    for (int i = 0; i < 25; i++) {
        int row = i / 5;
        Vec3 at = vec3((float)(i % 5 * 4 - 7), 3, (float)(row * 4 - 9));
        wanted += 0.1f * INV_PI * 100 * at[1] / powf(vec3_length(at), 3);
        lamps = TEXT("%s AttributeBegin Translate %g 3 %g LightSource 'point' 'rgb I' [100 100 100]\n"
                     "Shape 'sphere' 'float radius' 0.05 AttributeEnd",
                     lamps, at[0], at[2]);
    }
    expect_pixels(512,
                  TEXT("LookAt 0 0.5 0  0 0 0  0 0 1 Camera 'orthographic' 'float screenwindow' [-0.1 0.1 -0.1 0.1]\n"
                       "WorldBegin Material 'diffuse' 'rgb reflectance' [0.1 0.1 0.1] %s Material 'dielectric' %s",
                       level(0, 1), lamps),
                  0, 1, vec3_splat(wanted), 0.25f * wanted);
}

// Toward the floor that the camera sees, the mirror reflects 0.9; toward the lamp it would reflect 0.1.
Test(photon_agreement, view_dir_points_to_the_cameras_side) {
    const char *text = TEXT(
        "LookAt 3 0.5 0  3 0 0  0 0 1 Camera 'perspective' 'float fov' 2 Integrator 'photon' 'integer maxdepth' 2\n"
        "WorldBegin LightSource 'spot' 'point3 from' [0 2 0] 'point3 to' [3 4 0] %s\n"
        "Material 'shader' 'string Kr' 'view_dir x 0 step 0.8 * 0.1 +' %s",
        level(0, 9), level(3, 9));
    expect_relative(mean_of(32, text), vec3_splat(0.5f * INV_PI * 0.9f * 0.8f / 25), 0.015f, "the floor");
}

// Photons that come back to the far lamp must not make the map's cells coarse.
Test(photon_agreement, a_very_distant_lamp_is_a_sun) {
    const char *const lights[] = {
        "LightSource 'distant' 'point3 from' [0 1 0] 'point3 to' [0 0 0] 'float angle' 1.146 'rgb L' [3.1416 3.1416 "
        "3.1416]",
        "Translate 0 1e6 0 AreaLightSource 'diffuse' 'rgb L' [1e4 1e4 1e4] Shape 'sphere' 'float radius' 1e4"};
    Vec3 shadows[2];
    for (int i = 0; i < 2; i++) {
        Trace trace =
            render_square(32, 128,
                          TEXT("LookAt 0.6 0.3 0  0.6 0 0  0 0 1 Camera 'perspective' 'float fov' 60 WorldBegin %s\n"
                               "AttributeBegin Material 'dielectric' Translate 0 1.4 0 Shape 'sphere' AttributeEnd %s",
                               level(0, 50), lights[i]));
        shadows[i] = picture_mean(&trace.picture.color);
    }
    expect_relative(shadows[1], shadows[0], 0.03f, "the ball's shadow");
}

Test(photon_agreement, none_pass_a_thin_wall) {
    Trace trace = render_square(
        32, 16,
        TEXT("%s MediumInterface '' 'fog' LookAt 0 1 0  1 0 0.2  0 1 0 Camera 'perspective' Integrator " MANY_PHOTONS
             " WorldBegin LightSource 'point' 'point3 from' [2 0.5 0] %s\n"
             "Shape 'sphere' 'float radius' 4 Shape 'sphere' 'float radius' 1.5",
             uniform_medium("fog", "0 0 0", "0.5 0.5 0.5", ""), level(0, 4)));
    cr_expect_gt(trace.counts.photons, 0);
    cr_expect_eq(picture_mean(&trace.picture.color)[1], 0);
}
