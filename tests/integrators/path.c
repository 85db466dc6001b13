// The path tracer, against closed forms.
#include "integrators/scenes.h"

TestSuite(path, .init = workspace_open, .fini = workspace_close);

// Inside a glowing ball that reflects half, each bounce adds half of the last.
Test(path, depth_counts_scattering_events) {
    for (int depth = 0; depth <= 6; depth += 2) {
        const char *text = TEXT("Integrator 'path' 'integer maxdepth' %d WorldBegin\n"
                                "AreaLightSource 'diffuse' ReverseOrientation Shape 'sphere'",
                                depth);
        expect_relative(mean_of(64, text), vec3_splat(2 - ldexpf(1, -depth)), 0.005f, text);
    }
}

Test(path, lossless_things_vanish_in_a_white_furnace) {
    const char *const things[] = {
        "Material 'diffuse' 'rgb reflectance' [1 1 1] Shape 'sphere' 'float radius' 0.6 Material 'dielectric'",
        TEXT("%s MediumInterface 'm' '' Material 'dielectric' 'float eta' 1.33",
             uniform_medium("m", "0 0 0", "1 2 4", "'float g' 0.7")),
        TEXT("MakeNamedMedium 'm' 'string type' 'water' 'rgb sigma_a' [0 0 0] 'rgb sigma_s' [1 2 4]\n"
             "'string density' 'position x 1 +' MediumInterface 'm' '' Material 'interface'"),
        "Material 'subsurface' 'rgb sigma_a' [0 0 0] 'rgb sigma_s' [2 4 6]",
        "Material 'diffusetransmission' 'rgb reflectance' [0.3 0.4 0.5] 'rgb transmittance' [0.7 0.6 0.5]",
    };
    for (size_t i = 0; i < COUNT_OF(things); i++) {
        const char *text = TEXT("LookAt 0 0 -5  0 0 0  0 1 0 Camera 'perspective' 'float fov' 16\n"
                                "Integrator 'photon' 'integer maxdepth' 400\n"
                                "WorldBegin LightSource 'infinite' %s Shape 'sphere'",
                                things[i]);
        expect_relative(mean_of(128, text), vec3_splat(1), 0.01f, things[i]);
    }
}

// With an index of 1 the walk is a half space's, whose albedo Chandrasekhar gives.
Test(path, a_subsurface_walk_reflects_as_a_half_space) {
    const char *text = TEXT("LookAt 0 2 0  0 0 0  0 0 1 Camera 'orthographic'\n"
                            "WorldBegin LightSource 'infinite' Material 'subsurface' 'float eta' 1.0001\n"
                            "'rgb sigma_a' [0.5 0.1 0.01] 'rgb sigma_s' [0.5 0.9 0.99] %s",
                            level(0, 2000));
    expect_relative(mean_of(128, text), vec3(0.11523f, 0.41495f, 0.75272f), 0.015f, "reflected");
}

Test(path, light_is_put_in_the_layer_of_its_way) {
    const struct {
        const char *medium, *extra;
        bool lit[LIGHT_LAYERS];
    } cases[] = {
        {"", "", {[LAYER_DIRECT] = true}},
        {"", level(4, 9), {[LAYER_DIRECT] = true, [LAYER_INDIRECT] = true}},
        {"", TEXT("Material 'dielectric' %s", level(2, 9)), {[LAYER_CAUSTIC] = true, [LAYER_INDIRECT] = true}},
        {"MediumInterface 'fog'", "", {[LAYER_DIRECT] = true, [LAYER_INDIRECT] = true, [LAYER_INSCATTER] = true}},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Trace trace = render_square(16, 16,
                                    TEXT("%s %s LookAt 0 1 0  0 0 0  0 0 1 Camera 'perspective'\n"
                                         "WorldBegin LightSource 'point' 'point3 from' [0 3 0] %s %s",
                                         uniform_medium("fog", "0 0 0", "0.1 0.1 0.1", ""), cases[i].medium,
                                         level(0, 9), cases[i].extra));
        Vec3 sum = vec3_splat(0);
        for (int layer = 0; layer < LIGHT_LAYERS; layer++) {
            Vec3 mean = picture_mean(&trace.picture.layers[layer]);
            cr_expect_eq(mean[0] > 0, cases[i].lit[layer], "case %zu, layer %d holds %g", i, layer, mean[0]);
            sum += mean;
        }
        expect_relative(sum, picture_mean(&trace.picture.color), 1e-4f, "sum of the layers");
    }
}

// Single scattering of a point lamp, along a ray that passes it at the distance h, in a medium that hardly dims it.
Test(path, a_lamp_glows_in_thin_fog) {
    const float sigma = 1e-3f;
    const float h = 0.01f;
    const char *format = "%s MediumInterface 'fog' LookAt 0 0 -1  0 0 0  0 1 0\n"
                         "Camera 'orthographic' 'float screenwindow' [-1e-4 1e-4 -1e-4 1e-4]\n"
                         "Integrator 'path' 'integer maxdepth' 1 WorldBegin MediumInterface 'fog'\n"
                         "LightSource %s 'point3 from' [%g 0 0] 'rgb I' [1e3 1e3 1e3]\n"
                         "Material 'diffuse' 'rgb reflectance' [0 0 0] Translate 0 0 1 Shape 'disk'";
    const char *fog = uniform_medium("fog", "0 0 0", "1e-3 1e-3 1e-3", "");
    float per_radian = 1e3f * sigma / (4 * PI * h);
    expect_relative(mean_of(16, TEXT(format, fog, "'point'", h)), vec3_splat(per_radian * 2 * atanf(1 / h)), 0.01f,
                    "point");
    const char *spot = "'spot' 'point3 to' [0 0 0] 'float coneangle' 9 'float conedeltaangle' 0";
    expect_relative(mean_of(16, TEXT(format, fog, spot, h)), vec3_splat(per_radian * PI / 10), 0.01f, "spot");
}

// The edge of a glowing square, through a filter that is sampled and through one that splats.
Test(path, splats_give_the_filters_picture) {
    const char *format = "LookAt 0 0 -1  0 0 0  0 1 0 Camera 'orthographic' PixelFilter 'gaussian' 'bool splat' %s\n"
                         "WorldBegin AreaLightSource 'diffuse' 'bool twosided' true Shape 'disk' 'float radius' 0.6";
    Trace sampled = render_square(12, 4096, TEXT(format, "false"));
    Trace splatted = render_square(12, 4096, TEXT(format, "true"));
    cr_assert(splatted.film.splats);
    for (int y = 0; y < 12; y++) {
        for (int x = 0; x < 12; x++) {
            expect_near(film_color(&splatted.film, x, y), film_color(&sampled.film, x, y), 0.005f,
                        TEXT("pixel %d, %d", x, y));
        }
    }
    expect_scene_refused("PixelFilter 'gaussian' 'bool splat' true 'float xradius' 2 WorldBegin", "at most 1.5");
}
