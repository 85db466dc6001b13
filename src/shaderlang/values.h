// shaderlang/values.h: what each operator computes. Inline, so that the evaluator has no calls for the cheap ones.
//
// A scalar fills all components. Given operands within VALUE_LIMIT, each result is within it too.
#pragma once

#include "math/color.h"
#include "math/fresnel.h"
#include "math/lanes.h"
#include "math/noise.h"
#include "math/random.h"
#include "shaderlang/filter.h"
#include "shaderlang/operators.h"
#include "shaderlang/picture.h"

typedef struct Operands {
    Vec4 a, b, c, d, e;
    const Surface *surface;
    const Vec3 *inputs;
    const void *data; // of the node
} Operands;

// What `op_input` has as its data.
typedef struct InputSlot {
    const char *name;
    int index;
    bool is_vector;
} InputSlot;

// For when the operator is not known beforehand.
Vec4 operator_value(Op op, const Operands *in);

static ALWAYS_INLINE Vec4 limited(Vec4 v) {
    return vec3_clamp(v, -VALUE_LIMIT, VALUE_LIMIT);
}
static ALWAYS_INLINE Vec4 zero_unless(Int4 mask, Vec4 v) {
    return (Vec4)(mask & (Int4)v);
}
static ALWAYS_INLINE Vec4 one_if(Int4 mask) {
    return zero_unless(mask, vec3_splat(1));
}

// For what may be NaN.
static ALWAYS_INLINE Vec4 cleaned(Vec4 v) {
    return zero_unless(vec3_abs(v) >= 0, limited(v));
}
static ALWAYS_INLINE Vec4 quotient(Vec4 a, Vec4 b) {
    return zero_unless(b != 0, limited(a / b));
}
static ALWAYS_INLINE Vec4 eased(Vec4 t) {
    t = vec3_clamp(t, 0, 1);
    return t * t * (3 - 2 * t);
}

// Calls a function of the C library once for scalars, and three times for vectors.
static ALWAYS_INLINE Vec4 by_component(float (*function)(float, float), Vec4 a, Vec4 b) {
    float first = function(a[0], b[0]);
    if (mask_all((a == a[0]) & (b == b[0]))) {
        return vec3_splat(first);
    }
    return vec3(first, function(a[1], b[1]), function(a[2], b[2]));
}

static inline float real_power(float base, float power) {
    return base == 0 && power < 0 ? 0 : powf(base, power);
}
static inline float real_log(float x, float fallback) {
    return x > 0 ? logf(x) : fallback;
}
static inline float real_acos(float x, float most) {
    return acosf(clampf(x, -most, most));
}
static inline float real_atan2(float y, float x) {
    return atan2f(y + 0.0f, x + 0.0f); // the sums make a negative zero positive
}

// The sine of `angle` plus `half_turns` times pi: Taylor's series about the nearest multiple of pi, good to 2e-7.
static ALWAYS_INLINE Vec4 shifted_sine(Vec4 angle, float half_turns) {
    const float pi_high = 3.140625f; // has few bits, so that its multiples are exact
    const float pi_low = 9.67653589793e-4f;
    Vec4 nearest = vec4_floor(angle * INV_PI + (half_turns + 0.5f));
    Vec4 x = vec3_clamp(angle - (nearest - half_turns) * pi_high - (nearest - half_turns) * pi_low, -2, 2);
    Vec4 x2 = x * x;
    Vec4 tail = -1.0f / 5040 + x2 * (1.0f / 362880 - x2 * (1.0f / 39916800));
    Vec4 sine = vec3_clamp(x + x * x2 * (-1.0f / 6 + x2 * (1.0f / 120 + x2 * tail)), -1, 1);
    return vec3_select(vec4_floor(nearest * 0.5f) * 2 == nearest, sine, -sine);
}

static inline Vec3 hsv_from_rgb(Vec3 rgb) {
    float value = vec3_largest(rgb);
    float chroma = value - vec3_smallest(rgb);
    if (chroma < 1 / VALUE_LIMIT) {
        return vec3(0, 0, value);
    }
    int most = value == rgb[0] ? 0 : 2 - (value == rgb[1]);
    float hue = ((float)(2 * most) + (rgb[(most + 1) % 3] - rgb[(most + 2) % 3]) / chroma) / 6;
    return vec3(hue - floorf(hue), chroma / value, value);
}

