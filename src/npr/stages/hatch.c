// Turns tone into pen strokes or halftone dots.
//
// A layer of strokes is where a set of parallel planes cuts the picture, or the objects themselves: then the strokes
// bend with the form and move with it. The planes lie a power of two apart, and as they crowd together in the picture
// every second stroke thins away, so that the spacing holds (after the tonal art maps of Praun et al. 2001).
#include "npr/canvas/paper.h"

#include "math/color.h"
#include "math/random.h"

typedef enum Mode { MODE_PEN, MODE_HALFTONE } Mode;

enum { MOST_LAYERS = 4 };

static const float LAYER_DEGREES[MOST_LAYERS] = {0, 65, -40, 25};          // from the first
static const float LAYER_TILTS[MOST_LAYERS] = {0.45f, -0.5f, 0.8f, -1.2f}; // out of the xy plane, on surfaces

typedef struct Hatch {
    const Canvas *canvas;
    Raster wander;
    Raster wholeness;          // on surfaces: the fraction of nearby pixels that strokes can follow
    Frame layers[MOST_LAYERS]; // z is across the strokes
    int layer_count;
    float spacing, width, roughness, length;
    bool is_carried;
} Hatch;

// Where a pixel lies in the solid that the planes cut, and how that changes to the next pixels.
typedef struct Locus {
    Vec3 place, right, down;
    float footprint;
    bool is_flat, is_level; // strokes lie in the picture, not on a form; and run level, as on water
} Locus;

static Locus locate(const Hatch *hatch, int x, int y) {
    const float least_wholeness = 0.45f;
    const Canvas *canvas = hatch->canvas;
    size_t pixel = (size_t)y * hatch->wander.width + x;
    const GuidePoint *point = hatch->is_carried ? &canvas->guides->points[pixel] : NULL;
    if (!point || !(point->footprint > 0) || hatch->wholeness.pixels[pixel][0] < least_wholeness) {
        float unit = 1 / hatch->spacing;
        bool is_water = point && strcmp(canvas->guides->materials[point->via].group, "water") == 0;
        return (Locus){vec3(x, -y, 0) * unit, vec3(unit, 0, 0), vec3(0, -unit, 0), unit, true, is_water};
    }
    return (Locus){guides_rest_position(canvas->guides, point), paper_rest_slope(canvas, pixel, 0),
                   paper_rest_slope(canvas, pixel, 1), point->footprint, point->material == GUIDE_BACKGROUND};
}

// From 0 to 1, smooth along a stroke and unrelated between strokes.
static float stroke_noise(uint32_t stroke, float along) {
    along = clampf(along + unit_from_bits(stroke), -1e9f, 1e9f);
    uint32_t cell = (uint32_t)(int)floorf(along);
    return lerp(unit_from_bits(hash_u32(stroke + cell)), unit_from_bits(hash_u32(stroke + cell + 1)),
                smoothstep(0, 1, along - floorf(along)));
}

// Splits a size into a power of two and how far it is toward the next.
static float power_below(float size, float *onward) {
    int exponent;
    *onward = 2 * frexpf(clampf(size, 1e-18f, 1e18f), &exponent) - 1;
    return ldexpf(0.5f, exponent);
}

// How hard the pen presses at one place of one stroke.
static float pen_pressure(const Hatch *hatch, const Locus *locus, int layer, float plane) {
    float onward;
    float length = power_below(hatch->length * locus->footprint, &onward);
    float along = vec3_dot(locus->place, hatch->layers[layer].x + 0.6f * hatch->layers[layer].y) / length;
    return lerp(stroke_noise(hash_vec3(vec3(plane + 0.0f, layer, length)), along),
                stroke_noise(hash_vec3(vec3(plane + 0.0f, layer, 2 * length)), along / 2), onward);
}

// `need` is how much of this layer the tone asks for: it begins at 0 and is complete at 1.
static float layer_ink(const Hatch *hatch, const Locus *locus, int layer, float need, float wander) {
    Vec3 across = hatch->layers[layer].z;
    if (locus->is_flat) {
        across = locus->is_level ? vec3_normalize(vec3(0.1f * layer, 1, 0)) : vec3_normalize(across * vec3(1, 1, 0));
    }
    float slope = sqrtf(square(vec3_dot(locus->right, across)) + square(vec3_dot(locus->down, across)));
    slope = maxf(slope, 0.15f * locus->footprint);
    float crowding;
    float period = power_below(1.001f * hatch->spacing * slope, &crowding);
    float height = (vec3_dot(locus->place, across) + wander * slope) / period;
    float index = roundf(height);
    float distance = fabsf(height - index) * period / slope;
    if (distance > 1 + hatch->width) {
        return 0;
    }
    float pressure = pen_pressure(hatch, locus, layer, index * period);
    float width = hatch->width * saturate(1.6f * need - hatch->roughness * pressure);
    width *= lerp(1, 1.35f - 0.7f * pressure, hatch->roughness) * (1 + 0.2f * clampf(need - 1, 0, 2));
    if (index != 2 * floorf(index / 2)) {
        width *= smoothstep(0.9f, 0.1f, crowding);
    }
    return saturate(distance + width / 2 + 0.5f) - saturate(distance - width / 2 + 0.5f);
}

