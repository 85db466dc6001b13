// shaderlang/interval.h: arithmetic on ranges of numbers, in lanes (Moore 1966). Rounding is not allowed for.
#pragma once

#include "shaderlang/shader.h"
#include "shaderlang/values.h"

typedef struct Interval {
    Float low, high;
} Interval;

#define interval_between(low, high) ((Interval){splat(low), splat(high)})

static inline Interval interval_anything(void) {
    return interval_between(-VALUE_LIMIT, VALUE_LIMIT);
}
static inline Interval interval_spanning(Float a, Float b) {
    return (Interval){vmin(a, b), vmax(a, b)};
}
static inline Interval interval_union(Interval a, Interval b) {
    return (Interval){vmin(a.low, b.low), vmax(a.high, b.high)};
}
static inline Interval interval_select(Mask mask, Interval yes, Interval no) {
    return (Interval){vselect(mask, yes.low, no.low), vselect(mask, yes.high, no.high)};
}
static inline Mask interval_holds_zero(Interval a) {
    return (a.low <= 0) & (a.high >= 0);
}
static inline Interval interval_limited(Interval a) {
    return (Interval){limited(a.low), limited(a.high)};
}
static inline Interval interval_add(Interval a, Interval b) {
    return (Interval){a.low + b.low, a.high + b.high};
}
static inline Interval interval_subtract(Interval a, Interval b) {
    return (Interval){a.low - b.high, a.high - b.low};
}

static inline Interval interval_multiply(Interval a, Interval b) {
    return interval_union(interval_spanning(a.low * b.low, a.low * b.high),
                          interval_spanning(a.high * b.low, a.high * b.high));
}

static inline Interval interval_divide(Interval a, Interval b) {
    Interval ends = interval_union(interval_spanning(quotient(a.low, b.low), quotient(a.low, b.high)),
                                   interval_spanning(quotient(a.high, b.low), quotient(a.high, b.high)));
    return interval_select(interval_holds_zero(b) & (b.low != b.high), interval_anything(), ends);
}

static inline Interval interval_abs(Interval a) {
    return (Interval){vmax(vmax(a.low, -a.high), 0), vmax(a.high, -a.low)};
}

static ALWAYS_INLINE Float component_of(Float3 v, int index) {
    return index == 0 ? vx(v) : index == 1 ? vy(v) : vz(v);
}

// Counting round: the fourth is the first.
static ALWAYS_INLINE Interval box_side(Box box, int index) {
    return (Interval){component_of(box.low, index % 3), component_of(box.high, index % 3)};
}

static inline Box box_abs(Box a) {
    return (Box){max3(max3(a.low, negate3(a.high)), 0.0f), max3(a.high, negate3(a.low))};
}

static inline Interval box_length(Box a) {
    Box size = box_abs(a);
    return (Interval){length3(size.low), length3(size.high)};
}
