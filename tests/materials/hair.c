// A hair's lobes depend on where the view meets it, so its laws hold for the mean over its width.
#include "fixture.h"

MATERIAL_SUITE(hair);

// The strand runs along x.
static Vec3 across_its_width(const Material *hair, Vec3 view, Vec3 direction) {
    enum { STEPS = 400 };
    Vec3 sum = {0};
    for (int i = 0; i < STEPS; i++) {
        Surface surface = material_test_surface(view);
        surface.uv.y = ((float)i + 0.5f) / STEPS;
        Bsdf bsdf;
        material_bsdf(hair, &surface, 0.5f, &bsdf);
        sum += bsdf_eval(&bsdf, direction).value;
    }
    return sum / STEPS;
}

Test(hair, that_absorbs_nothing_keeps_all_light) {
    for (int i = 0; i < 9; i++) {
        int row = i / 3;
        const char *params =
            arena_format(workspace.arena, "\"float sigma_a\" 0 \"float beta_m\" %g \"float beta_n\" %g",
                         0.1 + 0.4 * row, 0.1 + 0.4 * (i % 3));
        expect_near(albedo_from(make_material("hair", params), direction_at(9.0f * (float)i)), vec3_splat(1), 0.005f,
                    params);
    }
}

// Only on the cone of a mirror: off it, pbrt's model takes the refraction from the view alone.
Test(hair, is_reciprocal_on_its_specular_cone) {
    const Material *hair = make_material("hair", "\"float alpha\" 0");
    for (int i = 0; i < 12; i++) {
        float along = 0.07f * (float)i, around = 0.5f * (float)i, radius = sqrtf(1 - square(along));
        Vec3 there = vec3(-along, radius * sinf(around), radius * cosf(around));
        expect_relative(across_its_width(hair, vec3(along, 0, radius), there),
                        across_its_width(hair, vec3(-along, 0, radius), there * vec3(-1, -1, 1)), 0.01f, "both ways");
    }
}
