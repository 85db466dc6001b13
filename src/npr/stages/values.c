// The study in greys that a pen or pencil then draws: local colour times light, and the haze in front, each measured
// against the shot's own palest.
#include "npr/canvas/shading.h"

// The lanes of the air.
enum { ALL, HAZE, WEIGHT, MODEL };

typedef struct Values {
    const Canvas *canvas;
    Raster tones; // the root of the light, then how far a feature stands out
    Raster air, around;
    float local, contrast, haze, air_depth, shafts, features;
} Values;

// Haze is never quite white, so that its shafts can be. They are what is brighter than the haze round them.
static float air_value(const Values *values, size_t pixel) {
    const float key = values->canvas->measures.air;
    Vec4 near = values->air.pixels[pixel], around = values->around.pixels[pixel];
    float haziness = saturate(2 * around[HAZE] / maxf(around[ALL], 1e-9f));
    float value = lerp(1, minf(sqrtf(near[ALL] / key), 1 + 0.5f * haziness) - 0.45f * haziness, values->air_depth);
    return saturate(value + 2.5f * values->shafts * (near[HAZE] - around[HAZE]) / (around[HAZE] + 0.2f * key));
}

static void measure_air(Values *values) {
    const Canvas *canvas = values->canvas;
    values->air = raster_create(canvas->scratch, canvas->raster.width, canvas->raster.height);
#pragma omp parallel for
    for (size_t i = 0; i < raster_area(&values->air); i++) {
        Vec4 air = air_at(canvas->guided, i);
        float haze =
            air[3] == 0
                ? 0
                : color_luminance(look_tone(&canvas->guided->look, canvas->guided->haze[i] / maxf(air[3], 0.02f)));
        values->air.pixels[i] =
            vec3(minf(color_luminance(air), 2), minf(haze, 2), 1) * (square(square(air[3])) + 1e-9f);
        values->air.pixels[i][MODEL] =
            canvas->is_model[canvas->guides->points[i].material] ? smoothstep(1, 0.8f, air[3]) : 0;
    }
    values->around = raster_copy(&values->air, canvas->scratch);
    raster_blur(&values->air, 2.2f * canvas->scale, canvas->scratch);
    raster_blur(&values->around, 14 * canvas->scale, canvas->scratch);
#pragma omp parallel for
    for (size_t i = 0; i < raster_area(&values->air); i++) {
        float model = values->air.pixels[i][MODEL];
        values->air.pixels[i] /= maxf(values->air.pixels[i][WEIGHT], 1e-9f);
        values->air.pixels[i][MODEL] = model;
        values->around.pixels[i] /= maxf(values->around.pixels[i][WEIGHT], 1e-9f);
    }
}

static Vec3 paint(const void *data, const Spot *spot) {
    const Values *values = data;
    const Canvas *canvas = values->canvas;
    const GuidePoint *point = spot->point;
    float clear = point->material == GUIDE_BACKGROUND ? 0 : saturate(color_luminance(point->throughput));
    float value = 0;
    if (clear > 0) {
        float local = color_luminance(spot->albedo) / canvas->measures.albedo[canvas->is_model[point->material]];
        value = powf(clampf(local, 0, 2), values->local * (canvas->is_model[point->material] ? 0.42f : 0.5f)) *
                powf(values->tones.pixels[spot->home][0],
                     values->contrast * (canvas->is_model[point->material] ? 0.75f : 1));
        float feature = values->features * values->tones.pixels[spot->home][1];
        value = feature > 0 ? lerp(value, 1.1f, saturate(feature)) : value * saturate(1 + 0.5f * feature);
        clear = smoothstep(0, 1, powf(clear, values->haze));
    }
    value = clear < 1 ? lerp(air_value(values, spot->home), minf(value, 1.1f), clear) : value;
    // The pen stops short of a model, which then stands out from the water behind it.
    float halo =
        canvas->is_model[point->material] ? 0 : smoothstep(0.01f, 0.12f, values->air.pixels[spot->home][MODEL]);
    return from_display(vec3_splat(lerp(value, maxf(value, 0.9f), halo * smoothstep(0.5f, 0.1f, clear))));
}

// On a model, a spot that is paler or more colourful than the skin round it is left white, and a darker one is inked.
static void find_features(const Values *values) {
    const Canvas *canvas = values->canvas;
    Raster around = raster_create(canvas->scratch, canvas->raster.width, canvas->raster.height);
#pragma omp parallel for
    for (size_t i = 0; i < raster_area(&around); i++) {
        const GuidePoint *point = &canvas->guides->points[i];
        if (canvas->is_model[point->material]) {
            around.pixels[i] = to_display(point->albedo);
            around.pixels[i][3] = 1;
        }
    }
    raster_blur(&around, 4 * canvas->scale, canvas->scratch);
#pragma omp parallel for
    for (size_t i = 0; i < raster_area(&around); i++) {
        const GuidePoint *point = &canvas->guides->points[i];
        if (canvas->is_model[point->material] && !point->next) {
            Vec3 mean = around.pixels[i] / maxf(around.pixels[i][3], 1e-6f);
            Vec3 change = (to_display(point->albedo) - mean) / (vec3_largest(mean) + 0.03f);
            float pale = color_luminance(change) +
                         0.4f * (vec3_largest(change) - vec3_smallest(change)) * (vec3_largest(change) > 0);
            values->tones.pixels[i][1] = copysignf(smoothstep(0.07f, 0.3f, fabsf(pale)), pale);
        }
    }
}

static void run(const Stage *stage, Canvas *canvas) {
    const Params *params = &stage->params;
    Values values = {
        .canvas = canvas,
        .tones = raster_create(canvas->scratch, canvas->raster.width, canvas->raster.height),

        .local = params_float(params, "local"),
        .contrast = params_float(params, "contrast"),
        .haze = params_float(params, "haze"),
        .air_depth = params_float(params, "air"),
        .features = params_float(params, "features"),
        .shafts = params_float(params, "shafts"),
    };
    measure_air(&values);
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
    if (values.features > 0) {
        find_features(&values);
    }
    shading_repaint(stage, canvas, (Painter){paint, &values, .paints_background = true, .is_final = true});
}

const StageType stage_values = {
    .info = {"values",
             "Repaints in greys for `hatch`: a pale surface in the light is white, and haze and its shafts show.",
             (const ParamSpec[]){
                 {"local", PARAM_FLOAT, "0.8", "The power of the albedo; at 0 all surfaces are white.", .max = 4},
                 {"contrast", PARAM_FLOAT, "1", "The power of the light.", .max = 4},
                 {"features", PARAM_FLOAT, "1",
                  "How far the small marks on a model's skin, such as eyes and teeth, are pushed to black and white.",
                  .max = 1},
                 {"form", PARAM_FLOAT, "0.5", "Mixes in a light, so that shapes show under an even sky.", .max = 4},
                 LIGHT_PARAM("Toward that light; by default up and to the right of the camera."),
                 {"caustics", PARAM_FLOAT, "0.7", "How much of the sea's caustics is kept.", .max = 1},
                 {"air", PARAM_FLOAT, "0.5", "How dark the dimmer haze and sky get; at 0 they are white.", .max = 1},
                 {"shafts", PARAM_FLOAT, "1", "How far shafts of light stand out.", .max = 16},
                 ALBEDO_PARAM,
                 HAZE_PARAM,
                 {0},
             }},
    .needs_guides = true,
    .limits_itself = true,
    .run = run,
};
