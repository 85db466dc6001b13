#include "fixture.h"
#include "materials/lobes/metal.h"

#include <complex.h>

MATERIAL_SUITE(materials);

Test(materials, diffuse_is_lambertian_on_both_sides) {
    const Material *material = make_material("diffuse", "\"rgb reflectance\" [0.2 0.5 3]");
    for (int side = -1; side <= 1; side += 2) {
        Bsdf bsdf;
        shade_flat(material, direction_at(30) * (float)side, &bsdf);
        Vec3 light = direction_at(60) * (float)side;
        expect_near(bsdf_eval(&bsdf, light).value, vec3(0.2f, 0.5f, 1) * (0.5f / PI), 1e-6f, "same side");
        expect_near(bsdf_eval(&bsdf, -light).value, vec3_splat(0), 0, "other side");
    }
}

Test(materials, metal_follows_fresnel_in_complex_numbers) {
    const Vec3 eta = {0.15f, 1.1f, 2.9f};
    const Vec3 k = {3.6f, 2.4f, 0};
    MetalIndex index = metal_index(eta, k);
    for (int step = 0; step <= 10; step++) {
        double cosine = step / 10.0;
        Vec3 wanted = {0};
        for (int i = 0; i < 3; i++) {
            double complex squared = cpow(eta[i] + k[i] * I, 2);
            double complex root = csqrt(squared - 1 + cosine * cosine);
            double across = cabs((cosine - root) / (cosine + root));
            double along = cabs((squared * cosine - root) / (squared * cosine + root));
            wanted[i] = (float)(across * across + along * along) / 2;
        }
        expect_near(fresnel_metal(&index, (float)cosine), wanted, 1e-5f, "reflectance");
    }
}

Test(materials, metal_reflectance_is_its_colour_head_on) {
    Vec3 seen = albedo_from(make_material("conductor", "\"rgb reflectance\" [0.9 0.5 0.1]"), direction_at(0));
    expect_near(seen, vec3(0.9f, 0.5f, 0.1f), 1e-4f, "given");
    expect_near(albedo_from(make_material("conductor", ""), direction_at(0)), vec3(0.955f, 0.638f, 0.538f), 2e-3f,
                "copper");
    cr_assert_null(try_material("conductor", "\"float reflectance\" 1 \"float k\" 2"));
    expect_message("not both");
}

Test(materials, glass_follows_snell_and_scales_only_camera_paths) {
    const Material *glass = make_material("dielectric", "");
    Bsdf bsdf;
    shade_flat(glass, direction_at(30), &bsdf);
    SpecularLobes lobes = bsdf_specular(&bsdf);
    expect_near(lobes.reflected.direction, direction_at(-30), 1e-6f, "mirror");
    expect_near(lobes.transmitted.direction, -direction_at(degrees(asinf(0.5f / 1.5f))), 1e-6f, "Snell");
    expect_near(lobes.reflected.weight + lobes.transmitted.weight, vec3_splat(1), 1e-6f, "all the light");

    BsdfSample sample;
    cr_assert(bsdf_sample(&bsdf, vec3_splat(0.9f), TRANSPORT_CAMERA, &sample));
    expect_near(sample.weight, vec3_splat(1 / 2.25f), 1e-6f, "camera");
    cr_assert(bsdf_sample(&bsdf, vec3_splat(0.9f), TRANSPORT_PHOTON, &sample));
    expect_near(sample.weight, vec3_splat(1), 1e-6f, "photon");

    shade_flat(glass, -direction_at(45), &bsdf);
    lobes = bsdf_specular(&bsdf);
    cr_expect_eq(lobes.transmitted.lobes, 0);
    expect_near(lobes.reflected.weight, vec3_splat(1), 0, "total internal reflection");
}

Test(materials, a_pane_reflects_from_both_faces) {
    Bsdf bsdf;
    shade_flat(make_material("thindielectric", ""), -direction_at(0), &bsdf);
    SpecularLobes lobes = bsdf_specular(&bsdf);
    expect_near(lobes.reflected.weight, vec3_splat(0.08f / 1.04f), 1e-6f, "reflected");
    expect_near(lobes.transmitted.direction, direction_at(0), 1e-6f, "straight on");
}

