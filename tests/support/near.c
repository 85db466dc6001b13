#include "support/near.h"

static void expect_within(Vec3 got, Vec3 wanted, Vec3 allowed, const char *what) {
    for (int c = 0; c < 3; c++) {
        cr_expect(fabsf(got[c] - wanted[c]) <= allowed[c], "%s: got (%g %g %g), wanted (%g %g %g) within %g", what,
                  got[0], got[1], got[2], wanted[0], wanted[1], wanted[2], allowed[c]);
    }
}

void expect_near(Vec3 got, Vec3 wanted, float tolerance, const char *what) {
    expect_within(got, wanted, vec3_splat(tolerance), what);
}

void expect_relative(Vec3 got, Vec3 wanted, float tolerance, const char *what) {
    expect_within(got, wanted, vec3_abs(wanted) * tolerance, what);
}
