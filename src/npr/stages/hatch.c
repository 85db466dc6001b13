// Turns tone into pen strokes or halftone dots.
#include "npr/canvas/paper.h"
#include "npr/strokes/hatching.h"

typedef enum Mode { MODE_PEN, MODE_HALFTONE } Mode;
typedef enum Tones { TONES_PICTURE, TONES_SHADE } Tones;

enum { MOST_LAYERS = 4 };

static Raster measure_darkness(const Stage *stage, const Canvas *canvas) {
    const Params *params = &stage->params;
    float white = params_float(params, "white"), range = maxf(white - params_float(params, "black"), 1e-3f);
    const float *shade = stage_choice(stage, "tones") == TONES_SHADE ? canvas->shade : NULL;
    bool is_limited = stage_is_limited(stage) || canvas->limit;
    Raster darkness = raster_display(&canvas->raster, canvas->scratch);
    raster_blur(&darkness, params_float(params, "smoothing"), canvas->scratch);
#pragma omp parallel for
    for (size_t i = 0; i < raster_area(&darkness); i++) {
        float dark = maxf((white - color_luminance(darkness.pixels[i])) / range, 0);
        darkness.pixels[i][0] = dark * (shade ? shade[i] : 1) * (is_limited ? canvas_chosen_fraction(canvas, i) : 1);
    }
    return darkness;
}

// Round dots of ink that grow until they touch; past that, the corners between them fill in.
static void print_dots(const Hatching *hatching, float *inked) {
    const float touching = PI / 4;
    const Window window = hatching->canvas->window;
    const Vec2 across = {-sinf(hatching->angle) / hatching->spacing, cosf(hatching->angle) / hatching->spacing};
#pragma omp parallel for
    for (int y = 0; y < hatching->darkness.height; y++) {
        for (int x = 0; x < hatching->darkness.width; x++) {
            float darkness = saturate(raster_row(&hatching->darkness, y)[x][0]);
            float u = (x + window.x0) * across.x - (y + window.y0) * across.y;
            float v = (x + window.x0) * across.y + (y + window.y0) * across.x;
            float distance = hatching->spacing * sqrtf(square(u - rintf(u)) + square(v - rintf(v)));
            float radius = darkness < touching ? sqrtf(darkness * INV_PI)
                                               : lerp(0.5f, 0.8f, square((darkness - touching) / (1 - touching)));
            radius *= hatching->spacing;
            inked[(size_t)y * hatching->darkness.width + x] = saturate(radius - distance + 0.5f) * saturate(2 * radius);
        }
    }
}

static void draw_strokes(const Hatching *hatching, const Patches *patches, float *inked) {
    const Canvas *canvas = hatching->canvas;
    Raster ink = raster_create(canvas->scratch, canvas->raster.width, canvas->raster.height);
    for (int layer = 0; layer < hatching->layers; layer++) {
        Strokes strokes = hatching_make(hatching, patches, layer);
        strokes_cover(&strokes, ink, canvas->scratch);
        if (canvas->collected) {
            strokes_append(canvas->collected, &strokes);
        }
        if (hatching->opacity == 1 && layer + 1 < hatching->layers) {
            continue; // opaque strokes do not build up
        }
#pragma omp parallel for
        for (size_t i = 0; i < raster_area(&ink); i++) {
            float solid = smoothstep(-0.03f, 0.03f, hatching->darkness.pixels[i][0] - hatching->solid);
            inked[i] = maxf(lerp(inked[i], 1, minf(ink.pixels[i][3], 1)), solid);
            ink.pixels[i][3] = 0;
        }
    }
}

