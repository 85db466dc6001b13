// math/lanes_math.h: exponentials and angles in lanes, by short polynomials.
#pragma once

#include "math/lanes.h"

// To about 3e-7 relative. Below -87 it gives 0.
static ALWAYS_INLINE Float vexp(Float power) {
    Float doublings = vclamp(power * 1.44269504f, -126, 126);
    Int whole = to_int(doublings + 127.5f); // rounded, with the exponent's bias
    Float x = (doublings - to_float(whole - 127)) * 0.69314718f;
    Float x2 = x * x;
    Float series = (1 + x) + x2 * ((0.5f + x * (1.0f / 6)) + x2 * ((1.0f / 24 + x * (1.0f / 120)) + x2 * (1.0f / 720)));
    return vselect(power > -87, series * float_from_bits((Bits)whole << 23), 0);
}

// Returns m from the root of 1/2 to the root of 2, where a positive `x` is m 2^exponent.
static ALWAYS_INLINE Float split_exponent(Float x, Int *exponent) {
    Bits bits = float_bits(vmax(x, 0x1p-126f));
    *exponent = (Int)(bits - 0x3f3504f3U) >> 23;
    return float_from_bits(bits - ((Bits)*exponent << 23));
}

// Of a positive, finite number, to about 2e-7 relative: the series of 2 atanh((m - 1) / (m + 1)).
static ALWAYS_INLINE Float vlog(Float x) {
    Int exponent;
    Float m = split_exponent(x, &exponent);
    Float s = (m - 1) / (m + 1);
    Float s2 = s * s;
    Float tail = s2 * (2.0f / 3 + s2 * (2.0f / 5 + s2 * (2.0f / 7 + s2 * (2.0f / 9))));
    return to_float(exponent) * 0.69314718f + (2 * s + s * tail);
}

#if LANES == 1
typedef double Double;
#define CONVERT(Type, x) ((Type)(x))
#else
typedef double Double __attribute__((vector_size(8 * LANES)));
#define CONVERT(Type, x) __builtin_convertvector(x, Type)
#endif

// Of a positive base, up to 2^126. It works in doubles, so that a power which a float can hold comes out exactly.
static inline Float vpow(Float base, Float power) {
    Int exponent;
    Double m = CONVERT(Double, split_exponent(base, &exponent));
    Double s = (m - 1) / (m + 1);
    Double s2 = s * s, s4 = s2 * s2;
    Double series =
        (1 + s2 * (1.0 / 3)) + s4 * ((1.0 / 5 + s2 * (1.0 / 7)) + s4 * (1.0 / 9 + s2 * (1.0 / 11) + s4 * (1.0 / 13)));
    Double doublings = (CONVERT(Double, exponent) + s * series * (2 / M_LN2)) * CONVERT(Double, power);
    Float rounded = CONVERT(Float, doublings);
    Float whole = vfloor(vclamp(rounded, -126, 126) + 0.5f);
    Double x = (doublings - CONVERT(Double, whole)) * M_LN2;
    Double x2 = x * x, x4 = x2 * x2;
    Double high =
        (1.0 / 24 + x * (1.0 / 120)) + x2 * (1.0 / 720 + x * (1.0 / 5040)) + x4 * (1.0 / 40320 + x * (1.0 / 362880));
    Float near_one = CONVERT(Float, (1 + x) + x2 * (0.5 + x * (1.0 / 6)) + x4 * high);
    Float result = near_one * float_from_bits((Bits)(to_int(whole) + 127) << 23);
    return vselect(vabs(rounded) < 126, result, vselect(rounded > 0, 0x1p126f, 0));
}

// Of an angle within about a quarter turn of 0.
static ALWAYS_INLINE Float small_sine(Float x) {
    Float x2 = x * x;
    Float tail = -1.0f / 5040 + x2 * (1.0f / 362880 - x2 * (1.0f / 39916800));
    return x + x * x2 * (-1.0f / 6 + x2 * (1.0f / 120 + x2 * tail));
}

// The sine of `angle` plus `half_turns` times pi: Taylor's series about the nearest multiple of pi, good to 2e-7.
static ALWAYS_INLINE Float shifted_sine(Float angle, float half_turns) {
    const float pi_high = 3.140625f; // has few bits, so that its multiples are exact
    const float pi_low = 9.67653589793e-4f;
    Float nearest = vfloor(angle * INV_PI + (half_turns + 0.5f));
    Float x = vclamp(angle - (nearest - half_turns) * pi_high - (nearest - half_turns) * pi_low, -2, 2);
    Float sine = vclamp(small_sine(x), -1, 1);
    return vselect(vfloor(nearest * 0.5f) * 2 == nearest, sine, -sine);
}

static ALWAYS_INLINE Float vsin(Float angle) {
    return shifted_sine(angle, 0);
}
static ALWAYS_INLINE Float vcos(Float angle) {
    return shifted_sine(angle, 0.5f);
}

// To about 1e-7 relative (Abramowitz and Stegun 4.4.49).
static ALWAYS_INLINE Float vatan2(Float y, Float x) {
    Float larger = vmax(vabs(x), vabs(y));
    Float tangent = vselect(larger > 0, vmin(vabs(x), vabs(y)) / larger, 0);
    Float t2 = tangent * tangent;
    Float t4 = t2 * t2;
    Float even = 1 + t4 * (0.1999355085f + t4 * (0.1065626393f + t4 * (0.0429096138f + t4 * 0.0028662257f)));
    Float odd = 0.3333314528f + t4 * (0.1420889944f + t4 * (0.0752896400f + t4 * 0.0161657367f));
    Float angle = tangent * (even - t2 * odd);
    angle = vselect(vabs(y) > vabs(x), PI / 2 - angle, angle);
    return vcopysign(vselect(x < 0, PI - angle, angle), y);
}

// The cosine is kept from -1 to 1.
static ALWAYS_INLINE Float vacos(Float cosine) {
    return vatan2(vsafe_sqrt((1 - cosine) * (1 + cosine)), cosine);
}
