// Caustic photons, against closed forms and against the path tracer.
#include "integrators/scenes.h"

#include "integrators/photon/map.h"

#include <omp.h>

TestSuite(photon, .init = workspace_open, .fini = workspace_close);

// A floor sees each light only in a mirror overhead, as if it stood 4 units above.
Test(photon, every_kind_of_lamp_shines_by_way_of_a_mirror) {
    const struct {
        const char *light;
        float irradiance;
    } cases[] = {
        {"LightSource 'point' 'rgb I' [16 16 16] 'point3 from' [0 2 0]", 1},
        {"LightSource 'spot' 'rgb I' [16 16 16] 'point3 from' [0 2 0] 'point3 to' [0 3 0]", 1},
        {"Translate 0 2 0 AreaLightSource 'diffuse' 'rgb L' [1600 1600 1600] Shape 'sphere' 'float radius' 0.02",
         PI * 0.04f},
        {TEXT("AreaLightSource 'diffuse' 'rgb L' [1e4 1e4 1e4] %s", level(2, 0.02)), 1},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *text = TEXT("LookAt 0.3 1 0  0.3 0 0  0 0 1 Camera 'perspective' 'float fov' 5\n"
                                "Integrator 'photon' 'integer maxdepth' 2 WorldBegin %s\n"
                                "Material 'diffuse' 'rgb reflectance' [0 0 0] AttributeBegin %s AttributeEnd %s\n"
                                "Material 'shader' 'string Kr' '1' %s",
                                level(0, 50), cases[i].light, level(1.9, 0.06), level(3, 50));
        float cosine = 4 / hypotf(4, 0.3f);
        float falloff = cosine * cosine * cosine * (i == 3 ? cosine : 1);
        expect_relative(mean_of(128, text), vec3_splat(0.5f * INV_PI * cases[i].irradiance * falloff), 0.015f,
                        cases[i].light);
    }
}

Test(photon, find_one_square_metre_under_a_wide_sea) {
    const char *text = TEXT("LookAt 7 -1 3  7 -2 3  0 0 1 Camera 'perspective' 'float fov' 53\n"
                            "Integrator 'photon' 'integer maxdepth' 2 WorldBegin\n"
                            "LightSource 'distant' 'point3 from' [0 1 0] 'point3 to' [0 0 0] 'rgb L' [1 1 1]\n"
                            "%s Material 'dielectric' 'float eta' 1.33 %s",
                            level(-2, 200), level(0, 200));
    float transmitted = 1 - square(0.33f / 2.33f);
    expect_relative(mean_of(128, text), vec3_splat(0.5f * INV_PI * transmitted), 0.015f, "the floor");
}

// Most of the light on this floor comes through a slab of glass or off a mirror ball.
static const char *glassy_room(const char *integrator, const char *medium) {
    return TEXT("%s MediumInterface '' '%s' LookAt 0 1.2 -3  0 0.3 0  0 1 0 Camera 'perspective' 'float fov' 35\n"
                "Integrator '%s' 'integer maxdepth' 6 WorldBegin\n"
                "AttributeBegin Material 'dielectric' Translate 0 2 0 Scale 1.6 0.2 1.6 Shape 'sphere' AttributeEnd\n"
                "AttributeBegin MediumInterface '' '' %s AttributeEnd\n"
                "AttributeBegin Material 'conductor' Translate 2 0.8 0 Shape 'sphere' 'float radius' 0.8 AttributeEnd\n"
                "AreaLightSource 'diffuse' 'rgb L' [20 20 20] ReverseOrientation %s",
                uniform_medium("fog", "0.02 0.02 0.02", "0.1 0.15 0.2", "'float g' 0.4"), medium, integrator,
                level(0, 4), level(4, 0.5));
}

Test(photon, agrees_with_the_path_tracer_under_a_large_lamp) {
    const char *const media[] = {"", "fog"};
    for (size_t i = 0; i < COUNT_OF(media); i++) {
        Trace photons = render_square(64, 256, glassy_room("photon", media[i]));
        Trace paths = render_square(64, 1024, glassy_room("path", media[i]));
        cr_expect_gt(photons.counts.photons, 0);
        expect_relative(picture_mean(&photons.picture.color), picture_mean(&paths.picture.color), 0.01f, media[i]);
    }
}

Test(photon, the_thread_count_changes_no_pixel) {
    const char *const integrators[] = {"photon", "path"};
    for (size_t i = 0; i < COUNT_OF(integrators); i++) {
        const char *text = with_film(64, glassy_room(integrators[i], "fog"));
        omp_set_num_threads(1);
        Trace one = render_text_with(workspace.arena, text, (JobOptions){0}, (TraceOptions){.samples = 4});
        omp_set_num_threads(3);
        Trace three = render_text_with(workspace.arena, text, (JobOptions){0}, (TraceOptions){.samples = 4});
        cr_expect_eq(picture_difference(&one.picture.color, &three.picture.color), 0);
    }
}

Test(photon, none_are_shot_where_none_can_help) {
    const char *const worlds[] = {
        "LightSource 'distant' Shape 'sphere'",
        "LightSource 'infinite' Shape 'sphere' 'float radius' 0.5 Material 'dielectric' Shape 'sphere'",
    };
    for (size_t i = 0; i < COUNT_OF(worlds); i++) {
        const char *text = TEXT("Translate 0 0 3 Camera 'perspective' WorldBegin %s", worlds[i]);
        cr_expect_eq(render_square(16, 1, text).counts.photons, 0, "%s", worlds[i]);
    }
}

Test(photon, a_full_bin_keeps_its_power_and_the_map_finds_every_cell) {
    enum { BINS = 40, ADDED = 1000 };
    PhotonMap map;
    photon_map_init(&map, BINS, 256, workspace.arena);
    Rng rng = rng_seeded(9, 9);
    for (int i = 0; i < BINS * ADDED; i++) {
        Vec3 u = rng_vec4(&rng);
        Photon photon = {.power = {1}};
        vec3_store(photon.position, u * u * u);
        photon_bin_add(&map.bins[i / ADDED], &photon, &rng);
    }
    photon_map_build(&map, 1e-3f, (Vec4[]){rng_vec4(&rng), rng_vec4(&rng)});
    float power = 0;
    for (uint32_t i = 0; i < map.count; i++) {
        power += map.photons[i].power[0];
    }
    cr_expect_float_eq(power, BINS * ADDED, 0.02f * BINS * ADDED);
    for (int query = 0; query < 500; query++) {
        Vec3 u = rng_vec4(&rng);
        int level = query % (map.levels + 1);
        Int4 cell = __builtin_convertvector(photon_map_point(&map, u * u * u), Int4) >> level;
        uint32_t inside = 0;
        for (uint32_t i = 0; i < map.count; i++) {
            inside += mask_all(photon_cell(&map.photons[i]) >> level == cell);
        }
        cr_assert_eq(photon_map_find(&map, photon_map_point(&map, u * u * u), level).count, inside);
    }
}
