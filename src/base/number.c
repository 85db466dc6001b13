#include "base/tokens.h"

#include <math.h>

// Later digits would overflow the mantissa, and are beyond a double anyway.
#define FULL_MANTISSA UINT64_C(1000000000000000000)

enum { LARGEST_EXACT_POWER = 22, HUGE_EXPONENT = 1000000 };

static const double powers_of_ten[LARGEST_EXACT_POWER + 1] = {
    1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,  1e10, 1e11,
    1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22,
};

static bool is_digit(const char *at, const char *end) {
    return at < end && (unsigned)(*at - '0') < 10;
}

// Steps over a sign, and says whether it was a minus.
static bool take_sign(const char **at, const char *end) {
    bool is_minus = *at < end && **at == '-';
    *at += is_minus || (*at < end && **at == '+');
    return is_minus;
}

// Adds a well-formed "e-12" to `exponent`. Returns where it ends, or `start` if there is none.
static const char *scan_exponent(const char *start, const char *end, int64_t *exponent) {
    if (start == end || (*start != 'e' && *start != 'E')) {
        return start;
    }
    const char *at = start + 1;
    bool is_negative = take_sign(&at, end);
    if (!is_digit(at, end)) {
        return start;
    }
    int value = 0;
    for (; is_digit(at, end); at++) {
        value = MIN(value * 10 + (*at - '0'), HUGE_EXPONENT);
    }
    *exponent += is_negative ? -value : value;
    return at;
}

// Correctly rounded when both factors are exact (Clinger 1990), and otherwise within a few units in the last place.
static double scale(uint64_t mantissa, int64_t exponent) {
    if (exponent < 0 && exponent >= -LARGEST_EXACT_POWER) {
        return (double)mantissa / powers_of_ten[-exponent];
    }
    if (exponent >= 0 && exponent <= LARGEST_EXACT_POWER) {
        return (double)mantissa * powers_of_ten[exponent];
    }
    return mantissa ? (double)mantissa * pow(10, (double)exponent) : 0;
}

size_t number_scan(const char *text, size_t length, double *number) {
    const char *at = text, *end = text + length;
    bool is_negative = take_sign(&at, end);
    if (!is_digit(at, end) && !(at < end && *at == '.' && is_digit(at + 1, end))) {
        return 0;
    }
    uint64_t mantissa = 0;
    int64_t exponent = 0;
    for (; is_digit(at, end); at++) {
        if (mantissa < FULL_MANTISSA) {
            mantissa = mantissa * 10 + (uint64_t)(*at - '0');
        } else {
            exponent++;
        }
    }
    if (at < end && *at == '.') {
        for (at++; is_digit(at, end); at++) {
            if (mantissa < FULL_MANTISSA) {
                mantissa = mantissa * 10 + (uint64_t)(*at - '0');
                exponent--;
            }
        }
    }
    at = scan_exponent(at, end, &exponent);
    double magnitude = scale(mantissa, exponent);
    *number = is_negative ? -magnitude : magnitude;
    return (size_t)(at - text);
}

bool number_parse(const char *text, size_t length, double *number) {
    return length > 0 && number_scan(text, length, number) == length && isfinite(*number);
}
