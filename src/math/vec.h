// math/vec.h: vectors and colours, each in one SIMD register.
//
// The arithmetic operators work by component, also with a scalar, and `v[0]` to `v[2]` are the components.
// The fourth lane may hold anything, NaN included; nothing here looks at it unless it says so.
#pragma once

#include "base/params.h"
#include "math/scalar.h"

#include <string.h>
#ifdef __SSE2__
#include <emmintrin.h>
#endif
#ifdef __SSE4_1__
#include <smmintrin.h>
#endif

typedef float Vec3 __attribute__((vector_size(16)));
typedef Vec3 Vec4;                                     // where all four lanes mean something
typedef int32_t Int4 __attribute__((vector_size(16))); // also the result of a comparison: -1 or 0 in each lane
typedef double Double4 __attribute__((vector_size(32)));
typedef uint32_t Bits4 __attribute__((vector_size(16)));

typedef struct Vec2 {
    float x, y;
} Vec2;

static inline Vec3 vec3(float x, float y, float z) {
    return (Vec3){x, y, z, 0};
}
static inline Vec3 vec3_splat(float s) {
    return (Vec3){s, s, s, s};
}
static inline Vec3 vec3_load(const float *p) {
    return vec3(p[0], p[1], p[2]);
}

// Reads four floats: for arrays in an arena, which has room after them.
static inline Vec3 vec3_load_padded(const float *p) {
    Vec3 v;
    memcpy(&v, p, sizeof v);
    return v;
}

static inline void vec3_store(float *p, Vec3 v) {
    p[0] = v[0];
    p[1] = v[1];
    p[2] = v[2];
}

static inline Vec3 vec3_select(Int4 mask, Vec3 yes, Vec3 no) {
    return (Vec3)(((Int4)yes & mask) | ((Int4)no & ~mask));
}
static inline Vec3 vec3_abs(Vec3 v) {
    return (Vec3)((Bits4)v & 0x7fffffffU);
}

// With a NaN, min and max return `b`. `mask_bits` has bit i set for lane i, of all four.
#ifdef __SSE2__
static inline Vec3 vec3_min(Vec3 a, Vec3 b) {
    return _mm_min_ps(a, b);
}
static inline Vec3 vec3_max(Vec3 a, Vec3 b) {
    return _mm_max_ps(a, b);
}
static inline Vec3 vec3_sqrt(Vec3 v) {
    return _mm_sqrt_ps(v);
}
static inline int mask_bits(Int4 mask) {
    return _mm_movemask_ps((Vec3)mask);
}
#else
static inline Vec3 vec3_min(Vec3 a, Vec3 b) {
    return vec3_select(a < b, a, b);
}
static inline Vec3 vec3_max(Vec3 a, Vec3 b) {
    return vec3_select(a > b, a, b);
}
static inline Vec3 vec3_sqrt(Vec3 v) {
    return (Vec3){sqrtf(v[0]), sqrtf(v[1]), sqrtf(v[2]), sqrtf(v[3])};
}
static inline int mask_bits(Int4 mask) {
    return (mask[0] & 1) | (mask[1] & 2) | (mask[2] & 4) | (mask[3] & 8);
}
#endif

static inline bool mask_any(Int4 mask) {
    return (mask_bits(mask) & 7) != 0;
}
static inline bool mask_all(Int4 mask) {
    return (mask_bits(mask) & 7) == 7;
}
static inline Vec3 vec3_floor(Vec3 v) {
#ifdef __SSE4_1__
    return _mm_floor_ps(v);
#else
    return (Vec3){floorf(v[0]), floorf(v[1]), floorf(v[2]), floorf(v[3])};
#endif
}
static inline Vec3 vec3_clamp(Vec3 v, float low, float high) {
    return vec3_min(vec3_max(v, vec3_splat(low)), vec3_splat(high));
}
static inline Vec3 vec3_lerp(Vec3 a, Vec3 b, float t) {
    return a + t * (b - a);
}
static inline float vec3_sum(Vec3 v) {
    return v[0] + v[1] + v[2];
}
static inline float vec3_mean(Vec3 v) {
    return vec3_sum(v) * (1.0f / 3);
}
static inline float vec3_largest(Vec3 v) {
    return maxf(maxf(v[0], v[1]), v[2]);
}
static inline float vec3_smallest(Vec3 v) {
    return minf(minf(v[0], v[1]), v[2]);
}
static inline bool vec3_is_zero(Vec3 v) {
    return mask_all(v == 0);
}
static inline bool vec3_is_finite(Vec3 v) {
    return mask_all(vec3_abs(v) < INFINITY);
}
static inline float vec3_dot(Vec3 a, Vec3 b) {
    return vec3_sum(a * b);
}
static inline float vec3_length(Vec3 v) {
    return sqrtf(vec3_dot(v, v));
}
static inline Vec3 vec3_normalize(Vec3 v) {
    return v * (1 / vec3_length(v));
}

// For a vector whose square may be past the range of a float, as that of an area is in a scene 10^9 units across.
static inline float vec3_length_wide(Vec3 v) {
    return (float)sqrt((double)v[0] * v[0] + (double)v[1] * v[1] + (double)v[2] * v[2]);
}

// `fallback` where `v` has no direction.
static inline Vec3 vec3_normalize_or(Vec3 v, Vec3 fallback) {
    float length = vec3_length(v);
    if (__builtin_expect(length > 1e-18f && length < INFINITY, 1)) {
        return v * (1 / length);
    }
    length = vec3_length_wide(v);
    return length > 1e-37f && length < 1e37f ? v * (1 / length) : fallback;
}

static inline Vec3 vec3_cross(Vec3 a, Vec3 b) {
    Vec3 turned = a * __builtin_shufflevector(b, b, 1, 2, 0, 3) - b * __builtin_shufflevector(a, a, 1, 2, 0, 3);
    return __builtin_shufflevector(turned, turned, 1, 2, 0, 3);
}

// `v` or its opposite, whichever lies on the side of `toward`.
static inline Vec3 vec3_facing(Vec3 v, Vec3 toward) {
    return vec3_dot(v, toward) < 0 ? -v : v;
}

// The mirror image of a direction that points away from the surface.
static inline Vec3 vec3_reflect(Vec3 away, Vec3 normal) {
    return 2 * vec3_dot(away, normal) * normal - away;
}

// e to the power of all four lanes, to about 3e-7 relative. Below -87 it gives 0.
static inline Vec3 vec3_exp(Vec3 v) {
    Vec3 power = vec3_clamp(v * 1.44269504f, -126, 126);
    Int4 whole = __builtin_convertvector(power + 127.5f, Int4); // rounded, with the exponent's bias
    Vec3 x = (power - __builtin_convertvector(whole - 127, Vec3)) * 0.69314718f;
    Vec3 series = 1 + x * (1 + x * (0.5f + x * (1.0f / 6 + x * (1.0f / 24 + x * (1.0f / 120 + x * (1.0f / 720))))));
    return vec3_select(v > -87, series * (Vec3)(whole << 23), vec3_splat(0));
}

// A bound PARAM_VECTOR or PARAM_COLOR.
static inline Vec3 params_vec3(const Params *params, const char *name) {
    const Param *param = params_find(params, name);
    assert(param && param->floats);
    return param->count < 3 ? vec3_splat(param->floats[0]) : vec3_load(param->floats);
}

static inline void params_set_vec3(Params *params, Arena *arena, const char *name, ParamType type, Vec3 value) {
    params_set_floats(params, arena, name, type, (float[]){value[0], value[1], value[2]}, 3);
}
