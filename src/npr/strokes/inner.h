// npr/strokes/inner.h: chooses which of the lines within surfaces are drawn.
#pragma once

#include "npr/strokes/strokes.h"

typedef struct InnerPen {
    float texture_width, form_width;
    float least_contrast;
    float indication; // the fraction of a wall's texture that is left to the imagination
    // Gives a point on a pixel's surface its colour and opacity, and may change its width.
    void (*finish)(const void *data, size_t pixel, StrokePoint *point);
    const void *data;
} InnerPen;

// In the canvas's scratch. `outlines` are the edges that are drawn: a wall's texture is shown beside those.
Strokes strokes_within(const Canvas *canvas, const InnerPen *pen, const Strokes *outlines);