Test(materials, lossless_ones_fill_the_furnace) {
    static const char *const cases[][2] = {
        {"diffuse", "\"float reflectance\" 1"},
        {"dielectric", ""},
        {"dielectric", "\"float roughness\" 1e-4"},
        {"thindielectric", ""},
        {"conductor", "\"float reflectance\" 1 \"float roughness\" 1e-4"},
        {"coateddiffuse", "\"float reflectance\" 1 \"float thickness\" 0 \"integer maxdepth\" 1000"},
        {"coatedconductor", "\"float reflectance\" 1 \"float thickness\" 0"},
        {"diffusetransmission", "\"float reflectance\" 0.3 \"float transmittance\" 0.7"},
        {"shader", "\"float Kd\" 1 \"float Kr\" 1 \"float Kt\" 1 \"float translucency\" 1"},
        {"subsurface", "\"float sigma_a\" 0"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const Material *material = make_material(cases[i][0], cases[i][1]);
        for (int angle = 0; angle < 180; angle += 55) {
            expect_near(albedo_from(material, direction_at((float)angle)), vec3_splat(1), 0.005f, cases[i][0]);
        }
    }
}

// Head-on, a white GGX lobe of width alpha peaks at 1 / (4 pi alpha^2).
static float width_of(const char *type, const char *params) {
    Bsdf bsdf;
    shade_flat(make_material(type, arena_format(workspace.arena, "\"float reflectance\" 1 %s", params)),
               direction_at(0), &bsdf);
    return 1 / sqrtf(4 * PI * bsdf_eval(&bsdf, direction_at(0)).value[0]);
}

Test(materials, each_dialect_has_its_own_roughness) {
    cr_assert_float_eq(width_of("conductor", "\"float roughness\" 0.1"), 0.316, 0.001);
    cr_assert_float_eq(width_of("metal", "\"float roughness\" 0.1"), 0.46, 0.005);
    cr_assert_float_eq(width_of("metal", "\"float roughness\" 0"), 0.047, 0.001);
    cr_assert_float_eq(width_of("metal", "\"float roughness\" 0.1 \"bool remaproughness\" false"), 0.1, 0.001);
}

Test(materials, declare_no_more_lobes_than_they_have) {
    static const struct {
        const char *type, *params;
        unsigned lobes;
    } cases[] = {
        {"diffuse", "\"float reflectance\" 0", 0},
        {"interface", "", 0},
        {"conductor", "", LOBE_SPECULAR},
        {"conductor", "\"string roughness\" \"uv x\"", LOBE_NON_DELTA},
        {"coateddiffuse", "", LOBE_NON_DELTA | LOBE_SPECULAR},
        {"coateddiffuse", "\"float roughness\" 0.1", LOBE_NON_DELTA},
        {"coatedconductor", "", LOBE_SPECULAR},
        {"glass", "", LOBE_SPECULAR | LOBE_TRANSMIT},
        {"glass", "\"float Kt\" 0", LOBE_SPECULAR},
        {"uber", "", LOBE_NON_DELTA},
        {"shader", "\"string Kd\" \"position\" \"string Ks\" \"uv x\" \"float roughness\" 0", LOBE_NON_DELTA},
        {"shader", "\"string Kt\" \"uv x\"", LOBE_SPECULAR | LOBE_TRANSMIT},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        cr_expect_eq(make_material(cases[i].type, cases[i].params)->lobes, cases[i].lobes, "%s %s", cases[i].type,
                     cases[i].params);
    }
}

Test(materials, shader_shares_are_literal_until_they_pass_one) {
    const Material *modest = make_material("shader", "\"rgb Kd\" [0.5 0.2 0] \"float Kr\" 0.25");
    expect_near(albedo_from(modest, direction_at(50)), vec3(0.75f, 0.45f, 0.25f), 2e-3f, "modest");
    const Material *greedy = make_material("shader", "\"rgb Kd\" [1 0.5 0] \"float Kr\" 1");
    expect_near(albedo_from(greedy, direction_at(50)), vec3(1, 0.75f, 0.5f), 2e-3f, "greedy");
}

Test(materials, constants_need_no_detail_cutouts_or_light) {
    const Material *plain =
        make_material("shader", "\"string Kd\" \"0.2 0.3 +\" \"float opacity\" 1 \"float emission\" 0");
    cr_assert(!plain->needs_detail && plain->opacity == NO_NODE && plain->emission == NO_NODE);
    const Material *lace = make_material("shader", "\"string opacity\" \"uv x\" \"rgb emission\" [0 0 2]");
    cr_assert(lace->needs_detail && lace->opacity != NO_NODE && lace->emission != NO_NODE);
}

// At 60 degrees, Fresnel's law gives 0.0892 into glass and 1 out of it.
Test(materials, v3_plastic_has_its_sheen_on_the_front_only) {
    const Material *plastic = make_material("plastic", "\"rgb Kd\" [0 0 0]");
    Bsdf front;
    Bsdf back;
    shade_flat(plastic, direction_at(60), &front);
    shade_flat(plastic, direction_at(120), &back);
    float ratio = bsdf_eval(&back, direction_at(-120)).value[0] / bsdf_eval(&front, direction_at(-60)).value[0];
    cr_assert_float_eq(ratio, 0.0892, 1e-3);
}

static Vec3 mixed_color(const Material *mix, float x) {
    enum { STEPS = 1000 };
    Surface surface = material_test_surface(direction_at(0));
    surface.position[0] = x;
    Vec3 sum = {0};
    for (int i = 0; i < STEPS; i++) {
        Bsdf bsdf;
        material_bsdf(mix, &surface, ((float)i + 0.5f) / STEPS, &bsdf);
        sum += bsdf_albedo(&bsdf);
    }
    return sum / STEPS;
}

static const Material *mix_of(const Material *first, const Material *second, const char *amount) {
    Node node = graph_parse(&workspace.load, source_from_text("amount", amount, workspace.arena));
    const Material *mix = material_mix(&workspace.load, first, second, node, NO_PLACE);
    cr_assert(mix);
    return mix;
}

Test(materials, mixes_nest_and_weigh_by_opacity) {
    const Material *red = make_material("diffuse", "\"rgb reflectance\" [1 0 0]");
    const Material *green = make_material("diffuse", "\"rgb reflectance\" [0 1 0]");
    const Material *blue = make_material("diffuse", "\"rgb reflectance\" [0 0 1]");
    const Material *nested = mix_of(mix_of(red, green, "0.25"), blue, "position x");
    expect_near(mixed_color(nested, 0.2f), vec3(0.6f, 0.2f, 0.2f), 2e-3f, "nested");
    expect_near(mixed_color(nested, 7), vec3(0, 0, 1), 0, "past 1");

    const Material *veil = mix_of(make_material("interface", ""), green, "0.3");
    Vec3 opacity;
    cr_assert(graph_constant(workspace.load.graph, veil->opacity, &opacity));
    cr_assert_float_eq(opacity[0], 0.3, 1e-6);
    expect_near(mixed_color(veil, 0), vec3(0, 1, 0), 0, "what is hit");
}