static float pen_ink(const Hatch *hatch, int x, int y, float darkness) {
    Locus locus = locate(hatch, x, y);
    // Paper that rides on broken surfaces would shake the pen.
    bool is_steady = locus.is_flat && hatch->is_carried;
    Vec4 wander = (is_steady ? 0 : 0.45f) * hatch->roughness * raster_at(&hatch->wander, x, y);
    float bare = 1;
    for (int layer = 0; layer < hatch->layer_count && darkness * hatch->layer_count > layer; layer++) {
        bare *= 1 - layer_ink(hatch, &locus, layer, darkness * hatch->layer_count - layer, wander[layer]);
    }
    return 1 - bare;
}

// Round dots of ink that grow until they touch; past that, the corners between them fill in.
static float halftone_ink(const Hatch *hatch, int x, int y, float darkness) {
    Vec3 across = vec3_normalize(hatch->layers[0].z * vec3(1, 1, 0)) / hatch->spacing;
    float u = x * across[0] - y * across[1];
    float v = x * across[1] + y * across[0];
    float distance = hatch->spacing * sqrtf(square(u - roundf(u)) + square(v - roundf(v)));
    const float touching = PI / 4;
    float radius = darkness < touching ? sqrtf(darkness * INV_PI)
                                       : lerp(0.5f, 0.8f, square((darkness - touching) / (1 - touching)));
    radius *= hatch->spacing;
    return saturate(radius - distance + 0.5f) * saturate(2 * radius);
}

static Hatch set_up(const Stage *stage, const Canvas *canvas, Mode mode) {
    const Params *params = &stage->params;
    Hatch hatch = {
        .canvas = canvas,
        .layer_count = params_int(params, "layers"),
        .spacing = params_float(params, "spacing"),
        .width = params_float(params, "width"),
        .roughness = params_float(params, "roughness"),
        .length = params_float(params, "length"),
        .is_carried = paper_is_on_surfaces(stage, canvas),
    };
    for (int i = 0; i < MOST_LAYERS; i++) {
        float angle = radians(params_float(params, "angle") + LAYER_DEGREES[i]);
        Vec3 across = vec3_normalize(vec3(-sinf(angle), cosf(angle), LAYER_TILTS[i]));
        hatch.layers[i] = frame_along(across, vec3(cosf(angle), sinf(angle), 0));
    }
    if (mode == MODE_PEN) {
        hatch.wholeness = paper_wholeness(stage, canvas);
        hatch.wander = paper_make(canvas, hatch.wholeness, (PaperRecipe){vec3_splat(16), vec3_splat(1.2f)});
    }
    return hatch;
}

static void run(const Stage *stage, Canvas *canvas) {
    const Params *params = &stage->params;
    Mode mode = stage_choice(stage, "mode");
    Hatch hatch = set_up(stage, canvas, mode);
    Vec3 ink = params_vec3(params, "color");
    Vec3 paper = params_vec3(params, "paper");
    float keep = params_float(params, "keep");
    float white = params_float(params, "white");
    float range = maxf(white - params_float(params, "black"), 1e-3f);
    Raster *raster = &canvas->raster;
    Raster tones = raster_display(raster, canvas->scratch);
    raster_blur(&tones, params_float(params, "smoothing"), canvas->scratch);
#pragma omp parallel for schedule(static, 8)
    for (int y = 0; y < raster->height; y++) {
        for (int x = 0; x < raster->width; x++) {
            float darkness = saturate((white - color_luminance(raster_at(&tones, x, y))) / range);
            float inked = 0;
            if (darkness > 0) {
                inked = mode == MODE_PEN ? pen_ink(&hatch, x, y, darkness) : halftone_ink(&hatch, x, y, darkness);
            }
            // Mixed as display values, since thin strokes mixed as light look pale and ropy.
            Vec3 *pixel = raster_row(raster, y) + x;
            Vec3 ground = paper * vec3_lerp(vec3_splat(1), *pixel, keep);
            *pixel = from_display(
                vec3_lerp(to_display(ground), to_display(ink * vec3_lerp(vec3_splat(1), *pixel, keep)), inked));
        }
    }
}

const StageType stage_hatch = {
    .info =
        {"hatch", "Redraws the picture's tones as pen strokes or halftone dots.",
         (const ParamSpec[]){
             {"mode", PARAM_STRING, "pen", "Halftone dots are always fixed to the screen.", .choices = "pen halftone"},
             {"spacing", PARAM_FLOAT, "5", "Between strokes or dots, in pixels.", .min = 2, .max = 256},
             {"width", PARAM_FLOAT, "1.2", "Of a stroke, in pixels.", .max = 256},
             {"length", PARAM_FLOAT, "24", "Roughly, of a stroke, in pixels.", .min = 1, .max = 10000},
             {"angle", PARAM_FLOAT, "45", "Of the first strokes, or the rows of dots, in degrees.", .min = -360,
              .max = 360},
             {"layers", PARAM_INT, "3", "How many directions cross in the darkest tone.", .min = 1, .max = MOST_LAYERS},
             {"roughness", PARAM_FLOAT, "0.7", "0 is ruled, and 1 is freehand.", .max = 1},
             {"white", PARAM_FLOAT, "0.9", "Tones above this get no ink, on a display's scale.", .max = 4},
             {"black", PARAM_FLOAT, "0.1", "Tones below this get the most.", .min = -4, .max = 1},
             {"smoothing", PARAM_FLOAT, "0.7", "Blurs the tones first, by this many pixels.", .max = 100},
             {"color", PARAM_COLOR, "0 0 0", "The ink's colour."},
             {"paper", PARAM_COLOR, "1 1 1", "The paper's colour."},
             {"keep", PARAM_FLOAT, "0", "How much of the picture stays, under both paper and ink.", .max = 1},
             ANCHOR_PARAM,
             {0},
         }},
    .prepare = paper_prepare,
    .run = run,
};
