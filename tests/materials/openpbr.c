// OpenPBR against its specification, and in the white furnace.
#include "fixture.h"
#include "math/fresnel.h"
#include "math/warp.h"
#include "support/scene_text.h"

MATERIAL_SUITE(openpbr);

static const Material *openpbr(const char *params) {
    return make_material("openpbr", with_double_quotes(params));
}

static Vec3 mirrored_fraction(const Material *material, float degrees) {
    Bsdf bsdf;
    shade_flat(material, direction_at(degrees), &bsdf);
    return bsdf_specular(&bsdf).reflected.weight;
}

static const char *const white_bases[] = {
    "",
    "'float base_diffuse_roughness' 1",
    "'float base_metalness' 1",
    "'float base_metalness' 1 'float specular_roughness_anisotropy' 0.8",
    "'float base_metalness' 0.4 'float transmission_weight' 0.5",
    "'float transmission_weight' 1",

    "'float transmission_weight' 1 'bool geometry_thin_walled' true",
    "'float subsurface_weight' 1 'rgb subsurface_color' [1 1 1] 'bool geometry_thin_walled' true",
    "'float subsurface_weight' 1 'rgb subsurface_color' [1 1 1]",
    "'float specular_weight' 4",
};
static const char *const white_covers[] = {
    "",
    "'float coat_weight' 1",
    "'float coat_weight' 0.7 'float coat_roughness' 0.5 'float coat_roughness_anisotropy' 0.5",
    "'float fuzz_weight' 1",
    "'float fuzz_weight' 0.5 'float fuzz_roughness' 0.9 'float coat_weight' 1 'float coat_roughness' 0.1",
    "'float thin_film_weight' 1",
};

Test(openpbr, white_keeps_all_light_at_any_roughness_under_any_layers) {
    static const float roughnesses[] = {0, 0.4f, 1}, angles[] = {5, 72, 150};
    for (size_t i = 0; i < COUNT_OF(white_bases) * COUNT_OF(white_covers) * COUNT_OF(roughnesses); i++) {
        size_t pair = i / COUNT_OF(roughnesses);
        const char *params =
            arena_format(workspace.arena, "'rgb base_color' [1 1 1] 'float specular_roughness' %g %s %s",
                         roughnesses[i % COUNT_OF(roughnesses)], white_bases[pair / COUNT_OF(white_covers)],
                         white_covers[pair % COUNT_OF(white_covers)]);
        // Layers take the light that comes up to them as even, which that of glass and of rough diffuse is not.
        bool is_estimated = (strstr(params, "transmission") || strstr(params, "diffuse_roughness")) &&
                            pair % COUNT_OF(white_covers) > 0;
        const Material *material = openpbr(params);
        for (size_t k = 0; k < COUNT_OF(angles); k++) {
            expect_near(albedo_from(material, warp_direction(cosf(radians(angles[k])), 0.07f)),
                        vec3_splat(is_estimated ? 0.98f : 0.995f), is_estimated ? 0.03f : 0.015f,
                        arena_format(workspace.arena, "%s at %g", params, angles[k]));
        }
    }
}

Test(openpbr, a_rough_bubble_keeps_all_light) {
    const Material *bubble =
        openpbr("'float transmission_weight' 1 'float specular_ior' 0.75 'float specular_roughness' 0.7");
    for (int degrees = 5; degrees < 180; degrees += 34) {
        expect_near(albedo_from(bubble, direction_at((float)degrees)), vec3_splat(1), 0.01f, "albedo");
    }
}

Test(openpbr, a_tilted_normal_loses_no_light) {
    for (size_t i = 0; i < COUNT_OF(white_bases); i++) {
        const char *params = arena_format(
            workspace.arena, "'float base_color' 1 'rgb geometry_normal' [0.6 0.3 0.7] %s", white_bases[i]);
        for (int degrees = -70; degrees <= 70; degrees += 70) {
            expect_near(albedo_from(openpbr(params), direction_at((float)degrees)), vec3_splat(1), 0.02f, params);
        }
    }
}

Test(openpbr, every_base_under_every_cover_passes_chi_square_and_reciprocity) {
    for (size_t i = 0; i < COUNT_OF(white_bases) * COUNT_OF(white_covers); i++) {
        const char *params = arena_format(
            workspace.arena,
            "'rgb base_color' [1 0.6 0.2] 'rgb transmission_color' [1 1 0.5] 'float specular_roughness' 0.5 %s %s",
            white_bases[i / COUNT_OF(white_covers)], white_covers[i % COUNT_OF(white_covers)]);
        MaterialReport report = {0};
        material_check(openpbr(params), true, params, workspace.arena, &report);
        expect_passed(&report, "openpbr");
    }
}

