// Grading: exposure, bloom, a vignette, a tone curve, gamma and saturation, in that order.
#include "npr/style/stage.h"

#include "math/color.h"

static Raster spread_highlights(const Stage *stage, const Canvas *canvas, float gain) {
    Raster glow = raster_create(canvas->scratch, canvas->raster.width, canvas->raster.height);
    raster_despeckle(&canvas->raster, 1, &glow);
    float threshold = params_float(&stage->params, "bloom_threshold");
#pragma omp parallel for
    for (size_t i = 0; i < raster_area(&glow); i++) {
        glow.pixels[i] = vec3_clamp(gain * glow.pixels[i] - threshold, 0, RASTER_BRIGHTEST);
    }
    raster_blur(&glow, params_float(&stage->params, "bloom_radius"), canvas->scratch);
    return glow;
}

// What brings the picture's median brightness to `wanted`, short of burning out its bright parts.
static float gain_for_median(const Canvas *canvas, float wanted) {
    if (canvas->measures.median > 0) {
        return wanted / canvas->measures.median;
    }
    const Raster *picture = canvas->metered ? canvas->metered : &canvas->raster;
    size_t stride = sparse_stride(raster_area(picture));
    float *luminances = ARENA_ARRAY(canvas->scratch, float, raster_area(picture) / stride + 1);
    size_t count = 0;
    for (size_t i = 0; i < raster_area(picture); i += stride) {
        luminances[count] = color_luminance(picture->pixels[i]);
        count += luminances[count] > 0;
    }
    const float bright_fraction = 0.93f;
    const float brightest = 0.7f;
    return count > 0 ? minf(wanted / quantile(luminances, count, 0.5f),
                            maxf(brightest, wanted) / quantile(luminances, count, bright_fraction))
                     : 1;
}

static bool prepare(Stage *stage, Load *load) {
    (void)load;
    stage->measures_picture = params_given(&stage->params, "median");
    return true;
}

static void run(const Stage *stage, Canvas *canvas) {
    const Params *params = &stage->params;
    Raster *raster = &canvas->raster;
    float gain = exp2f(params_float(params, "exposure"));
    if (params_given(params, "median")) {
        gain *= maxf(gain_for_median(canvas, params_float(params, "median")), params_bool(params, "only_raise"));
    }
    float bloom = params_float(params, "bloom");
    float vignette = params_float(params, "vignette");
    float gamma = params_float(params, "gamma");
    float saturation = params_float(params, "saturation");
    ToneCurve curve = stage_choice(stage, "curve");
    Window window = canvas->window;
    Raster glow = bloom > 0 ? spread_highlights(stage, canvas, gain) : (Raster){0};
#pragma omp parallel for
    for (int y = 0; y < raster->height; y++) {
        for (int x = 0; x < raster->width; x++) {
            Vec3 color = gain * raster_row(raster, y)[x];
            if (glow.pixels) {
                color += bloom * raster_row(&glow, y)[x];
            }
            float outward = 2 * (square((x + window.x0 + 0.5f) / window.full_width - 0.5f) +
                                 square((y + window.y0 + 0.5f) / window.full_height - 0.5f));
            color = tone_curve_apply(curve, color * (1 - vignette * outward));
            float luminance = color_luminance(color);
            color = vec3_lerp(vec3_splat(luminance), color, saturation);
            raster_row(raster, y)[x] = gamma != 1 && luminance > 0 ? color * powf(luminance, 1 / gamma - 1) : color;
        }
    }
}

const StageType stage_tonemap = {
    .info = {"tonemap", "Grades the picture, after the film's own look.",
             (const ParamSpec[]){
                 {"exposure", PARAM_FLOAT, "0", "In stops.", .min = -32, .max = 32},
                 {"median", PARAM_FLOAT, NULL,
                  "First scales the picture so that this is its median luminance, unless that would burn it out.",
                  .max = 100},
                 {"only_raise", PARAM_BOOL, "false", "Keeps `median` from darkening the picture."},
                 {"curve", PARAM_STRING, "none", "A tone curve.", .choices = TONE_CURVE_NAMES},
                 {"gamma", PARAM_FLOAT, "1", "Above 1, lifts the dark tones.", .min = 0.1f, .max = 10},
                 {"saturation", PARAM_FLOAT, "1", "0 is grey.", .max = 10},
                 {"bloom", PARAM_FLOAT, "0", "The strength of a glow round bright parts.", .max = 100},
                 {"bloom_radius", PARAM_FLOAT, "12", "The glow's standard deviation, in pixels.", .max = 1000,
                  .in_pixels = true},
                 {"bloom_threshold", PARAM_FLOAT, "0.7", "Only what is above this glows.", .max = 1000},
                 {"vignette", PARAM_FLOAT, "0", "How much darker the corners are.", .max = 1},
                 {0},
             }},
    .prepare = prepare,
    .run = run,
};
