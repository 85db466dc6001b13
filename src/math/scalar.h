// math/scalar.h: constants and small functions of one number.
#pragma once

#include "base/common.h"

#include <math.h>

#define PI 3.14159265358979323846f
#define INV_PI 0.31830988618379067154f
#define ONE_BELOW 0x1.fffffep-1f // the largest float under 1

// One instruction each, unlike fminf and fmaxf. With a NaN they return `b`.
static inline float minf(float a, float b) {
    return a < b ? a : b;
}
static inline float maxf(float a, float b) {
    return a > b ? a : b;
}

// NaN gives `low`.
static inline float clampf(float x, float low, float high) {
    return minf(maxf(x, low), high);
}
static inline int clampi(int x, int low, int high) {
    return x < low ? low : MIN(x, high);
}
static inline float saturate(float x) {
    return clampf(x, 0, 1);
}
static inline float square(float x) {
    return x * x;
}
static inline float safe_sqrt(float x) {
    return sqrtf(maxf(x, 0));
}
static inline float lerp(float a, float b, float t) {
    return a + t * (b - a);
}
static inline float radians(float angle_degrees) {
    return angle_degrees * (PI / 180);
}
static inline float degrees(float angle_radians) {
    return angle_radians * (180 / PI);
}

static inline float smoothstep(float low, float high, float x) {
    float t = saturate((x - low) / (high - low));
    return t * t * (3 - 2 * t);
}
