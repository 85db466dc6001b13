// Sunlit water, against closed forms and published figures, by both estimators.
#include "integrators/scenes.h"

#include "math/fresnel.h"

#include <stdio.h>

TestSuite(water, .init = workspace_open, .fini = workspace_close);

static const char FLAT_OCEAN[] = "Shape 'ocean' 'float slope' 0";

static const char *water_surface(const char *shape) {
    return TEXT("AttributeBegin MediumInterface 'sea' '' Material 'dielectric' 'float eta' 1.33 %s AttributeEnd\n",
                shape);
}

// The radiance of a floor under absorbing water: Fresnel, Snell and Beer, and the light that the surface sends back.
static Vec3 floor_radiance(Vec3 sigma_a, float depth, float albedo, float sun_cosine) {
    enum { STEPS = 2000 };
    Vec3 returned = vec3_splat(0);
    for (int i = 0; i < STEPS; i++) {
        float cosine = ((float)i + 0.5f) / STEPS;
        returned +=
            2 * cosine * fresnel_dielectric(cosine, 1 / 1.33f) * vec3_exp(-2 * depth / cosine * sigma_a) / STEPS;
    }
    float refracted_cosine = sqrtf(1 - (1 - square(sun_cosine)) / square(1.33f));
    Vec3 irradiance =
        sun_cosine * (1 - fresnel_dielectric(sun_cosine, 1.33f)) * vec3_exp(-depth / refracted_cosine * sigma_a);
    return albedo * INV_PI * irradiance / (1 - albedo * returned);
}

static const char *sunlit_floor(const char *eye, const char *sea) {
    return TEXT("%s %s 9 -9 4  0 0 1 Camera 'perspective' 'float fov' 4\n"
                "Integrator 'photon' 'integer maxdepth' 40 WorldBegin MediumInterface '' ''\n"
                "LightSource 'distant' 'point3 from' [0.6 0.8 0] 'point3 to' [0 0 0] %s %s",
                uniform_medium("sea", "0.3 0.06 0.02", "0 0 0", ""), eye, level(-3, 200), water_surface(sea));
}

Test(water, a_floor_seen_from_the_water_and_from_the_air) {
    Vec3 sigma_a = vec3(0.3f, 0.06f, 0.02f);
    Vec3 floor = floor_radiance(sigma_a, 3, 0.5f, 0.8f);
    const char *const seas[] = {FLAT_OCEAN, level(0, 200)};
    for (size_t i = 0; i < COUNT_OF(seas); i++) {
        Vec3 from_water = mean_of(256, sunlit_floor("MediumInterface '' 'sea' LookAt 9 -2 4", seas[i]));
        expect_relative(from_water, floor * vec3_exp(-sigma_a), 0.015f, seas[i]);
        Vec3 from_air = mean_of(256, sunlit_floor("LookAt 9 2 4", seas[i]));
        expect_relative(from_air, floor * vec3_exp(-3 * sigma_a) * (1 - fresnel_dielectric(1, 1.33f)) / square(1.33f),
                        0.015f, seas[i]);
    }
}

// Problem 1 of Mobley et al. 1993, Applied Optics 32(36): upwelling radiance at optical depth 1.
Test(water, scattering_matches_the_ocean_optics_benchmark) {
    const char *text =
        TEXT("%s MediumInterface '' 'sea' LookAt 0 -1 0  0 -9 0  0 0 1 Camera 'perspective' 'float fov' 6\n"
             "Integrator 'path' 'integer maxdepth' 300 WorldBegin MediumInterface '' ''\n"
             "LightSource 'distant' 'point3 from' [0.866025 0.5 0] 'point3 to' [0 0 0]\n"
             "MediumInterface 'sea' '' Material 'dielectric' 'float eta' 1.34 %s",
             uniform_medium("sea", "0.1 0.1 0.1", "0.9 0.9 0.9", "'string phase' 'rayleigh'"), FLAT_OCEAN);
    expect_relative(mean_of(128, text), vec3_splat(0.0485f), 0.03f, "upwelling radiance");
}

Test(water, snells_window) {
    Trace trace =
        render_square(40, 256,
                      TEXT("LookAt 0 -2 0  0 0 0  0 0 1 Camera 'perspective' 'float fov' 110\n"
                           "WorldBegin LightSource 'infinite' Material 'diffuse' 'rgb reflectance' [0 0 0] %s\n"
                           "Material 'dielectric' 'float eta' 1.33 %s",
                           level(-4, 500), FLAT_OCEAN));
    float overhead = square(1.33f) * (1 - fresnel_dielectric(1, 1.33f));
    expect_relative(picture_mean_in(&trace.picture.color, 0.45f, 0.45f, 0.55f, 0.55f), vec3_splat(overhead), 0.01f,
                    "overhead");
    expect_near(picture_mean_in(&trace.picture.color, 0, 0, 0.15f, 0.15f), vec3_splat(0), 0, "outside the window");
}

