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
static Glow *random_glows(uint32_t count, Rng *rng) {
    Glow *glows = ARENA_ARRAY(workspace.arena, Glow, count);
    for (uint32_t i = 0; i < count; i++) {
        Vec4 u = rng_vec4(rng);
        Glow *glow = &glows[i];
        *glow = glow_at(u * vec3(100, 100, 3), 0.1f + u[3]);
        glow->anchor = glow->bounds.low;
        glow->range = i % 4 == 1 ? 30 : INFINITY;
        glow->axis = i % 4 >= 2 ? random_direction(rng) : vec3_splat(0);
        glow->cos_cutoff = i % 4 == 2 ? rng_float(rng) : 0;
        glow->is_flat = i % 4 == 3;
    }
    return glows;
}

static float irradiance_from(const Glow *glow, const Receiver *receiver) {
    Vec3 offset = receiver->position - glow->anchor;
    float distance = vec3_length(offset);
    float ahead = vec3_is_zero(glow->axis) ? 1 : vec3_dot(offset, glow->axis) / distance;
    float facing = maxf(-vec3_dot(offset, receiver->normal) / distance, 0);
    float fade = maxf(1 - square(square(distance / glow->range)), 0);
    return ahead > glow->cos_cutoff ? glow->intensity * ahead * facing * fade / square(distance) : 0;
}

// Checks the chances, and returns the mean variance of one sample as a share of the squared irradiance.
static double check_tree(uint32_t count) {
    enum { RECEIVERS = 100 };
    Rng rng = rng_seeded(count, 0);
    const Glow *glows = random_glows(count, &rng);
    LightTree tree = tree_build(glows, count, workspace.arena);
    double variance = 0;
    for (int r = 0; r < RECEIVERS; r++) {
        Receiver receiver = {rng_vec4(&rng) * vec3(100, 100, 0) - vec3(0, 0, 1),
                             vec3_normalize(random_direction(&rng) + vec3(0, 0, 1.5f))};
        double total = 0;
        double mean = 0;
        double second_moment = 0;
        for (uint32_t i = 0; i < count; i++) {
            float chance = tree_chance(&tree, &receiver, i);
            float light = irradiance_from(&glows[i], &receiver);
            if (light > 0 && !(chance > 0)) {
                cr_assert_fail("light %u of %u reaches, but is never chosen", i, count);
            }
            total += chance;
            mean += light;
            second_moment += light > 0 ? (double)light * light / chance : 0;
        }
        cr_expect_leq(total, 1.0001);
        variance += mean > 0 ? (second_moment / (mean * mean) - 1) / RECEIVERS : 0;
        uint32_t chosen = 0;
        float chance = tree_sample(&tree, &receiver, rng_float(&rng), &chosen);
        cr_expect(chance == 0 || fabsf(chance / tree_chance(&tree, &receiver, chosen) - 1) < 1e-4f);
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
    Glow glows[COUNT];
    for (int i = 0; i < COUNT; i++) {
        glows[i] = glow_at(vec3(0, 0, 1), (float)i);
    }
    LightTree tree = tree_build(glows, COUNT, workspace.arena);
    for (uint32_t i = 0; i < COUNT; i++) {
        cr_expect_float_eq(tree_chance(&tree, &(Receiver){0}, i), (float)i / 4950, 1e-6);
    }
}
