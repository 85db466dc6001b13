// camera/filter.h: pixel filters, tabulated for sampling. Private to this folder.
#pragma once

#include "camera/camera.h"

enum { FILTER_CELLS = 1024, SPLAT_CELLS = 256 };

// Every filter is a product of one function of x and one of y. The cells of an axis are equally likely.
typedef struct FilterAxis {
    float edges[FILTER_CELLS + 1];
    float weights[FILTER_CELLS];
    Vec3 splats[SPLAT_CELLS]; // by a sample's place in its pixel: its weights in the pixel before, its own and the next
} FilterAxis;

typedef struct Filter {
    FilterAxis x, y;
} Filter;

void filter_tabulate(const View *view, Filter *filter);
