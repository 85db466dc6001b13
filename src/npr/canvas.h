// npr/canvas.h: the picture that a style's stages work on, one after another, and what they ask of its trace.
#pragma once

#include "npr/guided.h"
#include "npr/raster.h"

typedef struct Canvas {
    Raster raster; // linear, with the look applied
    const GuidedPicture *guided;
    const Guides *guides; // NULL for a plain picture
    // For each point, the pixel nearby that shows most of its surface alone: where to read its light or its colour.
    const uint32_t *homes;
    float key_light;   // the luminance of the median light on surfaces
    float model_depth; // the median distance of what is not wall or background

    // For the running stage.
    Arena *scratch;            // destroyed when it ends
    const uint8_t *chosen;     // for each material, a set of Choice
    struct Strokes *collected; // if not NULL, lines are added to this as well as drawn
} Canvas;

typedef enum Choice { CHOSEN_SEEN = 1, CHOSEN_VIA = 2 } Choice;

Canvas canvas_create(const GuidedPicture *guided, Arena *arena);

// Whether the running stage applies to a point.
static inline bool canvas_chooses(const Canvas *canvas, const GuidePoint *point) {
    return canvas->chosen[point->material] & CHOSEN_SEEN || canvas->chosen[point->via] & CHOSEN_VIA;
}

// The share of a pixel that the running stage applies to.
float canvas_chosen_share(const Canvas *canvas, size_t pixel);

// The brightness of the light on a pixel's surface, where 1 is the picture's median.
float canvas_tone(const Canvas *canvas, size_t pixel);

// The pixel one step along `axis` (0 or 1) toward `sign`, if it shows the same piece of surface; else `pixel` itself.
size_t canvas_neighbour(const Canvas *canvas, size_t pixel, int axis, int sign);

// How much a value changes from a pixel to the next across its surface.
float canvas_slope(const Canvas *canvas, const float *values, size_t pixel);

// The share of a pixel in which a value that changes by `slope` a pixel is above 0, with `softness` as further blur.
static inline float step_coverage(float value, float slope, float softness) {
    return saturate(0.5f + value / maxf(slope + softness, 1e-6f));
}

// The value that `share` of them are below. Sorts them; 0 if there are none.
float quantile(float *values, size_t count, float share);

// A stride that takes some thousands of a canvas's pixels, evenly.
size_t canvas_sparse_stride(const Canvas *canvas);
