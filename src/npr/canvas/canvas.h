// npr/canvas/canvas.h: the picture that a style's stages work on, one after another, and what they ask of its trace.
#pragma once

#include "npr/canvas/raster.h"
#include "npr/trace/guided.h"

typedef struct Canvas {
    Raster raster; // linear, with the look applied
    float *alpha;  // NULL if it is opaque. The raster is not multiplied by it
    bool *is_hole; // likewise: such a pixel takes the colours around it
    const GuidedPicture *guided;
    const Guides *guides; // NULL for a plain picture
    // For each point, the pixel nearby that shows most of its surface alone: where to read its light or its colour.
    const uint32_t *homes;
    float key_light;   // the luminance of the light on a typical lit surface
    float model_depth; // the median distance of what is not wall or background

    // For the running stage.
    Arena *scratch;            // destroyed when it ends
    const uint8_t *chosen;     // for each material, a set of Choice
    struct Strokes *collected; // if not NULL, lines are added to this as well as drawn
} Canvas;

typedef enum Choice { CHOSEN_SEEN = 1, CHOSEN_VIA = 2, REFUSED_SEEN = 4, REFUSED_VIA = 8 } Choice;

Canvas canvas_create(const GuidedPicture *guided, Arena *arena);

// So that no hidden colour is drawn into the picture by the next stage.
void canvas_fill_holes(Canvas *canvas, Arena *arena);

// Whether the running stage applies to a material that is seen through `via`.
static inline bool canvas_chooses_material(const Canvas *canvas, uint32_t material, uint32_t via) {
    unsigned choice =
        (canvas->chosen[material] & (CHOSEN_SEEN | REFUSED_SEEN)) | (canvas->chosen[via] & (CHOSEN_VIA | REFUSED_VIA));
    return choice && !(choice & (REFUSED_SEEN | REFUSED_VIA));
}

static inline bool canvas_chooses(const Canvas *canvas, const GuidePoint *point) {
    return canvas_chooses_material(canvas, point->material, point->via);
}

// The fraction of a pixel that the running stage applies to.
float canvas_chosen_fraction(const Canvas *canvas, size_t pixel);

// The brightness of the light on a pixel's surface, over the key light.
float canvas_tone(const Canvas *canvas, size_t pixel);

// The pixel one step along `axis` (0 or 1) toward `sign`, if it shows the same piece of surface; else `pixel` itself.
size_t canvas_neighbour(const Canvas *canvas, size_t pixel, int axis, int sign);

// How much a value changes from a pixel to the next across its surface.
float canvas_slope(const Canvas *canvas, const float *values, size_t pixel);

// Blurs a raster by about `radius` pixels within each material, and not between colours that are over `range` apart.
void canvas_smooth(const Canvas *canvas, Raster *raster, float radius, float range);

// The fraction of a pixel in which a value that changes by `slope` a pixel is above 0, with `softness` as further blur.
static inline float step_coverage(float value, float slope, float softness) {
    return saturate(0.5f + value / maxf(slope + softness, 1e-6f));
}

// The value that `fraction` of them are below. Sorts them; 0 if there are none.
float quantile(float *values, size_t count, float fraction);

// A stride that takes some thousands of a canvas's pixels, evenly.
size_t canvas_sparse_stride(const Canvas *canvas);
