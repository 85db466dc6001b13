#include "npr/canvas/smooth_rows.h"

static const float LEAST_COSINE = 0.8f, MOST_DEPTH_FRACTION = 0.06f;

static ALWAYS_INLINE Mask joins(const Patches *patches, ptrdiff_t a, ptrdiff_t b) {
    Bits kind = float_bits(vload(patches->kind + a)), other = float_bits(vload(patches->kind + b));
    Float cosine = splat(0), depth = vload(patches->depth + a);
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        cosine += vload(patches->normal[i] + a) * vload(patches->normal[i] + b);
    }
    return ((kind ^ other) < 2) & (vabs(depth - vload(patches->depth + b)) <= MOST_DEPTH_FRACTION * depth) &
           (((kind & other & 1) != 0) | (cosine > LEAST_COSINE));
}

void smooth_row(const SmoothStep *step, int y) {
    for (int x = 0; x < step->width; x += LANES) {
        ptrdiff_t at = (ptrdiff_t)y * step->width + x;
        Float sums[4], total = splat(1);
#pragma GCC unroll 4
        for (int i = 0; i < 4; i++) {
            sums[i] = vload(step->from[i] + at);
        }
        for (int sign = -1; sign <= 1; sign += 2) {
            int row = y + sign * step->dy;
            Int column = lane_numbers() + (x + sign * step->dx);
            Mask is_inside = (column >= 0) & (column < step->width);
            if (row < 0 || row >= step->height || !vany(is_inside)) {
                continue;
            }
            ptrdiff_t tap = (ptrdiff_t)row * step->width + LANE(column, 0);
            Float change = splat(0);
#pragma GCC unroll 3
            for (int i = 0; i < 3; i++) {
                change += vsquare(vload(step->from[i] + tap) - vload(step->from[i] + at));
            }
            Float weight =
                vselect(is_inside & joins(&step->patches, at, tap), 0.75f * vsaturate(1 - step->sharpness * change), 0);
#pragma GCC unroll 4
            for (int i = 0; i < 4; i++) {
                sums[i] += vselect(weight > 0, weight * vload(step->from[i] + tap), 0);
            }
            total += weight;
        }
#pragma GCC unroll 4
        for (int i = 0; i < 4; i++) {
            Float result = sums[i] / total;
            if (x + LANES <= step->width) {
                memcpy(step->to[i] + at, &result, sizeof result);
            } else {
                memcpy(step->to[i] + at, &result, (step->width - x) * sizeof(float));
            }
        }
    }
}
