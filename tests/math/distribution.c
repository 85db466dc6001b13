#include "math/distribution.h"

#include "math/random.h"
#include "support/workspace.h"

TestSuite(distribution, .init = workspace_open, .fini = workspace_close);

Test(distribution, cells_are_drawn_by_weight_in_order_and_empty_ones_never) {
    enum { WIDTH = 37, HEIGHT = 5, STEPS = 1000 };
    float weights[WIDTH * HEIGHT];
    float total = 0;
    Rng rng = rng_seeded(1, 0);
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        weights[i] = i % 3 == 0 || i / WIDTH == 2 ? 0 : powf(rng_float(&rng), 4);
        total += weights[i];
    }
    Distribution table = distribution_create(weights, WIDTH, HEIGHT, workspace.arena);
    float fractions[WIDTH * HEIGHT] = {0};
    bool is_ordered = true;
    for (int j = 0; j < STEPS; j++) {
        float last = 0;
        for (int i = 0; i < STEPS; i++) {
            Vec2 point = distribution_sample(&table, (Vec2){((float)i + 0.5f) / STEPS, ((float)j + 0.5f) / STEPS});
            fractions[(int)(point.y * HEIGHT) * WIDTH + (int)(point.x * WIDTH)] += 1.0f / (STEPS * STEPS);
            is_ordered &= point.x >= last;
            last = point.x;
        }
    }
    cr_expect(is_ordered, "stratified numbers give stratified points");
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        int row = i / WIDTH;
        cr_expect_float_eq(fractions[i], weights[i] / total, weights[i] > 0 ? 5e-4 : 0);
        cr_expect_float_eq(distribution_density(&table, i % WIDTH, row), weights[i] / total * WIDTH * HEIGHT, 1e-4);
    }
}

Test(distribution, the_ends_of_the_range_and_a_black_table_are_safe) {
    const float tables[][4] = {{0, 1, 0, 0}, {0, 0, 0, 0}, {1e30f, 1e-30f, 0, 1}};
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        Distribution table = distribution_create(tables[i], 2, 2, workspace.arena);
        for (int corner = 0; corner < 4; corner++) {
            Vec2 point = distribution_sample(&table, (Vec2){corner & 1 ? ONE_BELOW : 0, corner & 2 ? ONE_BELOW : 0});
            cr_expect(point.x >= 0 && point.x <= 1 && point.y >= 0 && point.y <= 1);
        }
    }
}
