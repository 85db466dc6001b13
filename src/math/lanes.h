// math/lanes.h: numbers that hold one value for each of LANES paths. CONTRIBUTING.md shows how they are written.
//
// The kernel's files are compiled once for each width; see cmake/kernel.cmake. Everywhere else there is one lane, and a
// Float is a float. Arithmetic and comparisons are C's own, also with a plain number on one side.
//
// An inactive lane may hold anything, NaN included, so an index made from a Float is clamped before it is used.
// What a scene stores is shared by all widths, and must have no member of these types.
#pragma once

#include "math/vec.h"

#ifndef LANES
#define LANES 1
#endif

#if LANES == 1
typedef float Float;
typedef int32_t Int;
typedef uint32_t Bits;
typedef bool Mask;
#define LANE(variable, i) __builtin_choose_expr(1, variable, i)
#define PER_LANE
#define PER_WIDTH(name)
#else
// A Float of four lanes must not be the same type as a Vec3, or `splat3` could not tell them apart.
#if LANES > 4
typedef float Float __attribute__((vector_size(4 * LANES)));
#elif defined(__clang__)
typedef float Float __attribute__((ext_vector_type(LANES)));
#else
typedef _Float32 Float __attribute__((vector_size(4 * LANES)));
#endif
typedef int32_t Int __attribute__((vector_size(4 * LANES)));
typedef uint32_t Bits __attribute__((vector_size(4 * LANES)));
typedef Int Mask; // the result of a comparison. Combine them with &, | and `vnot`
#define LANE(variable, i) ((variable)[i])
#define PER_LANE [LANES] // after the name of a pointer that differs from lane to lane

// After the declaration of what a kernel file defines: each width has its own.
#define PER_WIDTH(name) __asm__(#name "_" LANES_BUILD)
#endif

#include "math/lanes_native.h"

// These take a plain number or one that is in lanes already.
#define splat(...) ((__VA_ARGS__) - (Float){0})
#define isplat(...) ((__VA_ARGS__) + (Int){0})
#define bsplat(...) ((__VA_ARGS__) + (Bits){0})
#define vselect(mask, yes, no) native_select(mask, splat(yes), splat(no))
#define iselect(mask, yes, no) (Int) bselect(mask, (Bits)isplat(yes), (Bits)isplat(no))
#define vmin(a, b) native_min(splat(a), splat(b)) // with a NaN, these two give `b`
#define vmax(a, b) native_max(splat(a), splat(b))
#define vclamp(x, low, high) vmin(vmax(x, low), high) // NaN gives `low`
#define imin(a, b) lanes_imin(isplat(a), isplat(b))
#define imax(a, b) lanes_imax(isplat(a), isplat(b))
#define iclamp(x, low, high) imin(imax(x, low), high)
#define vlerp(a, b, t) lanes_lerp(splat(a), splat(b), splat(t))
#define vcopysign(size, sign) lanes_copysign(splat(size), sign)

#define ALL_LANES mask_if(true)
#define NO_LANES mask_if(false)

static ALWAYS_INLINE Mask mask_if(bool holds) {
    return isplat((int32_t)holds) != 0;
}
static ALWAYS_INLINE bool vany(Mask mask) {
    return mask_lanes(mask) != 0;
}
static ALWAYS_INLINE bool vall(Mask mask) {
    return mask_lanes(mask) == (1U << LANES) - 1;
}
// The last lane if the mask has none.
static ALWAYS_INLINE int first_lane(Mask mask) {
    return __builtin_ctz(mask_lanes(mask) | 1U << (LANES - 1));
}
static ALWAYS_INLINE int count_lanes(Mask mask) {
    return __builtin_popcount(mask_lanes(mask));
}
static ALWAYS_INLINE Mask has_flag(Int flags, int32_t any_of) {
    return (flags & any_of) != 0;
}
static ALWAYS_INLINE Int one_where(Mask mask) {
    return (Int)mask & 1;
}
static ALWAYS_INLINE Int lanes_imin(Int a, Int b) {
    return iselect(a < b, a, b);
}
static ALWAYS_INLINE Int lanes_imax(Int a, Int b) {
    return iselect(a > b, a, b);
}
static ALWAYS_INLINE Float lanes_lerp(Float a, Float b, Float t) {
    return a + t * (b - a);
}
static ALWAYS_INLINE Float lanes_copysign(Float size, Float sign) {
    return float_from_bits((float_bits(size) & 0x7fffffffU) | (float_bits(sign) & 0x80000000U));
}
static ALWAYS_INLINE Float vsquare(Float x) {
    return x * x;
}
static ALWAYS_INLINE Float vsaturate(Float x) {
    return vclamp(x, 0, 1);
}
static ALWAYS_INLINE Float vsafe_sqrt(Float x) {
    return vsqrt(vmax(x, 0));
}
static ALWAYS_INLINE Float vfract(Float x) {
    return x - vfloor(x);
}
static ALWAYS_INLINE Float vease(Float t) {
    t = vsaturate(t);
    return t * t * (3 - 2 * t);
}