// Chandrasekhar: 1 - H(1) sqrt(1 - albedo).
Test(water, a_half_space_reflects_each_channel_by_its_own_albedo) {
    const char *text =
        TEXT("%s LookAt 0 2 0  0 0 0  0 0 1 Camera 'orthographic' Integrator 'path' 'integer maxdepth' 2000\n"
             "WorldBegin LightSource 'infinite' MediumInterface 'sea' '' Material 'interface' %s",
             uniform_medium("sea", "0.5 0.1 0.01", "0.5 0.9 0.99", ""), level(0, 2000));
    expect_relative(mean_of(128, text), vec3(0.11523f, 0.41495f, 0.75272f), 0.01f, "reflected");
}

// A mesh of the very waves that the ocean has, over the square of half-width `reach`.
static const char *mesh_of_waves(const HeightField *field, float reach) {
    enum { SIDE = 400 };
    char *text;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    const char *const lists[] = {"Shape 'trianglemesh' 'point3 P' [", "] 'normal N' ["};
    for (int list = 0; list < 2; list++) {
        (void)fputs(lists[list], out);
        for (int i = 0; i < SIDE * SIDE; i++) {
            int row = i / SIDE;
            float x = reach * (2 * (float)(i % SIDE) / (SIDE - 1) - 1);
            float z = reach * (2 * (float)row / (SIDE - 1) - 1);
            Vec3 value = list == 0 ? vec3(x, height_field_height(field, x, z), z) : height_field_normal(field, x, z);
            (void)fprintf(out, "%.5f %.5f %.5f\n", value[0], value[1], value[2]);
        }
    }
    (void)fputs("] 'integer indices' [", out);
    for (int i = 0; i < SIDE * (SIDE - 1); i++) {
        if (i % SIDE < SIDE - 1) {
            (void)fprintf(out, "%d %d %d %d %d %d\n", i, i + SIDE, i + 1, i + 1, i + SIDE, i + SIDE + 1);
        }
    }
    (void)fputs("]\n", out);
    cr_assert_eq(fclose(out), 0);
    arena_defer(workspace.arena, free, text);
    return text;
}

static const char *ball_under_waves(const char *waves) {
    return TEXT("%s MediumInterface '' 'sea' LookAt -2 -1 0  0 -3 0  0 1 0 Camera 'perspective' 'float fov' 40\n"
                "Integrator 'photon' 'integer maxdepth' 4 WorldBegin MediumInterface '' ''\n"
                "LightSource 'distant' 'point3 from' [0.3 1 0.2] 'point3 to' [0 0 0] 'float angle' 0.53 %s\n"
                "AttributeBegin Translate 0 -2.2 0 Shape 'sphere' 'float radius' 0.3 AttributeEnd %s",
                uniform_medium("sea", "0.5 0.4 0.3", "0.1 0.1 0.1", "'float g' 0.5"), level(-3, 8),
                water_surface(waves));
}

Test(water, the_oceans_sunlight_agrees_with_photons_through_a_mesh) {
    enum { BLOCKS = 6 };
    Trace ocean = render_square(72, 256, ball_under_waves("Shape 'ocean'"));
    Trace mesh =
        render_square(72, 256, ball_under_waves(mesh_of_waves(ocean.scene->aggregate.field_geometry->field, 8)));
    cr_expect_gt(mesh.counts.photons, 0);
    for (int row = 0; row < BLOCKS; row++) {
        for (int column = 0; column < BLOCKS; column++) {
            float x = (float)column / BLOCKS;
            float y = (float)row / BLOCKS;
            expect_relative(picture_mean_in(&ocean.picture.color, x, y, x + 1.0f / BLOCKS, y + 1.0f / BLOCKS),
                            picture_mean_in(&mesh.picture.color, x, y, x + 1.0f / BLOCKS, y + 1.0f / BLOCKS), 0.03f,
                            TEXT("block %d, %d", column, row));
        }
    }
}

// A level mirror on the floor sends the sun up at a ceiling that nothing else lights.
Test(water, a_mirror_under_the_ocean_throws_its_own_caustic) {
    const char *text = TEXT("LookAt -1 -2.5 0  -1 0 0  0 0 1 Camera 'perspective' 'float fov' 20\n"
                            "Integrator 'photon' 'integer maxdepth' 3 WorldBegin\n"
                            "LightSource 'distant' 'point3 from' [0.8 0.6 0] 'point3 to' [0 0 0]\n"
                            "AttributeBegin Translate -1 0 0 %s AttributeEnd Material 'shader' 'string Kr' '1' %s\n"
                            "Material 'dielectric' 'float eta' 1.33 %s",
                            level(-2, 0.3), level(-3, 3), FLAT_OCEAN);
    expect_relative(mean_of(64, text), vec3_splat(0.5f * INV_PI * 0.6f * (1 - fresnel_dielectric(0.6f, 1.33f))), 0.015f,
                    "ceiling");
}