Test(openpbr, the_base_colour_is_the_fraction_of_what_the_highlight_leaves) {
    const Material *paint = openpbr("'rgb base_color' [0.8 0.4 0.1] 'float specular_roughness' 0");
    expect_near(albedo_from(paint, direction_at(0)), 0.04f + 0.96f * vec3(0.8f, 0.4f, 0.1f), 0.003f, "head-on");
}

Test(openpbr, the_specular_weight_multiplies_the_head_on_reflectance) {
    expect_near(mirrored_fraction(openpbr("'float specular_weight' 0.25 'float specular_roughness' 0"), 0),
                vec3_splat(0.01f), 1e-5f, "a quarter of 4%");
}

Test(openpbr, a_metal_has_its_colour_head_on_and_its_tint_at_82_degrees) {
    Vec3 color = vec3(0.9f, 0.6f, 0.3f), tint = vec3(1, 0.9f, 0.7f);
    const Material *metal =
        openpbr("'float base_metalness' 1 'float specular_roughness' 0 'rgb base_color' [0.9 0.6 0.3]"
                "'rgb specular_color' [1 0.9 0.7]");
    expect_near(mirrored_fraction(metal, 0), color, 1e-4f, "head-on");
    expect_near(mirrored_fraction(metal, acosf(1.0f / 7) * 180 / PI), tint * (color + (1 - color) * powf(6.0f / 7, 5)),
                1e-3f, "edge");
}

Test(openpbr, a_coat_darkens_as_an_interfaced_lambertian_unless_told_not_to) {
    const char *base = "'float base_color' 0.5 'float specular_ior' 1.5 'float coat_ior' 1.5 'float coat_weight' 1";
    float trapped = 0.5963f; // 1 - (1 - the mean Fresnel factor) / 1.5^2
    expect_near(albedo_from(openpbr(base), direction_at(0)),
                vec3_splat(0.04f + 0.96f * 0.5f * (1 - trapped) / (1 - 0.5f * trapped)), 0.004f, "darkened");
    expect_near(
        albedo_from(openpbr(arena_format(workspace.arena, "%s 'float coat_darkening' 0", base)), direction_at(0)),
        vec3_splat(0.04f + 0.96f * 0.5f), 0.004f, "not darkened");
}

Test(openpbr, a_thin_pane_sums_the_reflections_between_its_faces) {
    const Material *pane =
        openpbr("'float transmission_weight' 1 'float specular_roughness' 0 'bool geometry_thin_walled' true");
    float face = fresnel_dielectric(cosf(radians(60)), 1.5f);
    expect_near(mirrored_fraction(pane, 60), vec3_splat(2 * face / (1 + face)), 1e-4f, "reflected");
}

// A quarter of a green wave, of an index between the air's and the glass's, cancels the reflection of green.
Test(openpbr, a_quarter_wave_film_is_a_lens_coating) {
    const char *glass =
        "'float base_weight' 0 'float specular_roughness' 0 'float thin_film_weight' 1 'float thin_film_ior' 1.2247";
    Vec3 coated =
        mirrored_fraction(openpbr(arena_format(workspace.arena, "%s 'float thin_film_thickness' 0.11", glass)), 0);
    cr_expect_lt(coated[1], 0.001f);
    cr_expect_gt(minf(coated[0], coated[2]), coated[1] + 0.001f, "what is left is purple");
    expect_near(
        mirrored_fraction(openpbr(arena_format(workspace.arena, "%s 'float thin_film_thickness' 0", glass)), 70),
        vec3_splat(fresnel_dielectric(cosf(radians(70)), 1.5f)), 1e-4f, "no film");
    float face = square(0.2247f / 2.2247f);
    expect_near(
        mirrored_fraction(openpbr(arena_format(workspace.arena, "%s 'float thin_film_thickness' 50", glass)), 0),
        vec3_splat(2 * face / (1 + face)), 2e-4f, "a thick film adds its faces' light");
}

// Round flakes scatter evenly, and a slab of unit depth then returns 0.3413 of a beam that falls straight on it (van de
// Hulst 1980, table 12).
Test(openpbr, the_roughest_fuzz_is_an_isotropic_slab) {
    const Material *dust =
        openpbr("'float base_weight' 0 'float specular_weight' 0 'float fuzz_weight' 1 'float fuzz_roughness' 1");
    expect_near(albedo_from(dust, direction_at(0)), vec3_splat(0.3413f), 0.01f, "head-on");
}
