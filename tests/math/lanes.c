// The kernel's own elementary functions, against the C library's in doubles.
#include "math/lanes_math.h"
#include "math/random.h"

#include <criterion/criterion.h>

static void expect_close(const char *name, float x, float got, double wanted, double tolerance) {
    if (!(fabs(got - wanted) <= tolerance)) {
        cr_assert_fail("%s at %.9g is %.9g, not %.9g", name, x, got, wanted);
    }
}

Test(lanes, functions_are_as_exact_as_they_say) {
    Rng rng = rng_seeded(1, 1);
    for (int i = 0; i < 100000; i++) {
        Vec4 u = 2 * rng_vec4(&rng) - 1;
        double x = 4 * u[0], angle = 100 * u[1], positive = expf(80 * u[2]), base = 3 * u[3] + 3.01f;
        expect_close("exp", (float)x, vexp((float)x), exp(x), 6e-7 * exp(x));
        expect_close("log", (float)positive, vlog((float)positive), log(positive), 3e-7 * fabs(log(positive)));
        expect_close("pow", (float)base, vpow((float)base, (float)x), pow(base, x), 1e-7 * pow(base, x));
        expect_close("sin", (float)angle, vsin((float)angle), sin(angle), 3e-7);
        expect_close("cos", (float)angle, vcos((float)angle), cos(angle), 3e-7);
        expect_close("atan2", u[0], vatan2(u[0], u[1]), atan2((double)u[0], (double)u[1]), 5e-7);
        expect_close("acos", u[2], vacos(u[2]), acos((double)u[2]), 5e-7);
    }
}

Test(lanes, any_number_gives_a_safe_index) {
    const float wild[] = {NAN, INFINITY, -INFINITY, 1e30f, -1};
    for (size_t i = 0; i < COUNT_OF(wild); i++) {
        cr_expect(to_index(wild[i], 9) >= 0 && to_index(wild[i], 9) <= 9, "%g", wild[i]);
    }
}
