// Least squares with given end tangents, split at the worst point until it fits (Schneider 1990).
#include "npr/strokes/fit.h"

enum { MOST_POINTS = 128, REFINEMENTS = 3 };

static Vec3 curve_at(const Vec3 curve[4], float t) {
    float s = 1 - t;
    return s * s * (s * curve[0] + 3 * t * curve[1]) + t * t * (3 * s * curve[2] + t * curve[3]);
}

// The way that the line leaves an end, by the parabola through three points. `step` is 1 or -1.
static Vec3 leaving(const Vec3 *end, ptrdiff_t step, size_t count) {
    Vec3 near = vec3_normalize_or(end[step] - *end, vec3_splat(0));
    if (count < 3) {
        return near;
    }
    Vec3 far = vec3_normalize_or(end[2 * step] - end[step], near);
    float first = vec3_length(end[step] - *end), second = vec3_length(end[2 * step] - end[step]);
    return vec3_dot(near, far) > 0.7f ? vec3_normalize_or(near + (near - far) * first / (first + second), near) : near;
}

static void solve(const Vec3 *points, const float *times, size_t count, Vec3 curve[4]) {
    Vec3 out = leaving(points, 1, count), back = leaving(points + count - 1, -1, count);
    const Vec3 bare[4] = {points[0], points[0], points[count - 1], points[count - 1]};
    float aa = 0, ab = 0, bb = 0, along_a = 0, along_b = 0, length = 0;
    for (size_t i = 1; i < count; i++) {
        float t = times[i], s = 1 - t;
        Vec3 a = 3 * s * s * t * out, b = 3 * s * t * t * back, rest = points[i] - curve_at(bare, t);
        aa += vec3_dot(a, a);
        ab += vec3_dot(a, b);
        bb += vec3_dot(b, b);
        along_a += vec3_dot(a, rest);
        along_b += vec3_dot(b, rest);
        length += vec3_length(points[i] - points[i - 1]);
    }
    float determinant = aa * bb - ab * ab;
    float first = (along_a * bb - along_b * ab) / determinant, second = (along_b * aa - along_a * ab) / determinant;
    bool is_sound = count > 3 && first > 0 && second > 0 && first < length && second < length;
    curve[0] = bare[0];
    curve[1] = bare[0] + (is_sound ? first : length / 3) * out;
    curve[2] = bare[3] + (is_sound ? second : length / 3) * back;
    curve[3] = bare[3];
}

// The point that the curve misses most, or 0 if it fits.
static size_t fit_one(const Vec3 *points, size_t count, float tolerance, Vec3 curve[4]) {
    float times[MOST_POINTS] = {0};
    for (size_t i = 1; i < count; i++) {
        times[i] = times[i - 1] + vec3_length(points[i] - points[i - 1]) + 1e-6f;
    }
    float length = times[count - 1];
    for (size_t i = 1; i < count; i++) {
        times[i] /= length;
    }
    size_t worst = 1;
    for (int round = 0; round < REFINEMENTS && worst; round++) {
        solve(points, times, count, curve);
        float largest = tolerance;
        worst = 0;
        for (size_t i = 1; i + 1 < count; i++) {
            const float nudge = 0.01f;
            Vec3 miss = points[i] - curve_at(curve, times[i]);
            Vec3 speed = (curve_at(curve, times[i] + nudge) - curve_at(curve, times[i] - nudge)) / (2 * nudge);
            worst = vec3_length(miss) > largest ? i : worst;
            largest = maxf(largest, vec3_length(miss));
            times[i] = saturate(times[i] + vec3_dot(miss, speed) / maxf(vec3_dot(speed, speed), 1e-9f));
        }
    }
    return worst;
}

void curves_fit(Curves *curves, const Vec3 *points, size_t count, float tolerance, Arena *arena) {
    for (size_t first = 0; first + 1 < count;) {
        size_t taken = MIN(count - first, (size_t)MOST_POINTS);
        Vec3 curve[4];
        for (size_t worst; (worst = fit_one(points + first, taken, tolerance, curve));) {
            taken = MAX(worst + 1, taken * 2 / 3);
        }
        for (int i = 1; i < 4; i++) {
            ARRAY_PUSH(arena, curves, curve[i]);
        }
        first += taken - 1;
    }
}
