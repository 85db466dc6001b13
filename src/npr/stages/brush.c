// Marks of a bristle brush in thick paint: noise is drawn out along the picture's edges by line integral convolution
// (Cabral and Leedom 1993), then lit as relief (Hertzmann 2002).
#include "npr/canvas/paper.h"

// The lanes of the noise.
enum { BRISTLES, STROKES, HUE, DRIFT };

enum { STEPS = 6 }; // to each side

static Vec4 draw_out(const Raster *noise, const Raster *flow, int x, int y, float step) {
    Vec4 sum = raster_at(noise, x, y);
    Vec3 start = raster_at(flow, x, y);
    Vec3 places[2] = {vec3(x, y, 0), vec3(x, y, 0)};
    Vec3 headings[2] = {start, -start};
    for (int i = 0; i < STEPS; i++) {
        for (int side = 0; side < 2; side++) {
            places[side] += step * headings[side];
            sum += (1 - (i + 0.5f) / (STEPS + 1)) * raster_sample(noise, places[side][0], places[side][1]);
            Vec3 next = raster_at(flow, (int)(places[side][0] + 0.5f), (int)(places[side][1] + 0.5f));
            headings[side] = next[0] * headings[side][0] + next[1] * headings[side][1] < 0 ? -next : next;
        }
    }
    return sum / STEPS;
}

static void run(const Stage *stage, Canvas *canvas) {
    const Params *params = &stage->params;
    float size = params_float(params, "size");
    float relief = params_float(params, "relief");
    float variation = params_float(params, "variation");
    Raster *raster = &canvas->raster;
    Raster noise = paper_make(canvas, paper_wholeness(stage, canvas),
                              (PaperRecipe){{size / 3, size, 1.5f * size, 10 * size}, {1.5f, 1.5f, 1.5f, 1.5f}});

    // Where the picture is blank, a faint slope keeps the brush on a slant, from which it only drifts.
    Raster guide = raster_display(raster, canvas->scratch);
#pragma omp parallel for
    for (int y = 0; y < raster->height; y++) {
        for (int x = 0; x < raster->width; x++) {
            raster_row(&guide, y)[x] += 0.002f * (0.4f * x + y + 0.6f * size * raster_row(&noise, y)[x][DRIFT]);
        }
    }
    Raster flow = raster_flow(&guide, size, canvas->scratch);
    Raster marks = guide;
#pragma omp parallel for
    for (int y = 0; y < raster->height; y++) {
        for (int x = 0; x < raster->width; x++) {
            Vec4 drawn = draw_out(&noise, &flow, x, y, size / 3);
            // Steps in the broad noise are the borders of strokes.
            drawn[STROKES] = clampf(4 * drawn[STROKES], -1, 1);
            drawn[HUE] = clampf(4 * drawn[HUE], -1, 1);
            raster_row(&marks, y)[x] = drawn;
        }
    }
#pragma omp parallel for
    for (int y = 0; y < raster->height; y++) {
        for (int x = 0; x < raster->width; x++) {
            Vec4 mark = raster_at(&marks, x, y);
            Vec4 slope = raster_at(&marks, x + 1, y + 1) - raster_at(&marks, x - 1, y - 1);
            float light = relief * (0.03f * slope[BRISTLES] + 0.014f * (slope[STROKES] + slope[HUE]));
            Vec3 mixing = variation * (0.03f * mark[STROKES] + vec3(0.018f, 0, -0.014f) * mark[HUE]);
            Vec3 *pixel = raster_row(raster, y) + x;
            *pixel = from_display(to_display(*pixel) * (1 + mixing + light) + 0.25f * maxf(light, 0));
        }
    }
}

const StageType stage_brush = {
    .info = {"brush", "Adds the marks of a bristle brush in oil paint, along the picture's edges.",
             (const ParamSpec[]){
                 {"size", PARAM_FLOAT, "7", "The width of a stroke, in pixels.", .min = 2, .max = 64,
                  .in_pixels = true},
                 {"relief", PARAM_FLOAT, "1", "How thick the paint is.", .max = 8},
                 {"variation", PARAM_FLOAT, "1", "How much the colour differs from stroke to stroke.", .max = 8},
                 ANCHOR_PARAM,
                 {0},
             }},
    .prepare = paper_prepare,
    .run = run,
};
