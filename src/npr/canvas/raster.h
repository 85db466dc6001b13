// npr/canvas/raster.h: pictures of one SIMD register a pixel, and the filters that stages share.
//
// Functions that go over a whole raster use OpenMP's threads.
#pragma once

#include "image/image.h"

#define RASTER_BRIGHTEST 30000.0f // stages see no pixel above this, nor below 0

typedef struct Raster {
    int width, height;
    Vec4 *pixels; // row by row from the top
} Raster;

Raster raster_create(Arena *arena, int width, int height);
Raster raster_copy(const Raster *raster, Arena *arena);

static inline size_t raster_area(const Raster *raster) {
    return (size_t)raster->width * raster->height;
}

static inline Vec4 *raster_row(const Raster *raster, int y) {
    return raster->pixels + (size_t)y * raster->width;
}

static inline bool raster_holds(const Raster *raster, int x, int y) {
    return x >= 0 && y >= 0 && x < raster->width && y < raster->height;
}

// Beyond the border, the nearest pixel.
static inline Vec4 raster_at(const Raster *raster, int x, int y) {
    return raster_row(raster, clampi(y, 0, raster->height - 1))[clampi(x, 0, raster->width - 1)];
}

// Bilinear, with pixel centres at whole numbers.
static inline Vec4 raster_sample(const Raster *raster, float x, float y) {
    x = clampf(x, 0, raster->width - 1);
    y = clampf(y, 0, raster->height - 1);
    int left = (int)x;
    int right = MIN(left + 1, raster->width - 1);
    int top = (int)y;
    const Vec4 *above = raster_row(raster, top);
    const Vec4 *below = raster_row(raster, MIN(top + 1, raster->height - 1));
    return vec3_lerp(vec3_lerp(above[left], above[right], x - left), vec3_lerp(below[left], below[right], x - left),
                     y - top);
}

static inline void raster_swap(Raster *a, Raster *b) {
    Raster kept = *a;
    *a = *b;
    *b = kept;
}

// A gamma of 2: near enough to how colours look for filtering and thresholds, and one instruction to undo.
static inline Vec3 to_display(Vec3 linear) {
    return vec3_sqrt(vec3_max(linear, vec3_splat(0)));
}
static inline Vec3 from_display(Vec3 display) {
    return display * display;
}

// A new raster of display values, cut off at white.
Raster raster_display(const Raster *raster, Arena *arena);

// Nearly Gaussian, in all four lanes. The time does not depend on `sigma`.
void raster_blur(Raster *raster, float sigma, Arena *scratch);

// Gives each hole the mean of the other pixels around it, from as far as need be.
void raster_fill_holes(Raster *raster, const bool *is_hole, Arena *arena);

// Dims each pixel that is above `least` and far brighter than all but one of its neighbours.
void raster_despeckle(const Raster *raster, float least, Raster *result);

// For each pixel, the unit direction in which the colour changes least, then how strongly it prefers that, from 0 to 1.
Raster raster_flow(const Raster *raster, float sigma, Arena *arena);