static inline Vec3 rgb_from_hsv(Vec3 hsv) {
    Vec3 sixths = 6 * (hsv[0] - floorf(hsv[0])) + vec3(0, 4, 2);
    Vec3 pure = vec3_clamp(vec3_abs(sixths - zero_unless(sixths >= 6, vec3_splat(6)) - 3) - 1, 0, 1);
    return hsv[2] * (1 + saturate(hsv[1]) * (pure - 1));
}

// Exactly 0 for parallel vectors, where a fused multiply and add would leave rounding for `normalize` to blow up.
static ALWAYS_INLINE Vec3 exact_cross(Vec3 a, Vec3 b) {
    Vec3 first = a * __builtin_shufflevector(b, b, 1, 2, 0, 3);
    Vec3 second = b * __builtin_shufflevector(a, a, 1, 2, 0, 3);
    Vec3 turned = zero_unless(first != second, first - second);
    return __builtin_shufflevector(turned, turned, 1, 2, 0, 3);
}

static ALWAYS_INLINE Vec4 remainder_of(Vec4 a, Vec4 b) {
    Vec4 zero = {0};
    return vec3_min(vec3_max(a - b * vec4_floor(quotient(a, b)), vec3_min(b, zero)), vec3_max(b, zero));
}

static ALWAYS_INLINE Vec4 smooth_step(Vec4 a, Vec4 from, Vec4 to) {
    return vec3_select(from == to, one_if(a >= from), eased((a - from) / (to - from)));
}

static ALWAYS_INLINE Vec4 further_input(const Vec3 *inputs, const InputSlot *slot) {
    Vec3 value = inputs ? inputs[slot->index] : vec3_splat(0);
    return cleaned(slot->is_vector ? value : vec3_splat(value[0]));
}

static ALWAYS_INLINE float median_size(Vec3 v) {
    v = vec3_abs(v);
    return maxf(minf(v[0], v[1]), minf(maxf(v[0], v[1]), v[2]));
}

// The footprint's width in a pattern's own space.
static ALWAYS_INLINE float pattern_width(const Operands *in, Vec4 rate) {
    return rate[0] * filter_width(in->surface);
}

#define VALUE(name, ...)                                                                                               \
    static inline Vec4 value_##name(__attribute__((unused)) const Operands *in) {                                      \
        return __VA_ARGS__;                                                                                            \
    }

// clang-format off
VALUE(add, limited(in->a + in->b))
VALUE(negate, -in->a)
VALUE(subtract, limited(in->a - in->b))
VALUE(multiply, limited(in->a * in->b))
VALUE(multiply_add, limited(in->a * in->b + in->c))
VALUE(divide, quotient(in->a, in->b))
VALUE(min, vec3_min(in->a, in->b))
VALUE(max, vec3_max(in->a, in->b))
VALUE(sqrt, vec3_sqrt(vec3_max(in->a, vec3_splat(0))))
VALUE(pow, cleaned(by_component(real_power, in->a, in->b)))
VALUE(abs, vec3_abs(in->a))
VALUE(floor, vec4_floor(in->a))
VALUE(fract, vec3_min(in->a - vec4_floor(in->a), vec3_splat(ONE_BELOW)))
VALUE(mod, remainder_of(in->a, in->b))
VALUE(exp, limited(vec3_exp(in->a)))
VALUE(log, by_component(real_log, in->a, vec3_splat(0)))
VALUE(sin, shifted_sine(in->a, 0))
VALUE(cos, shifted_sine(in->a, 0.5f))
VALUE(acos, by_component(real_acos, in->a, vec3_splat(1)))
VALUE(atan2, by_component(real_atan2, in->a, in->b))
VALUE(pi, vec3_splat(PI))

VALUE(mix, limited((1 - in->b) * in->a + in->b * in->c))
VALUE(clamp, vec3_min(vec3_max(in->a, in->b), in->c))
VALUE(step, one_if(in->a >= in->b))
VALUE(smoothstep, smooth_step(in->a, in->b, in->c))
VALUE(ease, eased((in->a - in->b) * in->c))
VALUE(remap, limited(in->d + quotient(in->a - in->b, in->c - in->b) * (in->e - in->d)))
VALUE(quantize, quotient(vec4_floor(in->a * in->b + 0.5f), in->b))

