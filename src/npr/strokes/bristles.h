// npr/strokes/bristles.h: the marks of a loaded brush in wet paint.
#pragma once

#include "npr/canvas/raster.h"

enum { DAB_POINTS = 7 };

typedef struct Dab {
    Vec3 color; // a display value
    Vec2 points[DAB_POINTS];
    int count;    // at least 2
    float radius; // half of its width
    float opacity;
    float subject; // it keeps to pixels whose `subject` is like this; negative if it goes anywhere
    uint32_t hash;
} Dab;

// Lays them in order on `paint`, whose fourth lane is its height. `subject` is NULL, or from 0 to 1 for each pixel.
void dabs_paint(const Dab *dabs, size_t count, const float *subject, Raster *paint);
