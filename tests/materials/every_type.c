// Tests that take in every registered material by themselves.
#include "fixture.h"
#include "math/random.h"
#include "math/warp.h"

MATERIAL_SUITE(every_material);

Test(every_material, passes_furnace_chi_square_and_reciprocity) {
    for (const TypeInfo *const *type = material_registry.types; *type; type++) {
        if ((*type)->params[0].required) {
            continue; // it needs a file, which tables.c writes
        }
        MaterialReport report = material_check_type(&workspace.load, (*type)->name, 10);
        expect_passed(&report, (*type)->name);
        cr_expect_gt(report.tests[TEST_CHI_SQUARE].runs, 0, "%s", (*type)->name);
    }
}

static bool takes_texture(const ParamSpec *row) {
    return row->doc && (row->kind == PARAM_FLOAT_TEXTURE || row->kind == PARAM_COLOR_TEXTURE);
}

static bool is_finite_light(Vec3 color, float pdf) {
    return vec3_is_finite(color) && mask_all(color >= 0) && pdf >= 0 && pdf < INFINITY;
}

static bool scatters_finitely(const Bsdf *bsdf, Rng *rng) {
    Vec4 u = rng_vec4(rng);
    BsdfValue value = bsdf_eval(bsdf, warp_sphere(u[0], u[1]));
    u = vec3_select(rng_vec4(rng) < 0.1f, vec3_splat(u[3] < 0.5f ? 0 : ONE_BELOW), u);
    BsdfSample sample;
    bool has_sample = bsdf_sample(bsdf, u, TRANSPORT_CAMERA, &sample);
    return is_finite_light(value.value, value.pdf) && is_finite_light(bsdf_albedo(bsdf), 0) &&
           (!has_sample || (is_finite_light(sample.weight, sample.pdf) && vec3_is_finite(sample.direction)));
}

// A program can give any number, so every input meets values that no table would let through.
Test(every_material, stays_finite_for_wild_inputs_and_views) {
    static const float values[] = {-1e20f, -1, 0, 1e-20f, 1e-3f, 0.5f, 1, 1.0001f, 3, 1e20f};
    static const float cosines[] = {-1, -0.6f, -1e-7f, 0, 1e-7f, 1e-3f, 0.4f, 1};
    Rng rng = rng_seeded(3, 0);
    for (const TypeInfo *const *type = material_registry.types; *type; type++) {
        for (int round = 0; round < 150; round++) {
            const char *text = "";
            for (const ParamSpec *row = (*type)->params; row->name; row++) {
                if (takes_texture(row) && rng_float(&rng) < 0.5f) {
                    float value = values[rng_bits(&rng) % COUNT_OF(values)];
                    text = arena_format(workspace.arena, "%s \"float %s\" %g", text, row->name, value);
                }
            }
            const Material *material = try_material((*type)->name, text);
            bool is_finite = true;
            for (size_t i = 0; material && i < 10 * COUNT_OF(cosines); i++) {
                Bsdf bsdf;
                shade_flat(material, warp_direction(cosines[i % COUNT_OF(cosines)], rng_float(&rng)), &bsdf);
                is_finite &= scatters_finitely(&bsdf, &rng);
            }
            if (!is_finite) {
                cr_expect_fail("%s with%s", (*type)->name, text);
                break;
            }
        }
    }
}

// The two take different routes: one is prepared while loading, with tables for its own roughness.
Test(every_material, looks_the_same_with_a_program_as_with_a_constant) {
    for (const TypeInfo *const *type = material_registry.types; *type; type++) {
        for (const ParamSpec *row = (*type)->params; row->name; row++) {
            if (!takes_texture(row)) {
                continue;
            }
            const char *value =
                strstr(row->name, "eta") == row->name || strstr(row->name, ".eta") || strstr(row->name, "index")
                    ? "1.4"
                    : "0.03";
            const char *constant = arena_format(workspace.arena, "\"float %s\" %s", row->name, value);
            const char *program = arena_format(workspace.arena, "\"string %s\" \"position x %s +\"", row->name, value);
            expect_near(albedo_from(make_material((*type)->name, program), direction_at(40)),
                        albedo_from(make_material((*type)->name, constant), direction_at(40)), 0.01f,
                        arena_format(workspace.arena, "%s with %s", (*type)->name, program));
        }
    }
}
