// Solids that nest by priority, and media that add: for camera paths, shadow rays and photons.
#include "integrators/scenes.h"

TestSuite(regions, .init = workspace_open, .fini = workspace_close);

#define DOWN "LookAt 0 0.1 0  0 0 0  0 0 1 Camera 'orthographic' 'float screenwindow' [-0.5 0.5 -0.5 0.5] "
#define SUN "LightSource 'distant' 'point3 from' [0 1 0] 'point3 to' [0 0 0] 'float scale' 6.283185 "

// A closed slab between two heights. Under SUN, bare floor is 1.
static const char *slab(double low, double high, const char *look) {
    return TEXT("AttributeBegin %s Translate 0 %g 0 Scale 9 %g 9 Shape 'trianglemesh' "
                "'integer indices' [0 2 1 0 3 2  4 5 6 4 6 7  0 1 5 0 5 4  1 2 6 1 6 5  2 3 7 2 7 6  3 0 4 3 4 7] "
                "'point3 P' [-1 0 -1  1 0 -1  1 1 -1  -1 1 -1  -1 0 1  1 0 1  1 1 1  -1 1 1] AttributeEnd\n",
                look, low, high - low);
}

static const char *solid(double eta, int priority, const char *medium) {
    return TEXT("MediumInterface '%s' '' Material 'dielectric' 'float eta' %g 'integer priority' %d", medium, eta,
                priority);
}

static float passed_between(float eta, float other) {
    return 1 - square((eta - other) / (eta + other));
}

static const char *inks(const char *more) {
    return TEXT("%s%s", uniform_medium("red", "0.1 0.4 0.3", "0 0 0", more),
                uniform_medium("blue", "0.5 0.2 0", "0 0 0", more));
}
static const Vec3 RED = {0.1f, 0.4f, 0.3f}, BLUE = {0.5f, 0.2f, 0};

// The depth allows just the floor and three faces, so a face that is not there must cost none.
Test(regions, photons_meet_only_the_highest_solids_faces_and_medium) {
    const char *text = TEXT(DOWN "Integrator 'photon' 'integer maxdepth' 4 WorldBegin " SUN "%s %s %s %s", inks(""),
                            level(0, 9), slab(1, 3, solid(1.33, 1, "red")), slab(2, 4, solid(2, 2, "blue")));
    float faces = passed_between(1, 2) * passed_between(2, 1.33f) * passed_between(1.33f, 1);
    expect_relative(mean_of(64, text), faces * vec3_exp(-RED - 2 * BLUE), 0.015f, "the floor");
}

Test(regions, shadow_rays_add_media_that_overlap) {
    const char *text =
        TEXT(DOWN "WorldBegin " SUN "%s %s Material 'interface' %s %s", inks("'bool additive' true"), level(0, 9),
             slab(-1, 3, "MediumInterface 'red' ''"), slab(2, 4, "MediumInterface 'blue' ''"));
    expect_relative(mean_of(4, text), vec3_exp(-3.1f * RED - 2 * BLUE), 0.002f, "the floor");
}

Test(regions, ink_adds_to_the_sea_and_a_hull_keeps_it_out) {
    const char *sea =
        TEXT(DOWN "Integrator 'photon' 'integer maxdepth' 2 WorldBegin " SUN
                  "%s %s %s AttributeBegin MediumInterface 'red' '' "
                  "Material 'dielectric' 'float eta' 1.33 Translate 0 3 0 Shape 'ocean' 'float slope' 0 AttributeEnd",
             uniform_medium("red", "0.1 0.4 0.3", "0 0 0", ""),
             uniform_medium("blue", "0.5 0.2 0", "0 0 0", "'bool additive' true"), level(0, 9));
    expect_relative(mean_of(16, TEXT("%s %s", sea, slab(1, 2, "MediumInterface 'blue' '' Material 'interface'"))),
                    passed_between(1, 1.33f) * vec3_exp(-3.1f * RED - BLUE), 0.01f, "under ink");
    expect_relative(mean_of(16, TEXT("%s %s", sea, slab(-1, 4, "Material 'interface' 'integer priority' 1"))),
                    vec3_splat(1), 0.002f, "in a dry boat");
}

Test(regions, openpbr_glass_has_its_colour_at_its_depth) {
    const char *glass =
        "Material 'openpbr' 'float transmission_weight' 1 'float specular_roughness' 0 'float specular_ior' 1.01 "
        "'rgb transmission_color' [0.9 0.5 0.2] 'float transmission_depth' 0.5";
    Vec3 seen = mean_of(16, TEXT(DOWN "WorldBegin LightSource 'infinite' %s", slab(-2, -1, glass)));
    expect_near(seen, vec3(0.81f, 0.25f, 0.04f), 0.005f, "twice the depth");
}
