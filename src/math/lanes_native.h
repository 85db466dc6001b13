// math/lanes_native.h: the operations on lanes that C has no operator for. All of the kernel's intrinsics are here.
// Include math/lanes.h instead.
#pragma once

#if LANES == 1

static ALWAYS_INLINE Bits float_bits(Float x) {
    Bits bits;
    memcpy(&bits, &x, sizeof bits);
    return bits;
}
static ALWAYS_INLINE Float float_from_bits(Bits bits) {
    Float x;
    memcpy(&x, &bits, sizeof x);
    return x;
}
static ALWAYS_INLINE Float to_float(Int whole) {
    return (Float)whole;
}
static ALWAYS_INLINE Int to_int(Float x) {
    return (Int)x;
}
static ALWAYS_INLINE Mask vnot(Mask mask) {
    return !mask;
}
static ALWAYS_INLINE Bits bselect(Mask mask, Bits yes, Bits no) {
    return mask ? yes : no;
}
static ALWAYS_INLINE Float native_select(Mask mask, Float yes, Float no) {
    return mask ? yes : no;
}
static ALWAYS_INLINE unsigned mask_lanes(Mask mask) {
    return mask;
}
#define vabs fabsf
#define vsqrt sqrtf
#define vfloor floorf
#define native_min minf
#define native_max maxf

#else

#ifdef __AVX2__
#include <immintrin.h>
#endif
#if LANES == 16 && defined(__AVX512DQ__)
#define X86(name) _mm512_##name
typedef __m512 Register;
#elif LANES == 8 && defined(__AVX2__)
#define X86(name) _mm256_##name
typedef __m256 Register;
#elif LANES == 4 && defined(__SSE2__)
#define X86(name) _mm_##name
typedef __m128 Register;
#endif

static ALWAYS_INLINE Bits float_bits(Float x) {
    return (Bits)x;
}
static ALWAYS_INLINE Float float_from_bits(Bits bits) {
    return (Float)bits;
}
static ALWAYS_INLINE Float to_float(Int whole) {
    return __builtin_convertvector(whole, Float);
}
// Toward zero.
static ALWAYS_INLINE Int to_int(Float x) {
    return __builtin_convertvector(x, Int);
}
static ALWAYS_INLINE Mask vnot(Mask mask) {
    return ~mask;
}
static ALWAYS_INLINE Float vabs(Float x) {
    return (Float)((Bits)x & 0x7fffffffU);
}

static ALWAYS_INLINE Float native_select(Mask mask, Float yes, Float no) {
#if defined(X86) && LANES == 8
    return _mm256_blendv_ps(no, yes, (Float)mask);
#else
    return (Float)((mask & (Int)yes) | (~mask & (Int)no));
#endif
}
static ALWAYS_INLINE Bits bselect(Mask mask, Bits yes, Bits no) {
    return (Bits)native_select(mask, (Float)yes, (Float)no);
}

#ifdef X86
static ALWAYS_INLINE Float vsqrt(Float x) {
    return (Float)X86(sqrt_ps)((Register)x);
}
static ALWAYS_INLINE Float native_min(Float a, Float b) {
    return (Float)X86(min_ps)((Register)a, (Register)b);
}
static ALWAYS_INLINE Float native_max(Float a, Float b) {
    return (Float)X86(max_ps)((Register)a, (Register)b);
}

// Bit i is set for lane i.
static ALWAYS_INLINE unsigned mask_lanes(Mask mask) {
#if LANES == 16
    return _mm512_movepi32_mask((__m512i)mask);
#else
    return (unsigned)X86(movemask_ps)((Register)mask);
#endif
}
#else
static inline Float vsqrt(Float x) {
    for (int i = 0; i < LANES; i++) {
        x[i] = sqrtf(x[i]);
    }
    return x;
}
static inline Float native_min(Float a, Float b) {
    return native_select(a < b, a, b);
}
static inline Float native_max(Float a, Float b) {
    return native_select(a > b, a, b);
}
static inline unsigned mask_lanes(Mask mask) {
    unsigned bits = 0;
    for (int i = 0; i < LANES; i++) {
        bits |= (unsigned)mask[i] & 1U << i;
    }
    return bits;
}
#endif

#if defined(X86) && LANES > 4
static ALWAYS_INLINE Float vfloor(Float x) {
    return X86(floor_ps)(x);
}
#else
static inline Float vfloor(Float x) {
    Mask is_small = vabs(x) < 0x1p23f; // any larger float is whole
    Float whole = to_float(to_int(native_select(is_small, x, (Float){0})));
    return native_select(is_small, whole + to_float(whole > x), x);
}
#endif

// Puts four floats from memory in each quarter of the lanes: `rows[0]` in the first, `rows[4]` in the next, and so on.
static ALWAYS_INLINE Float native_load_quads(const void *const *rows, size_t offset) {
#define QUAD(i) _mm_loadu_ps((const float *)((const char *)rows[i] + offset))
#if defined(X86) && LANES == 16
    __m512 low = _mm512_insertf32x4(_mm512_castps128_ps512(QUAD(0)), QUAD(4), 1);
    return _mm512_insertf32x4(_mm512_insertf32x4(low, QUAD(8), 2), QUAD(12), 3);
#elif defined(X86) && LANES == 8
    return _mm256_insertf128_ps(_mm256_castps128_ps256(QUAD(0)), QUAD(4), 1);
#else
    Float result;
    for (int i = 0; i < LANES; i += 4) {
        memcpy((float *)&result + i, (const char *)rows[i] + offset, sizeof(Vec4));
    }
    return result;
#endif
#undef QUAD
}

static ALWAYS_INLINE void native_store_quads(void *const *rows, size_t offset, Float value) {
#define QUAD(i, four) _mm_storeu_ps((float *)((char *)rows[i] + offset), four)
#if defined(X86) && LANES == 16
    QUAD(0, _mm512_castps512_ps128(value));
    QUAD(4, _mm512_extractf32x4_ps(value, 1));
    QUAD(8, _mm512_extractf32x4_ps(value, 2));
    QUAD(12, _mm512_extractf32x4_ps(value, 3));
#elif defined(X86) && LANES == 8
    QUAD(0, _mm256_castps256_ps128(value));
    QUAD(4, _mm256_extractf128_ps(value, 1));
#else
    for (int i = 0; i < LANES; i += 4) {
        memcpy((char *)rows[i] + offset, (float *)&value + i, sizeof(Vec4));
    }
#endif
#undef QUAD
}

#endif
