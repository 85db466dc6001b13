#include "math/transform.h"

#include "math/warp.h"
#include "support/near.h"

Test(transform, inverse_undoes_a_mirrored_shear) {
    Transform skew = {vec3(2, 1, 0), vec3(0, -3, 1), vec3(1, 0, 4), vec3(5, 6, 7)};
    Transform inverse;
    cr_assert(transform_invert(&skew, &inverse));
    expect_near(transform_point(&inverse, transform_point(&skew, vec3(1, 2, 3))), vec3(1, 2, 3), 1e-5f, "round trip");
    Transform flat = transform_scale(vec3(1, 0, 1));
    cr_expect(!transform_invert(&flat, &inverse));
}

Test(transform, the_inverse_gain_bounds_every_blend) {
    Transform a = transform_scale(vec3(2, 0.01f, -3));
    Transform turn = transform_rotate(100, vec3(1, 2, 3));
    Transform b = transform_compose(&turn, &a);
    cr_expect_float_eq(transform_blend_inverse_gain(&a, &a), 100, 1e-3f);
    float gain = transform_blend_inverse_gain(&a, &b);
    cr_assert(isfinite(gain));
    for (int i = 0; i <= 20; i++) {
        Transform between = transform_blend(&a, &b, (float)i / 20), inverse;
        cr_assert(transform_invert(&between, &inverse));
        Vec3 rows2 = inverse.x * inverse.x + inverse.y * inverse.y + inverse.z * inverse.z;
        cr_expect(mask_all(rows2 <= gain * gain));
    }
    Transform half_turned = transform_scale(vec3(-2, -0.01f, -3));
    cr_expect(isinf(transform_blend_inverse_gain(&a, &half_turned)));
}

Test(transform, motion_turns_at_a_steady_rate) {
    const float angles[] = {90, 170, 179.9f};
    for (size_t i = 0; i < COUNT_OF(angles); i++) {
        Transform mirror = transform_scale(vec3(2, 2, -2));
        Transform turn = transform_rotate(angles[i], vec3(0, 0, 1));
        MotionKey keys[] = {{mirror, 1}, {transform_compose(&turn, &mirror), 5}};
        Transform between = motion_at(&(Motion){.keys = keys, .key_count = 2}, 2);
        float quarter = radians(angles[i] / 4);
        expect_near(between.x, 2 * vec3(cosf(quarter), sinf(quarter), 0), 1e-3f, "x axis");
        expect_near(between.z, vec3(0, 0, -2), 1e-3f, "z axis");
    }
}

Test(approximations, match_the_maths_library) {
    for (int i = 0; i <= 1000; i++) {
        float fraction = (float)i / 1000;
        Vec2 point = warp_circle(fraction);
        expect_near(vec3(point.x, point.y, 0), vec3(cosf(2 * PI * fraction), sinf(2 * PI * fraction), 0), 2e-6f,
                    "circle");
        Vec3 powers = vec3(-80 * fraction, fraction, -fraction);
        expect_relative(vec3_exp(powers), vec3(expf(powers[0]), expf(powers[1]), expf(powers[2])), 1e-5f, "exp");
    }
    expect_near(vec3_exp(vec3(-INFINITY, -100, 0)), vec3(0, 0, 1), 0, "limits of exp");
}
