#include "math/sampler.h"

#include <criterion/criterion.h>

enum { LOG_POINTS = 8, POINTS = 1 << LOG_POINTS };

// Every box of area 1 / POINTS with sides that are powers of two holds one point.
static void expect_net(const Vec4 *points) {
    for (int x_bits = 0; x_bits <= LOG_POINTS; x_bits++) {
        bool taken[POINTS] = {0};
        for (int i = 0; i < POINTS; i++) {
            int box = (int)ldexpf(points[i][0], x_bits) + ((int)ldexpf(points[i][1], LOG_POINTS - x_bits) << x_bits);
            cr_assert(!taken[box], "two points share a box of 2^-%d by 2^-%d", x_bits, LOG_POINTS - x_bits);
            taken[box] = true;
        }
    }
}

static SamplePlan plan;

static Vec4 numbers_of(int x, int y, int set) {
    Sampler sampler = sampler_start(&plan, x, y);
    sampler.next_set = set;
    return sampler_next(&plan, &sampler, true);
}

Test(sampler, passes_stratify_every_set_of_a_pixel) {
    sample_plan_init(&plan, 7);
    for (int set = 0; set < SAMPLER_SETS; set += 9) {
        Vec4 points[POINTS];
        bool taken[4][POINTS] = {0};
        for (uint32_t pass = 0; pass < POINTS; pass++) {
            sample_plan_set_pass(&plan, pass);
            points[pass] = numbers_of(41, 1003, set);
            for (int lane = 0; lane < 4; lane++) {
                cr_assert(!taken[lane][(int)(points[pass][lane] * POINTS)]);
                taken[lane][(int)(points[pass][lane] * POINTS)] = true;
            }
        }
        expect_net(points);
    }
}

Test(sampler, neighbouring_pixels_stratify_one_pass) {
    sample_plan_init(&plan, 3);
    Vec4 points[POINTS];
    for (int i = 0; i < POINTS; i++) {
        points[i] = numbers_of(48 + i % 16, 16 + i / 16, 1);
    }
    expect_net(points);
}

Test(sampler, sets_are_independent) {
    sample_plan_init(&plan, 1);
    double sum = 0;
    for (uint32_t pass = 0; pass < 1 << 12; pass++) {
        sample_plan_set_pass(&plan, pass);
        sum += numbers_of(0, 0, 1)[0] * numbers_of(0, 0, 2)[0];
    }
    cr_expect_float_eq(sum / (1 << 12), 0.25, 0.005);
}
