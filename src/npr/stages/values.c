// The study in greys that a pen or pencil then draws: local colour times light, and the haze in front, each measured
// against the shot's own palest.
#include "npr/canvas/shading.h"

typedef struct Values {
    const Canvas *canvas;
    Raster tones; // roots
    Raster air, around;
    float local, contrast, haze, air_depth, shafts;
} Values;

// Shafts are what is brighter than the air round them.
static float air_value(const Values *values, size_t pixel) {
    float air = color_luminance(values->air.pixels[pixel]), around = color_luminance(values->around.pixels[pixel]);
    float value = lerp(1, sqrtf(saturate(around / values->canvas->measures.air)), values->air_depth);
    return saturate(value + values->shafts * (air - around) / (around + 0.1f * values->canvas->measures.air));
}

static Vec3 paint(const void *data, const Spot *spot) {
    const Values *values = data;
    const Canvas *canvas = values->canvas;
    const GuidePoint *point = spot->point;
    float clear = point->material == GUIDE_BACKGROUND ? 0 : saturate(color_luminance(point->throughput));
    float value = 0;
    if (clear > 0) {
        float local = color_luminance(spot->albedo) / canvas->measures.albedo[canvas->is_model[point->material]];
        value = powf(clampf(local, 0, 2), 0.5f * values->local) *
                powf(values->tones.pixels[spot->home][0], values->contrast);
        clear = smoothstep(0, 1, powf(clear, values->haze));
    }
    return from_display(vec3_splat(clear < 1 ? lerp(air_value(values, spot->home), minf(value, 1.1f), clear) : value));
}

static void run(const Stage *stage, Canvas *canvas) {
    const Params *params = &stage->params;
    Values values = {
        .canvas = canvas,
        .tones = raster_create(canvas->scratch, canvas->raster.width, canvas->raster.height),
        .air = canvas_air(canvas, 1.5f * canvas->scale, canvas->scratch),
        .local = params_float(params, "local"),
        .contrast = params_float(params, "contrast"),
        .haze = params_float(params, "haze"),
        .air_depth = params_float(params, "air"),
        .shafts = params_float(params, "shafts"),
    };
    values.around = raster_copy(&values.air, canvas->scratch);
    raster_blur(&values.around, 16 * canvas->scale, canvas->scratch);
    const float usual_cosine = 0.6f, form = params_float(params, "form"), caustics = params_float(params, "caustics");
    const Vec3 light = shading_light(stage, canvas);
#pragma omp parallel for
    for (size_t i = 0; i < raster_area(&values.tones); i++) {
        const GuidePoint *point = &canvas->guides->points[i];
        float net = maxf(canvas->guided->light[i][3], 0.05f);
        float tone = canvas_tone(canvas, i) / net * lerp(1, net, caustics);
        tone *=
            1 + form * (vec3_dot(point->normal, light) - usual_cosine) * (canvas->is_model[point->material] ? 1 : 0.4f);
        values.tones.pixels[i][0] = sqrtf(clampf(tone, 0, 2));
    }
    shading_repaint(stage, canvas, (Painter){paint, &values, .paints_background = true, .is_final = true});
}

const StageType stage_values = {
    .info = {"values",
             "Repaints in greys for `hatch`: a pale surface in the light is white, and haze and its shafts show.",
             (const ParamSpec[]){
                 {"local", PARAM_FLOAT, "0.8", "The power of the albedo; at 0 all surfaces are white.", .max = 4},
                 {"contrast", PARAM_FLOAT, "1", "The power of the light.", .max = 4},
                 {"form", PARAM_FLOAT, "0.5", "Mixes in a light, so that shapes show under an even sky.", .max = 4},
                 LIGHT_PARAM("Toward that light; by default up and to the right of the camera."),
                 {"caustics", PARAM_FLOAT, "0.5", "How much of the sea's caustics is kept.", .max = 1},
                 {"air", PARAM_FLOAT, "0.5", "How dark the dimmer haze and sky get; at 0 they are white.", .max = 1},
                 {"shafts", PARAM_FLOAT, "1", "How far shafts and clouds stand out.", .max = 16},
                 ALBEDO_PARAM,
                 HAZE_PARAM,
                 {0},
             }},
    .needs_guides = true,
    .limits_itself = true,
    .run = run,
};
