// Cel shading: the albedo times one of a few levels, chosen by a light's direction or by the traced light.
#include "npr/canvas/shading.h"

#include "math/color.h"

enum { MOST_BANDS = 256 };

typedef struct Bands {
    int count;
    float thresholds[MOST_BANDS - 1], levels[MOST_BANDS];
} Bands;

typedef struct Cel {
    const Canvas *canvas;
    const Bands *bands;
    const float *inputs, *glints; // by pixel
    Vec3 light, shade;
    bool has_light;
    float softness, bump, lift, highlight, lowest, highest;
} Cel;

// The ramp's width spans n.l from -1 to 1, or the traced light from 0 to twice the key light.
static bool read_ramp(const Stage *stage, Load *load, Bands *bands) {
    Place place = params_place(&stage->params, "ramp");
    const char *path = finder_find(&load->finder, params_string(&stage->params, "ramp"), place);
    Image ramp;
    if (!path || !image_read(path, load->arena, load->diag, place, &ramp)) {
        return false;
    }
    float start = params_given(&stage->params, "light") ? -1 : 0;
    bool is_upright = ramp.height > ramp.width;
    int length = is_upright ? ramp.height : ramp.width;
    int steps = MIN(length, MOST_BANDS);
    for (int i = 0; i < steps; i++) {
        int at = (int)((i + 0.5f) * length / steps);
        const float *pixel =
            is_upright ? image_pixel(&ramp, ramp.width / 2, at) : image_pixel(&ramp, at, ramp.height / 2);
        float level = color_luminance(vec3_load(pixel));
        if (i > 0 && level == bands->levels[bands->count - 1]) {
            continue;
        }
        if (i > 0) {
            bands->thresholds[bands->count - 1] = start + 2.0f * i / steps;
        }
        bands->levels[bands->count++] = level;
    }
    return true;
}

// So that the style, as it is saved with a trace, needs no file.
static void replace_ramp(Stage *stage, const Bands *bands, Arena *arena) {
    params_remove(&stage->params, "ramp");
    params_set_floats(&stage->params, arena, "thresholds", TYPE_FLOAT, bands->thresholds, bands->count - 1);
    params_set_floats(&stage->params, arena, "levels", TYPE_FLOAT, bands->levels, bands->count);
}

static bool prepare(Stage *stage, Load *load) {
    const Params *params = &stage->params;
    Bands *bands = ARENA_NEW(load->arena, Bands);
    stage->prepared = bands;
    if (params_given(params, "ramp")) {
        if (!read_ramp(stage, load, bands)) {
            return false;
        }
        replace_ramp(stage, bands, load->arena);
    }
    const Param *thresholds = params_find(params, "thresholds");
    const Param *levels = params_find(params, "levels");
    Place place = params_place(params, params_given(params, "levels") ? "levels" : "thresholds");
    if (levels->count != thresholds->count + 1) {
        return diag_error(load->diag, place, "%zu thresholds need %zu levels, but there are %zu", thresholds->count,
                          thresholds->count + 1, levels->count);
    }
    if (levels->count > MOST_BANDS) {
        return diag_error(load->diag, place, "there may be at most %d levels", MOST_BANDS);
    }
    for (size_t i = 1; i < thresholds->count; i++) {
        if (thresholds->floats[i] < thresholds->floats[i - 1]) {
            return diag_error(load->diag, params_place(params, "thresholds"), "thresholds must go from low to high");
        }
    }
    bands->count = levels->count;
    memcpy(bands->thresholds, thresholds->floats, thresholds->count * sizeof(float));
    memcpy(bands->levels, levels->floats, levels->count * sizeof(float));
    return true;
}

static Vec3 paint(const void *data, const Spot *spot) {
    const Cel *cel = data;
    const Bands *bands = cel->bands;
    float input = cel->inputs[spot->home];
    if (cel->has_light) {
        input = vec3_dot(shading_normal(spot->point, cel->bump), cel->light);
    }
    float slope = canvas_slope(cel->canvas, cel->inputs, spot->home);
    float level = bands->levels[0];
    for (int i = 1; i < bands->count; i++) {
        float fraction = step_coverage(input - bands->thresholds[i - 1], slope, cel->softness);
        level += fraction * (bands->levels[i] - bands->levels[i - 1]);
    }
    Vec3 tint = vec3_lerp(cel->shade, vec3_splat(1), saturate((level - cel->lowest) / (cel->highest - cel->lowest)));
    float luminance = maxf(color_luminance(spot->albedo), 1e-3f);
    Vec3 color = spot->albedo * (cel->lift > 0 ? powf(luminance, -cel->lift) : 1) * level * tint;
    if (cel->glints) {
        float glint_slope = canvas_slope(cel->canvas, cel->glints, spot->home);
        float fraction = step_coverage(cel->glints[spot->home] - (1 - square(cel->highlight) / 2), glint_slope, 0);
        color = vec3_lerp(color, vec3_splat(1), fraction);
    }
    return color;
}

