// Steps the brightness and keeps the hue (after Winnemoeller, Olsen and Gooch 2006).
#include "npr/style/stage.h"

#include "math/color.h"

static void run(const Stage *stage, Canvas *canvas) {
    float bands = params_int(&stage->params, "bands");
    float softness = params_float(&stage->params, "softness");
    Raster smooth = raster_display(&canvas->raster, canvas->scratch);
    raster_blur(&smooth, params_float(&stage->params, "smoothing"), canvas->scratch);
#pragma omp parallel for
    for (int y = 0; y < smooth.height; y++) {
        for (int x = 0; x < smooth.width; x++) {
            float dx = color_luminance(raster_at(&smooth, x + 1, y) - raster_at(&smooth, x - 1, y));
            float dy = color_luminance(raster_at(&smooth, x, y + 1) - raster_at(&smooth, x, y - 1));
            float slope = 0.5f * bands * sqrtf(dx * dx + dy * dy);
            float level = bands * color_luminance(raster_at(&smooth, x, y));
            float border = roundf(level);
            // Where bands would be under a pixel wide, this gives back the level itself.
            float stepped = border - 0.5f + step_coverage(level - border, 0, minf(slope + softness, 1));
            Vec3 *pixel = raster_row(&canvas->raster, y) + x;
            *pixel *= square(clampf(stepped / maxf(level, 1e-6f), 0, 2));
        }
    }
}

const StageType stage_posterize = {
    .info = {"posterize", "Turns gradients of brightness into flat steps.",
             (const ParamSpec[]){
                 {"bands", PARAM_INT, "8", "How many steps lie between black and white.", .min = 2, .max = 256},
                 {"softness", PARAM_FLOAT, "0", "The fraction of a step over which it blends into the next.", .max = 1},
                 {"smoothing", PARAM_FLOAT, "1", "Rounds the steps' outlines by this many pixels.", .max = 100,
                  .in_pixels = true},
                 {0},
             }},
    .run = run,
};
