// The path tracer, against closed forms.
#include "integrators/scenes.h"

TestSuite(path, .init = workspace_open, .fini = workspace_close);

// Inside a glowing ball that reflects half, each bounce adds half of the last.
Test(path, depth_counts_scattering_events) {
    for (int depth = 0; depth <= 6; depth += 2) {
        const char *text = TEXT(FILM(32) "Integrator \"path\" \"integer maxdepth\" %d WorldBegin\n"
                                         "AreaLightSource \"diffuse\" ReverseOrientation Shape \"sphere\"",
                                depth);
        expect_relative(mean_of(text, 64), vec3_splat(2 - ldexpf(1, -depth)), 0.005f, text);
    }
}

Test(path, lossless_things_vanish_in_a_white_furnace) {
    const char *const things[] = {
        "Material \"diffuse\" \"rgb reflectance\" [1 1 1] Shape \"sphere\" \"float radius\" 0.6 Material "
        "\"dielectric\"",
        "MakeNamedMedium \"m\" \"string type\" \"homogeneous\" \"rgb sigma_a\" [0 0 0] \"rgb sigma_s\" [1 2 4] \"float "
        "g\" 0.7\n"
        "MediumInterface \"m\" \"\" Material \"dielectric\" \"float eta\" 1.33",
        "MakeNamedMedium \"m\" \"string type\" \"water\" \"rgb sigma_a\" [0 0 0] \"rgb sigma_s\" [1 2 4] \"string "
        "density\" \"position x 1 +\"\n"
        "MediumInterface \"m\" \"\" Material \"interface\"",
        "Material \"subsurface\" \"rgb sigma_a\" [0 0 0] \"rgb sigma_s\" [2 4 6]",
        "Material \"diffusetransmission\" \"rgb reflectance\" [0.3 0.4 0.5] \"rgb transmittance\" [0.7 0.6 0.5]",
    };
    for (size_t i = 0; i < COUNT_OF(things); i++) {
        const char *text = TEXT("LookAt 0 0 -5  0 0 0  0 1 0 Camera \"perspective\" \"float fov\" 16\n" FILM(
                                    32) "Integrator \"photon\" \"integer maxdepth\" 400 WorldBegin LightSource "
                                        "\"infinite\" %s Shape \"sphere\"",
                                things[i]);
        expect_relative(mean_of(text, 128), vec3_splat(1), 0.01f, things[i]);
    }
}

// With an index of 1 the walk is a half space's, whose albedo Chandrasekhar gives.
Test(path, a_subsurface_walk_reflects_as_a_half_space) {
    const char *text = "LookAt 0 2 0  0 0 0  0 0 1 Camera \"orthographic\"\n" FILM(
        32) "WorldBegin LightSource \"infinite\"\n"
            "Material \"subsurface\" \"float eta\" 1.0001 \"rgb sigma_a\" [0.5 0.1 0.01] \"rgb sigma_s\" [0.5 0.9 "
            "0.99]\n" LEVEL(0, 2000);
    expect_relative(mean_of(text, 128), vec3(0.11523f, 0.41495f, 0.75272f), 0.015f, "reflected");
}

Test(path, light_is_put_in_the_layer_of_its_way) {
    const char *format = "MakeNamedMedium \"fog\" \"string type\" \"homogeneous\" \"rgb sigma_a\" [0 0 0] \"rgb "
                         "sigma_s\" [0.1 0.1 0.1]\n"
                         "%s LookAt 0 1 0  0 0 0  0 0 1 Camera \"perspective\"\n" FILM(
                             16) "WorldBegin LightSource \"point\" \"point3 from\" [0 3 0]\n" LEVEL(0, 9) "%s";
    const struct {
        const char *medium, *extra;
        bool lit[LIGHT_LAYERS];
    } cases[] = {
        {"", "", {[LAYER_DIRECT] = true}},
        {"", LEVEL(4, 9), {[LAYER_DIRECT] = true, [LAYER_INDIRECT] = true}},
        {"", "Material \"dielectric\"\n" LEVEL(2, 9), {[LAYER_CAUSTIC] = true, [LAYER_INDIRECT] = true}},
        {"MediumInterface \"fog\"", "", {[LAYER_DIRECT] = true, [LAYER_INDIRECT] = true, [LAYER_INSCATTER] = true}},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Trace trace = render_text(workspace.arena, TEXT(format, cases[i].medium, cases[i].extra), 16);
        Vec3 sum = vec3_splat(0);
        for (int layer = 0; layer < LIGHT_LAYERS; layer++) {
            Vec3 mean = picture_mean(&trace.picture.layers[layer]);
            cr_expect_eq(mean[0] > 0, cases[i].lit[layer], "case %zu, layer %d holds %g", i, layer, mean[0]);
            sum += mean;
        }
        expect_relative(sum, picture_mean(&trace.picture.color), 1e-4f, "sum of the layers");
    }
}
