// npr/canvas/canvas.h: the picture that a style's stages work on, one after another, and what they ask of its trace.
#pragma once

#include "npr/canvas/measures.h"
#include "npr/canvas/raster.h"

typedef struct Canvas {
    Raster raster; // linear, with the look applied
    float *alpha;  // NULL if it is opaque. The raster is not multiplied by it
    bool *is_hole; // likewise: such a pixel takes the colours around it
    const GuidedPicture *guided;
    const Guides *guides; // NULL for a plain picture
    // For each point, the pixel nearby that shows most of its surface alone: where to read its light or its colour.
    const uint32_t *homes;
    const bool *is_model; // for each material
    Window window;        // where it lies in the whole picture
    float scale;          // of all lengths in pixels
    Measures measures;
    const Raster *metered; // the picture so far on the meter, if a stage measures it; else `raster` stands for it
    const uint8_t *limit;  // of the whole style, as `chosen` is; or NULL

    // What a stage leaves for later ones, in `arena`. Each is empty until then.
    Arena *arena;
    Raster air;   // what far surfaces fade into
    float *shade; // for each pixel, how much of it is in the darkest band
    Raster sheet; // the style's own paper: its height, with a deviation of 1, and its brightness, with a mean of 1

    // For the running stage.
    Arena *scratch;            // destroyed when it ends
    const uint8_t *chosen;     // for each material, a set of Choice
    struct Strokes *collected; // if not NULL, lines are added to this as well as drawn
} Canvas;

typedef enum Choice { CHOSEN_SEEN = 1, CHOSEN_VIA = 2, REFUSED_SEEN = 4, REFUSED_VIA = 8 } Choice;

// Those of `given` that are 0 are measured.
Canvas canvas_create(const GuidedPicture *guided, Measures given, Arena *arena);

// So that no hidden colour is drawn into the picture by the next stage.
void canvas_fill_holes(Canvas *canvas, Arena *arena);

// Whether a table of Choice takes in a material that is seen through `via`.
static inline bool is_chosen(const uint8_t *chosen, uint32_t material, uint32_t via) {
    unsigned choice = (chosen[material] & (CHOSEN_SEEN | REFUSED_SEEN)) | (chosen[via] & (CHOSEN_VIA | REFUSED_VIA));
    return choice && !(choice & (REFUSED_SEEN | REFUSED_VIA));
}

// Whether the running stage applies to it.
static inline bool canvas_chooses_material(const Canvas *canvas, uint32_t material, uint32_t via) {
    return is_chosen(canvas->chosen, material, via) && (!canvas->limit || is_chosen(canvas->limit, material, via));
}

static inline bool canvas_chooses(const Canvas *canvas, const GuidePoint *point) {
    return canvas_chooses_material(canvas, point->material, point->via);
}

// The fraction of a pixel that the running stage applies to.
float canvas_chosen_fraction(const Canvas *canvas, size_t pixel);

// The fraction of a pixel that shows models.
float canvas_model_fraction(const Canvas *canvas, size_t pixel);

// The brightness of the light on a pixel's surface, over the key light.
static inline float canvas_tone(const Canvas *canvas, size_t pixel) {
    return clampf(light_luminance(canvas->guided, pixel) / canvas->measures.light, 0, RASTER_BRIGHTEST);
}

// The pixel nearest to a point, which is in pixels from the top left corner.
static inline size_t canvas_pixel_at(const Canvas *canvas, Vec2 at) {
    const Raster *raster = &canvas->raster;
    return (size_t)clampf(at.y, 0, raster->height - 1) * raster->width + (size_t)clampf(at.x, 0, raster->width - 1);
}

// `air_at` for every pixel, blurred by `sigma` pixels, with the near surfaces' part filled in from around them.
Raster canvas_air(const Canvas *canvas, float sigma, Arena *arena);

// The pixel one step along `axis` (0 or 1) toward `sign`, if it shows the same piece of surface; else `pixel` itself.
size_t canvas_neighbour(const Canvas *canvas, size_t pixel, int axis, int sign);

// How much a value changes from a pixel to the next across its surface.
float canvas_slope(const Canvas *canvas, const float *values, size_t pixel);

// Blurs a raster by about `radius` pixels within each material, and not between colours that are over `range` apart.
// A step that ignores the range may come first, so that no speck holds out, or last, to hide the wide steps' dither.
typedef enum LooseStep { LOOSE_NEVER, LOOSE_FIRST, LOOSE_LAST } LooseStep;
void canvas_smooth(const Canvas *canvas, Raster *raster, float radius, float range, LooseStep loose);

// The same, or something larger if that is below `distance`, the way to a threshold. That is much quicker.
static inline float canvas_slope_near(const Canvas *canvas, const float *values, size_t pixel, float distance) {
    size_t width = canvas->raster.width;
    if (pixel < width || pixel + width >= raster_area(&canvas->raster)) {
        return canvas_slope(canvas, values, pixel);
    }
    float most =
        vec3_largest(vec3_abs(vec3(values[pixel - 1], values[pixel + 1], values[pixel - width]) - values[pixel]));
    most = 2 * maxf(most, fabsf(values[pixel + width] - values[pixel]));
    return distance > most ? most : canvas_slope(canvas, values, pixel);
}

// The fraction of a pixel in which a value that changes by `slope` a pixel is above 0, with `softness` as further blur.
static inline float step_coverage(float value, float slope, float softness) {
    return saturate(0.5f + value / maxf(slope + softness, 1e-6f));
}
