// math/lanes.h: eight numbers at a time. One AVX register each, or two narrower ones.
#pragma once

#include "math/vec.h"

#ifdef __AVX__
#include <immintrin.h>
#endif

typedef float Vec8 __attribute__((vector_size(32)));
typedef int32_t Int8 __attribute__((vector_size(32)));
typedef uint32_t Bits8 __attribute__((vector_size(32)));

static inline Vec8 vec8_splat(float s) {
    return (Vec8){s, s, s, s, s, s, s, s};
}
static inline Vec8 vec8_select(Int8 mask, Vec8 yes, Vec8 no) {
    return (Vec8)(((Int8)yes & mask) | ((Int8)no & ~mask));
}
static inline Vec8 vec8_abs(Vec8 v) {
    return (Vec8)((Bits8)v & 0x7fffffffU);
}
static inline Vec8 vec8_from_signed(Bits8 bits) {
    return __builtin_convertvector((Int8)bits, Vec8);
}

#ifdef __AVX__
static inline Vec8 vec8_min(Vec8 a, Vec8 b) {
    return _mm256_min_ps(a, b);
}
static inline Vec8 vec8_max(Vec8 a, Vec8 b) {
    return _mm256_max_ps(a, b);
}
static inline Vec8 vec8_floor(Vec8 v) {
    return _mm256_floor_ps(v);
}
static inline Vec4 vec4_floor(Vec4 v) {
    return _mm_floor_ps(v);
}
#else
static inline Vec8 vec8_min(Vec8 a, Vec8 b) {
    return vec8_select(a < b, a, b);
}
static inline Vec8 vec8_max(Vec8 a, Vec8 b) {
    return vec8_select(a > b, a, b);
}
static inline Vec8 vec8_floor(Vec8 v) {
    for (int lane = 0; lane < 8; lane++) {
        v[lane] = floorf(v[lane]);
    }
    return v;
}
static inline Vec4 vec4_floor(Vec4 v) {
    return vec3_floor(v);
}
#endif

static inline Vec8 vec8_clamp(Vec8 v, float low, float high) {
    return vec8_min(vec8_max(v, vec8_splat(low)), vec8_splat(high));
}
static inline Vec4 vec8_lower(Vec8 v) {
    return __builtin_shufflevector(v, v, 0, 1, 2, 3);
}
static inline Vec4 vec8_upper(Vec8 v) {
    return __builtin_shufflevector(v, v, 4, 5, 6, 7);
}

static inline float vec8_sum(Vec8 v) {
    Vec4 four = vec8_lower(v) + vec8_upper(v);
    Vec4 two = four + __builtin_shufflevector(four, four, 2, 3, 2, 3);
    return two[0] + two[1];
}

static inline float vec8_smallest(Vec8 v) {
    Vec4 four = vec3_min(vec8_lower(v), vec8_upper(v));
    Vec4 two = vec3_min(four, __builtin_shufflevector(four, four, 2, 3, 2, 3));
    return minf(two[0], two[1]);
}
