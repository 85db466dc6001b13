#include "lights/tree.h"

#include "math/random.h"
#include "math/warp.h"
#include "support/workspace.h"

TestSuite(tree, .init = workspace_open, .fini = workspace_close);

static Vec3 random_direction(Rng *rng) {
    Vec4 u = rng_vec4(rng);
    return warp_sphere(u[0], u[1]);
}

// Plain lamps, lamps with a range, spots and flat panels, in a wide, low hall.
static LightBounds *random_glows(uint32_t count, Rng *rng) {
    LightBounds *all_bounds = ARENA_ARRAY(workspace.arena, LightBounds, count);
    for (uint32_t i = 0; i < count; i++) {
        Vec4 u = rng_vec4(rng);
        LightBounds *light_bounds = &all_bounds[i];
        *light_bounds = glow_at(u * vec3(100, 100, 3), 0.1f + u[3]);
        light_bounds->anchor = light_bounds->bounds.low;
        light_bounds->range = i % 4 == 1 ? 30 : INFINITY;
        light_bounds->axis = i % 4 >= 2 ? random_direction(rng) : vec3_splat(0);
        light_bounds->cos_cutoff = i % 4 == 2 ? rng_float(rng) : 0;
        light_bounds->is_flat = i % 4 == 3;
    }
    return all_bounds;
}

static float irradiance_from(const LightBounds *light_bounds, const SampleContext *context) {
    Vec3 offset = context->position - light_bounds->anchor;
    float distance = vec3_length(offset);
    float ahead = vec3_is_zero(light_bounds->axis) ? 1 : vec3_dot(offset, light_bounds->axis) / distance;
    float facing = maxf(-vec3_dot(offset, context->normal) / distance, 0);
    float fade = maxf(1 - square(square(distance / light_bounds->range)), 0);
    return ahead > light_bounds->cos_cutoff ? light_bounds->intensity * ahead * facing * fade / square(distance) : 0;
}

// Checks the probabilities, and returns the mean variance of one sample as a fraction of the squared irradiance.
static double check_tree(uint32_t count) {
    enum { RECEIVERS = 100 };
    Rng rng = rng_seeded(count, 0);
    const LightBounds *all_bounds = random_glows(count, &rng);
    LightTree tree = tree_build(all_bounds, count, workspace.arena);
    double variance = 0;
    for (int r = 0; r < RECEIVERS; r++) {
        SampleContext context = {rng_vec4(&rng) * vec3(100, 100, 0) - vec3(0, 0, 1),
                                 vec3_normalize(random_direction(&rng) + vec3(0, 0, 1.5f))};
        double total = 0;
        double mean = 0;
        double second_moment = 0;
        for (uint32_t i = 0; i < count; i++) {
            float probability = tree_probability(&tree, &context, i, true);
            float light = irradiance_from(&all_bounds[i], &context);
            if (light > 0 && !(probability > 0)) {
                cr_assert_fail("light %u of %u reaches, but is never chosen", i, count);
            }
            total += probability;
            mean += light;
            second_moment += light > 0 ? (double)light * light / probability : 0;
        }
        cr_expect_leq(total, 1.0001);
        variance += mean > 0 ? (second_moment / (mean * mean) - 1) / RECEIVERS : 0;
        TreeSample drawn = tree_sample(&tree, &context, rng_float(&rng), true);
        cr_expect(drawn.probability == 0 ||
                  fabsf(drawn.probability / tree_probability(&tree, &context, drawn.light, true) - 1) < 1e-4f);
    }
    return variance;
}

Test(tree, no_light_is_missed_and_a_thousand_are_no_noisier_than_ten) {
    for (uint32_t count = 1; count <= TREE_WIDTH; count++) {
        cr_expect_lt(check_tree(count), 0.01, "one node weighs each of %u lights by itself", count);
    }
    double thousand = check_tree(1000);
    cr_expect_lt(thousand, 2, "%g", thousand);
    cr_expect_lt(thousand, check_tree(10));
}

Test(tree, lights_in_one_place_are_chosen_by_intensity_and_dark_ones_never) {
    enum { COUNT = 100 };
    LightBounds all_bounds[COUNT];
    for (int i = 0; i < COUNT; i++) {
        all_bounds[i] = glow_at(vec3(0, 0, 1), (float)i);
    }
    LightTree tree = tree_build(all_bounds, COUNT, workspace.arena);
    for (uint32_t i = 0; i < COUNT; i++) {
        cr_expect_float_eq(tree_probability(&tree, &(SampleContext){0}, i, true), (float)i / 4950, 1e-6);
    }
}