static void run(const Stage *stage, Canvas *canvas) {
    const Params *params = &stage->params;
    const float white = params_float(params, "white"), never = 1e9f;
    Hatching hatching = {
        .canvas = canvas,
        .darkness = measure_darkness(stage, canvas),
        .color = params_vec3(params, "color"),
        .layers = params_int(params, "layers"),
        .spacing = params_float(params, "spacing"),
        .width = params_float(params, "width"),
        .length = params_float(params, "length"),
        .angle = radians(params_float(params, "angle")),
        .crossing = radians(params_float(params, "crossing")),
        .roughness = params_float(params, "roughness"),
        .opacity = params_float(params, "opacity"),
        .solid = params_given(params, "solid") ? maxf((white - params_float(params, "solid")) /
                                                          maxf(white - params_float(params, "black"), 1e-3f),
                                                      0.3f)
                                               : never,
    };
    Raster *raster = &canvas->raster;
    float *inked = ARENA_ARRAY(canvas->scratch, float, raster_area(raster));
    if (stage_choice(stage, "mode") == MODE_PEN) {
        Raster wholeness = paper_wholeness(stage, canvas);
        Patches patches = patches_find(canvas, &wholeness, maxf(hatching.length, hatching.spacing));
        draw_strokes(&hatching, &patches, inked);
    } else {
        print_dots(&hatching, inked);
    }
    Vec3 paper = params_vec3(params, "paper");
    float keep = params_float(params, "keep");
#pragma omp parallel for
    for (size_t i = 0; i < raster_area(raster); i++) {
        // Mixed as display values, since thin strokes mixed as light look pale and ropy.
        Vec3 kept = vec3_lerp(vec3_splat(1), raster->pixels[i], keep);
        raster->pixels[i] =
            from_display(vec3_lerp(to_display(paper * kept), to_display(hatching.color * kept), inked[i]));
    }
}

const StageType stage_hatch = {
    .info =
        {"hatch", "Redraws the picture's tones as pen strokes or halftone dots.",
         (const ParamSpec[]){
             {"mode", PARAM_STRING, "pen", "Halftone dots are always fixed to the screen.", .choices = "pen halftone"},
             {"spacing", PARAM_FLOAT, "5", "Between strokes or dots, in pixels.", .min = 2, .max = 256,
              .in_pixels = true},
             {"width", PARAM_FLOAT, "1.2", "Of a stroke, in pixels.", .max = 256, .in_pixels = true},
             {"length", PARAM_FLOAT, "24", "Roughly, of a stroke, in pixels.", .min = 1, .max = 10000,
              .in_pixels = true},
             {"angle", PARAM_FLOAT, "45", "Of the first strokes, or the rows of dots, in degrees.", .min = -360,
              .max = 360},
             {"layers", PARAM_INT, "3", "How many directions cross in the darkest tone.", .min = 1, .max = MOST_LAYERS},
             {"crossing", PARAM_FLOAT, "65", "The angle between the first two, in degrees.", .max = 180},
             {"opacity", PARAM_FLOAT, "1",
              "Of a stroke; below 1, it follows the pressure and strokes build up, as a pencil's do.", .max = 1},
             {"solid", PARAM_FLOAT, NULL, "Strokes swell toward this tone, and below it the ink is solid.", .max = 1},
             {"tones", PARAM_STRING, "picture", "With `shade`, only the darkest band of an earlier `cel` gets ink.",
              .choices = "picture shade"},
             {"roughness", PARAM_FLOAT, "0.7", "0 is ruled, and 1 is freehand.", .max = 1},
             {"white", PARAM_FLOAT, "0.9", "Tones above this get no ink, on a display's scale.", .max = 4},
             {"black", PARAM_FLOAT, "0.1", "Tones below this get the most.", .min = -4, .max = 1},
             {"smoothing", PARAM_FLOAT, "0.7", "Blurs the tones first, by this many pixels.", .max = 100,
              .in_pixels = true},
             {"color", PARAM_COLOR, "0 0 0", "The ink's colour."},
             {"paper", PARAM_COLOR, "1 1 1", "The paper's colour."},
             {"keep", PARAM_FLOAT, "0", "How much of the picture stays, under both paper and ink.", .max = 1},
             ANCHOR_PARAM,
             {0},
         }},
    .prepare = paper_prepare,
    .run = run,
};
