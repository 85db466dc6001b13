// A Gaussian blur.
#include "npr/style/stage.h"

static void run(const Stage *stage, Canvas *canvas) {
    float radius = params_float(&stage->params, "radius");
    raster_blur(&canvas->raster, sqrtf(radius * (radius + 1) / 3), canvas->scratch);
}

const StageType stage_blur = {
    .info = {"blur", "Blurs the picture.",
             (const ParamSpec[]){
                 {"radius", PARAM_FLOAT, "1", "In pixels: 1 spreads a point as far as a 3 x 3 box does.", .max = 1000,
                  .in_pixels = true},
                 {0},
             }},
    .run = run,
};
