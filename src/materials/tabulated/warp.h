// materials/tabulated/warp.h: functions on the unit square that are bilinear between their points, in slices that can
// be blended.
#pragma once

#include "math/vec.h"

typedef struct Sheets {
    int width, height;
    const float *values; // by slice, then row
    // Only in a warp, whose values are scaled so that each slice's cells sum to 1: running sums along each row, and
    // over the rows.
    const float *along, *over;
} Sheets;

typedef struct Blend {
    int slices[4];
    Vec4 weights;
} Blend;

// `stride` is the number of slices for each of the blend's, and `first` the one wanted.
float sheets_at(const Sheets *sheets, const Blend *blend, int stride, int first, Vec2 point);

// Makes a warp of them. Negative values count as 0, and a slice that is all 0 as even.
void sheets_make_warp(Sheets *sheets, size_t slice_count, Arena *arena);

// A point with the warp's density, from a uniform one; and the way back, which also gives the density.
Vec2 warp_forward(const Sheets *warp, const Blend *blend, Vec2 u);
Vec2 warp_back(const Sheets *warp, const Blend *blend, Vec2 point, float *density);
