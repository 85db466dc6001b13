#include "math/chi_square.h"

#include "math/warp.h"

#include <criterion/criterion.h>

// Draws from the density cos^drawn, gives up on a fraction of its tries, and claims cos^claimed.
typedef struct PowerLobe {
    float drawn, claimed, lost;
} PowerLobe;

static bool sample(const void *data, Vec3 u, Vec3 *direction) {
    const PowerLobe *lobe = data;
    *direction = warp_direction(powf(1 - u[0], 1 / (lobe->drawn + 1)), u[1]);
    return u[2] >= lobe->lost;
}

static float pdf(const void *data, Vec3 direction) {
    const PowerLobe *lobe = data;
    return direction[2] > 0 ? (lobe->claimed + 1) * powf(direction[2], lobe->claimed) / (2 * PI) : 0;
}

static ChiSquare run(PowerLobe lobe, uint32_t seed) {
    return chi_square_sphere((SphereSampler){sample, pdf, &lobe}, 50000, seed);
}

Test(chi_square, passes_a_right_sampler_with_uniform_p_values) {
    enum { RUNS = 20 };
    double mean = 0;
    for (uint32_t seed = 0; seed < RUNS; seed++) {
        float power = seed % 2 ? 1 : 2000;
        ChiSquare result = run((PowerLobe){power, power, 0}, seed);
        cr_assert_gt(result.p_value, CHI_SQUARE_LEAST_P);
        cr_assert_float_eq(result.claimed, 1, 2e-3);
        mean += result.p_value / RUNS;
    }
    cr_assert_float_eq(mean, 0.5, 0.25);
}

Test(chi_square, fails_a_wrong_shape_or_a_wrong_total) {
    cr_assert_lt(run((PowerLobe){1.25f, 1, 0}, 1).p_value, CHI_SQUARE_LEAST_P);
    cr_assert_lt(run((PowerLobe){1, 1, 0.08f}, 1).p_value, CHI_SQUARE_LEAST_P);
}
