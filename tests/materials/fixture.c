#include "fixture.h"

#include "math/random.h"

void materials_open(void) {
    workspace_open();
    workspace.load.graph = graph_create(workspace.arena);
}

Material *try_material(const char *type, const char *params) {
    Params list = {0};
    cr_assert(params_from_text(params, workspace.arena, &workspace.diag, &list), "%s", workspace.messages);
    return material_create(&workspace.load, type, &list);
}

Material *make_material(const char *type, const char *params) {
    Material *material = try_material(type, params);
    cr_assert(material, "%s", workspace.messages);
    return material;
}

Vec3 direction_at(float angle_degrees) {
    return vec3(sinf(radians(angle_degrees)), 0, cosf(radians(angle_degrees)));
}

void shade_flat(const Material *material, Vec3 view, Bsdf *bsdf) {
    Surface surface = material_test_surface(view);
    material_bsdf(material, &surface, 0.5f, bsdf);
}

Vec3 albedo_from(const Material *material, Vec3 view) {
    enum { BATCHES = 100, BATCH = 500 };
    Bsdf bsdf;
    shade_flat(material, view, &bsdf);
    Rng rng = rng_seeded(7, 0);
    Vec3 total = {0};
    for (int batch = 0; batch < BATCHES; batch++) {
        Vec3 sum = {0};
        for (int i = 0; i < BATCH; i++) {
            Vec4 u = rng_vec4(&rng);
            u[2] = minf(((float)i + u[2]) / BATCH, ONE_BELOW);
            BsdfSample sample;
            if (bsdf_sample(&bsdf, u, TRANSPORT_PHOTON, &sample)) {
                sum += sample.weight;
            }
        }
        total += sum / BATCH;
    }
    return total / BATCHES;
}

void expect_passed(const MaterialReport *report, const char *name) {
    cr_expect_gt(report->tests[TEST_VALID].runs, 0, "%s was never made", name);
    for (int test = 0; test < MATERIAL_TESTS; test++) {
        const TestOutcome *outcome = &report->tests[test];
        cr_expect_eq(outcome->failures, 0, "%s fails %s %d times: %s", name, material_test_name(test),
                     outcome->failures, outcome->first_failure);
    }
}
