#include "fixture.h"
#include "image/image.h"
#include "math/random.h"
#include "math/warp.h"
#include "shaderlang/texture.h"
#include "support/files.h"

MATERIAL_SUITE(normals);

static Vec3 normal_at(const Material *material, const Surface *surface) {
    Bsdf bsdf;
    material_bsdf(material, surface, 0.5f, &bsdf);
    return bsdf.frame.z;
}

static const Material *bumpy(const char *height) {
    return make_material("shader", arena_format(workspace.arena, "\"float Kd\" 1 \"string bump\" \"%s\"", height));
}

Test(normals, bump_tilts_by_the_slope_in_any_coordinates) {
    Surface surface = material_test_surface(direction_at(0));
    surface.position = vec3(300, -20, 0);
    surface.dpdu = vec3(4, 0, 0);
    surface.dpdv = vec3(1, -2, 0); // skewed and mirrored
    surface.object_dpdu = 2 * surface.dpdu;
    surface.object_dpdv = 2 * surface.dpdv;
    for (int i = 0; i < 2; i++) {
        surface.footprint = i ? 0.5f : 0;
        expect_near(normal_at(bumpy("position x 0.5 *"), &surface), vec3_normalize(vec3(-0.5f, 0, 1)), 3e-3f, "world");
        expect_near(normal_at(bumpy("object_position y"), &surface), vec3_normalize(vec3(0, -2, 1)), 3e-3f, "object");
        expect_near(normal_at(bumpy("uv x"), &surface), vec3_normalize(vec3(-0.25f, -0.125f, 1)), 3e-3f, "uv");
    }
    surface.dpdu = surface.dpdv = vec3_splat(0);
    expect_near(normal_at(bumpy("position y"), &surface), vec3_normalize(vec3(0, -1, 1)), 3e-3f, "without uv");
}

Test(normals, bumps_fade_when_finer_than_the_footprint) {
    const Material *ripples = bumpy("position x 100 * sin 0.01 *");
    Surface surface = material_test_surface(direction_at(0));
    cr_assert_float_eq(normal_at(ripples, &surface)[0], -sqrt(0.5), 0.01);
    surface.footprint = 2;
    for (int i = 0; i < 50; i++) {
        surface.position[0] = 0.013f * (float)i;
        cr_assert_lt(fabsf(normal_at(ripples, &surface)[0]), 0.021f);
    }
}

Test(normals, a_normal_map_file_is_linear_and_wins_over_bump) {
    float texel[] = {0.8f, 0.5f, 0.9f};
    workspace_write_image("normal.exr", &(Image){1, 1, 3, texel});
    const Material *material =
        make_material("diffuse", "\"string normalmap\" \"normal.exr\" \"string displacement\" \"uv y\"");
    cr_assert(texture_load_images(&workspace.load));
    Surface surface = material_test_surface(direction_at(0));
    surface.dpdu = vec3(0, 3, 0);
    surface.dpdv = vec3(-1, 0, 0);
    expect_near(normal_at(material, &surface), vec3(0, 0.6f, 0.8f), 2e-3f, "along u");

    cr_assert_null(try_material("diffuse", "\"string normalmap\" \"absent.png\""));
    expect_message("absent.png");
}

Test(normals, glass_loses_no_light_however_its_normal_leans) {
    const Material *glass = make_material("dielectric", "");
    Rng rng = rng_seeded(5, 0);
    for (int i = 0; i < 20000; i++) {
        Vec4 u = rng_vec4(&rng);
        Surface surface = material_test_surface(warp_sphere(u[0], u[1]));
        surface.normal = warp_cosine(u[2], u[3]);
        Bsdf bsdf;
        material_bsdf(glass, &surface, 0.5f, &bsdf);
        SpecularLobes both = bsdf_specular(&bsdf);
        const BsdfSample lobes[] = {both.reflected, both.transmitted};
        float total = 0;
        for (int lobe = 0; lobe < 2; lobe++) {
            bool crosses = lobes[lobe].direction[2] * surface.view[2] < 0;
            total += crosses == ((lobes[lobe].lobes & LOBE_TRANSMIT) != 0) ? lobes[lobe].weight[0] : 0;
        }
        if (fabsf(total - 1) > 1e-5f || bsdf.frame.z[2] < 0) {
            cr_assert_fail("keeps %g of the light in round %d", total, i);
        }
    }
}