VALUE(vec, vec3(in->a[0], in->b[0], in->c[0]))
VALUE(x, vec3_splat(in->a[0]))
VALUE(y, vec3_splat(in->a[1]))
VALUE(z, vec3_splat(in->a[2]))
VALUE(zy, vec3(in->a[2], in->a[1], 0))
VALUE(xz, vec3(in->a[0], in->a[2], 0))
VALUE(dot, limited(vec3_splat(vec3_dot(in->a, in->b))))
VALUE(cross, limited(exact_cross(in->a, in->b)))
VALUE(magnitude, limited(vec3_splat(vec3_length(in->a))))
VALUE(distance, limited(vec3_splat(vec3_length(in->a - in->b))))
VALUE(normalize, vec3_normalize_or(in->a, vec3_splat(0)))
VALUE(reflect, limited(2 * value_dot(in) * in->b - in->a))

VALUE(less, one_if(in->a < in->b))
VALUE(greater, one_if(in->a > in->b))
VALUE(select, vec3_select(in->a != 0, in->b, in->c))

VALUE(position, cleaned(in->surface->position))
VALUE(object_position, cleaned(in->surface->object_position))
VALUE(uv, cleaned(vec3(in->surface->uv.x, in->surface->uv.y, 0)))
VALUE(surf_norm, cleaned(in->surface->normal))
VALUE(geom_norm, cleaned(in->surface->geom_normal))
VALUE(view_dir, cleaned(in->surface->view))
VALUE(vertex_color, cleaned(in->surface->color))
VALUE(instance_random, vec3_splat(in->surface->instance_random))
VALUE(time, cleaned(vec3_splat(in->surface->time)))
VALUE(footprint, cleaned(vec3_splat(in->surface->footprint)))
VALUE(constant, in->a)
VALUE(input, further_input(in->inputs, in->data))

VALUE(noise, vec3_splat(noise_gradient(in->a, pattern_width(in, in->b))))
VALUE(fbm, vec3_splat(noise_fbm(in->a, in->b[0], pattern_width(in, in->c))))
VALUE(turbulence, vec3_splat(noise_turbulence(in->a, in->b[0], pattern_width(in, in->c))))
VALUE(voronoi, vec3_splat(noise_voronoi(in->a)))
VALUE(voronoi_edge, vec3_splat(noise_voronoi_edge(in->a)))
VALUE(voronoi_cell, vec3_splat(noise_voronoi_cell(in->a)))
VALUE(checker, vec3_splat(filter_checker(in->a, vec3_max(vec3_abs(in->b), vec3_abs(in->c)) * filter_width(in->surface))))
VALUE(hash, vec3_splat(unit_from_bits(hash_vec3(in->a + 0.0f))))
VALUE(pbrt_noise, vec3_splat(noise_reference(in->a)))
VALUE(pbrt_fbm, limited(vec3_splat(noise_reference_fbm(in->a, in->b[0], (int)in->c[0], pattern_width(in, in->d) * PBRT_WIDTH_FRACTION))))
VALUE(pbrt_turbulence, limited(vec3_splat(noise_reference_turbulence(in->a, in->b[0], (int)in->c[0], pattern_width(in, in->d) * PBRT_WIDTH_FRACTION))))
VALUE(image, cleaned(picture_sample(in->data, in->a, limited(in->b * filter_width(in->surface)), limited(in->c * filter_width(in->surface)))))

VALUE(luminance, limited(vec3_splat(color_luminance(in->a))))
VALUE(rgb_to_hsv, hsv_from_rgb(vec3_max(in->a, vec3_splat(0))))
VALUE(hsv_to_rgb, rgb_from_hsv(in->a))
VALUE(fresnel, vec3_splat(saturate(fresnel_dielectric(minf(fabsf(in->a[0]), 1), maxf(in->b[0], 0)))))

VALUE(plane_shares, filter_plane_shares(in->surface, in->b, in->c))
VALUE(across, cleaned(filter_across(in->surface)))
VALUE(along, cleaned(filter_along(in->surface, in->a)))
VALUE(step_in_uv, cleaned(filter_step_in_uv(in->surface, in->a)))
VALUE(uv_step_in_object, cleaned(in->surface->object_dpdu * in->a[0] + in->surface->object_dpdv * in->a[1]))
VALUE(object_rate, cleaned(vec3_splat(filter_object_rate(in->surface))))
VALUE(uv_rate, cleaned(filter_uv_rate(in->surface)))
VALUE(median_size, vec3_splat(median_size(in->a)))
// clang-format on
#undef VALUE
