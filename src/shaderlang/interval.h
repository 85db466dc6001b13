// shaderlang/interval.h: arithmetic on ranges of values, by component (Moore 1966). Rounding is not allowed for.
#pragma once

#include "math/bounds.h"
#include "shaderlang/values.h"

static inline Bounds interval_between(float low, float high) {
    return (Bounds){vec3_splat(low), vec3_splat(high)};
}
static inline Bounds interval_anything(void) {
    return interval_between(-VALUE_LIMIT, VALUE_LIMIT);
}
static inline Bounds interval_spanning(Vec4 a, Vec4 b) {
    return (Bounds){vec3_min(a, b), vec3_max(a, b)};
}
static inline Bounds interval_select(Int4 mask, Bounds yes, Bounds no) {
    return (Bounds){vec3_select(mask, yes.low, no.low), vec3_select(mask, yes.high, no.high)};
}
static inline Int4 interval_holds_zero(Bounds a) {
    return (a.low <= 0) & (a.high >= 0);
}
static inline Bounds interval_limited(Bounds a) {
    return (Bounds){limited(a.low), limited(a.high)};
}
static inline Bounds interval_add(Bounds a, Bounds b) {
    return (Bounds){a.low + b.low, a.high + b.high};
}
static inline Bounds interval_subtract(Bounds a, Bounds b) {
    return (Bounds){a.low - b.high, a.high - b.low};
}

static inline Bounds interval_multiply(Bounds a, Bounds b) {
    return bounds_union(interval_spanning(a.low * b.low, a.low * b.high),
                        interval_spanning(a.high * b.low, a.high * b.high));
}

static inline Bounds interval_divide(Bounds a, Bounds b) {
    Bounds ends = bounds_union(interval_spanning(quotient(a.low, b.low), quotient(a.low, b.high)),
                               interval_spanning(quotient(a.high, b.low), quotient(a.high, b.high)));
    return interval_select(interval_holds_zero(b) & (b.low != b.high), interval_anything(), ends);
}

static inline Bounds interval_abs(Bounds a) {
    return (Bounds){vec3_max(vec3_max(a.low, -a.high), vec3_splat(0)), vec3_max(a.high, -a.low)};
}

// Of the sum of the components.
static inline Bounds interval_sum(Bounds a) {
    return interval_between(vec3_sum(a.low), vec3_sum(a.high));
}

static inline Bounds interval_length(Bounds a) {
    Bounds size = interval_abs(a);
    return interval_between(vec3_length(size.low), vec3_length(size.high));
}

// With the components moved down one place, as a cross product needs them.
static inline Bounds interval_turned(Bounds a) {
    return (Bounds){__builtin_shufflevector(a.low, a.low, 1, 2, 0, 3),
                    __builtin_shufflevector(a.high, a.high, 1, 2, 0, 3)};
}
