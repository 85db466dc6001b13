// npr/canvas/smooth_rows.h: the inner loop of `canvas_smooth`, which is built for each width. Private to this folder.
#pragma once

#include "math/lanes.h"

// What decides whether two pixels lie on one surface, as an array for each.
typedef struct Patches {
    float *normal[3], *depth;
    int32_t *kind; // twice the material, plus 1 if it shares its pixel as leaves do: its normal then says little
} Patches;

// Every array has this much room before and after it.
enum { SMOOTH_SLACK = 16 };

typedef struct SmoothStep {
    Patches patches;
    float *from[4], *to[4];
    int width, height;
    int dx, dy;
    float sharpness;
} SmoothStep;

void smooth_row(const SmoothStep *step, int y) PER_WIDTH(smooth_row);