// The whole part of `x`, kept from 0 to `last`.
static ALWAYS_INLINE Int to_index(Float x, int last) {
    return to_int(vclamp(x, 0, (float)last));
}

// `expression` for each lane `i`, with commas between.
#define IN_LANE(i, number, ...)                                                                                        \
    __extension__({                                                                                                    \
        __attribute__((unused)) const int i = number;                                                                  \
        __VA_ARGS__;                                                                                                   \
    })
#define LIST_OF_1(i, first, ...) IN_LANE(i, first, __VA_ARGS__)
#define LIST_OF_2(i, first, ...) LIST_OF_1(i, first, __VA_ARGS__), LIST_OF_1(i, (first) + 1, __VA_ARGS__)
#define LIST_OF_4(i, first, ...) LIST_OF_2(i, first, __VA_ARGS__), LIST_OF_2(i, (first) + 2, __VA_ARGS__)
#define LIST_OF_8(i, first, ...) LIST_OF_4(i, first, __VA_ARGS__), LIST_OF_4(i, (first) + 4, __VA_ARGS__)
#define LIST_OF_16(i, first, ...) LIST_OF_8(i, first, __VA_ARGS__), LIST_OF_8(i, (first) + 8, __VA_ARGS__)
#define LANE_LIST(i, ...) WITH_LANES(LIST_OF_)(i, 0, __VA_ARGS__)
#define WITH_LANES(name) JOIN_EXPANDED(name, LANES)
#define JOIN_EXPANDED(a, b) JOIN(a, b)
#define JOIN(a, b) a##b

// A Float, Int or Bits from a plain expression in the lane `i`, as in `GATHER(Float, i, table[LANE(index, i)])`.
#define GATHER(Type, i, ...) ((Type){LANE_LIST(i, __VA_ARGS__)})
#define GATHER_MASK(i, ...) (GATHER(Int, i, (int32_t)(__VA_ARGS__)) != 0)

static ALWAYS_INLINE Int lane_numbers(void) {
    return GATHER(Int, i, i);
}
// LANES values in a row, at any address.
static ALWAYS_INLINE Float vload(const void *from) {
    Float lanes;
    memcpy(&lanes, from, sizeof lanes);
    return lanes;
}
static ALWAYS_INLINE void vstore(float *to, Float lanes) {
    memcpy(to, &lanes, sizeof lanes);
}
static ALWAYS_INLINE Float gather(const float *table, Int index) {
    return GATHER(Float, i, table[LANE(index, i)]);
}

// Gives the inactive lanes the first active one's value, so that all are safe to look up.
static ALWAYS_INLINE Bits filled(Bits values, Mask active) {
    return bselect(active, values, bsplat(LANE(values, first_lane(active))));
}

// Runs a statement for each lane `i` of the mask, for work that can only be done one path at a time.
#define FOR_LANES(i, mask)                                                                                             \
    for (int i##_left = (int)mask_lanes(mask), i; i##_left && ((i) = __builtin_ctz(i##_left), true);                   \
         i##_left &= i##_left - 1)

// Steps through the different values that an Int has, for work that needs the same one in all its lanes.
typedef struct Distinct {
    Int values;
    Mask left;
    Mask lanes; // that have `value`
    int32_t value;
    int lane; // the first of them
} Distinct;

static ALWAYS_INLINE bool distinct_next(Distinct *each) {
    if (!vany(each->left)) {
        return false;
    }
    each->lane = first_lane(each->left);
    each->value = LANE(each->values, each->lane);
    each->lanes = each->left & (each->values == each->value);
    each->left &= vnot(each->lanes);
    return true;
}

#define FOR_DISTINCT(each, of, active) for (Distinct each = {.values = (of), .left = (active)}; distinct_next(&(each));)