// The filter that took the noise out of the light leaves small ripples, which would fray the edge of a band.
// `tones` comes in holding the cosines toward the usual light.
static void read_tones(const Stage *stage, const Canvas *canvas, float highest, float *tones) {
    const float range = 0.45f;
    const float usual_cosine = 0.6f;
    float form = params_float(&stage->params, "form");
    Raster roots = raster_create(canvas->scratch, canvas->raster.width, canvas->raster.height);
#pragma omp parallel for
    for (size_t i = 0; i < raster_area(&roots); i++) {
        float tone = canvas_tone(canvas, i) * (1 + form * (tones[i] - usual_cosine));
        roots.pixels[i] = vec3(sqrtf(clampf(tone, 0, highest)), 0, 0);
    }
    canvas_smooth(canvas, &roots, params_float(&stage->params, "smoothing"), range);
#pragma omp parallel for
    for (size_t i = 0; i < raster_area(&roots); i++) {
        tones[i] = square(roots.pixels[i][0]);
    }
}

static void run(const Stage *stage, Canvas *canvas) {
    const Params *params = &stage->params;
    const Bands *bands = stage->prepared;
    size_t area = raster_area(&canvas->raster);
    float *inputs = ARENA_ARRAY(canvas->scratch, float, area);
    float *glints = params_float(params, "highlight") > 0 ? ARENA_ARRAY(canvas->scratch, float, area) : NULL;
    Cel cel = {
        .canvas = canvas,
        .bands = bands,
        .inputs = inputs,
        .glints = glints,
        .light = shading_light(stage, canvas),
        .shade = params_vec3(params, "shade"),
        .has_light = params_given(params, "light"),
        .softness = params_float(params, "softness"),
        .bump = params_float(params, "bump"),
        .lift = params_float(params, "lift"),
        .highlight = params_float(params, "highlight"),
        .lowest = bands->levels[0],
        .highest = bands->levels[bands->count - 1],
    };
#pragma omp parallel for
    for (size_t i = 0; i < area; i++) {
        const GuidePoint *point = &canvas->guides->points[i];
        Vec3 normal = shading_normal(point, cel.bump);
        inputs[i] = vec3_dot(normal, cel.light);
        if (glints) {
            glints[i] = shading_glint(point, normal, cel.light);
        }
    }
    if (!cel.has_light) {
        float top = bands->count > 1 ? maxf(bands->thresholds[bands->count - 2], 0) : 0;
        read_tones(stage, canvas, 2 * top + cel.softness + 0.1f, inputs);
    }
    shading_repaint(stage, canvas, (Painter){paint, &cel});
}

const StageType stage_cel = {
    .info = {"cel", "Shades in a few flat bands, as in drawn animation.",
             (const ParamSpec[]){
                 LIGHT_PARAM("Toward a light, whose cosine makes the bands. Without it the traced light does, with its "
                             "shadows and caustics; 1 is then that on a typical lit surface."),
                 {"thresholds", PARAM_FLOATS, "0.45 1.3", "Where one band ends and the next begins, from low to high."},
                 {"levels", PARAM_FLOATS, "0.3 0.75 1.1",
                  "What each band multiplies the albedo by; one more than thresholds."},
                 {"softness", PARAM_FLOAT, "0", "The range of input over which two bands blend.", .max = 100},
                 {"smoothing", PARAM_FLOAT, "4", "Rounds the bands of traced light over about this many pixels.",
                  .max = 64},
                 {"form", PARAM_FLOAT, "0",
                  "Mixes a light from the upper right into the traced one, so that shapes show under an even sky.",
                  .max = 4},
                 {"ramp", PARAM_STRING, NULL, .is_file = true,
                  .doc = "A grey picture that gives the levels instead, from dark at the left or top to lit at the "
                         "other end."},
                 {"shade", PARAM_COLOR, "1 1 1", "A tint for the lowest level, which fades out toward the highest."},
                 {"lift", PARAM_FLOAT, "0", "Brightens dark albedos; at 1 all are equally bright.", .max = 1},
                 {"highlight", PARAM_FLOAT, "0", "The radius of a hard white highlight, in radians of normal.",
                  .max = 1},
                 ALBEDO_PARAM,
                 BUMP_PARAM,
                 HAZE_PARAM,
                 HAZE_COLOR_PARAM,
                 {0},
             }},
    .needs_guides = true,
    .limits_itself = true,
    .prepare = prepare,
    .run = run,
};
