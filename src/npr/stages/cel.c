// Cel shading: the albedo times one of a few levels, chosen by a light's direction or by the traced light.
#include "npr/canvas/shading.h"
#include "npr/stages/cel_bands.h"

enum { FEWEST_MODEL_PIXELS = 100 };

typedef struct Cel {
    const Canvas *canvas;
    Bands bands;
    const float *inputs, *glints, *caustics; // by pixel; the last two may be NULL
    Vec3 light, shade, rim_color;
    Vec3 hues[2];      // of the shade and the light
    float model_light; // raises the models' tones, so that no more of them than of the walls is in shade
    float gains[2];    // for walls and models
    float form, rim, caustic;
    bool has_light, adapts;
    float softness, bump, lift, highlight, lowest, highest;
} Cel;

// How much of a pixel shows what lies well behind a point.
static float fraction_behind(const Canvas *canvas, const GuidePoint *point, int x, int y, float gap) {
    size_t index = canvas_pixel_at(canvas, (Vec2){(float)x, (float)y});
    float fraction = 0;
    do {
        const GuidePoint *other = &canvas->guides->points[index];
        fraction += other->material == GUIDE_BACKGROUND || other->depth > point->depth + gap ? other->coverage : 0;
        index = other->next;
    } while (index);
    return fraction;
}

// The rim is what a model leaves bare when it is moved away from a light at the upper left. Thin things have none.
static float rim_fraction(const Cel *cel, const Spot *spot) {
    const Canvas *canvas = cel->canvas;
    const GuidePoint *point = spot->point;
    const Vec2 toward = {-0.7f * cel->rim, -0.7f * cel->rim};
    size_t row = spot->home / canvas->raster.width;
    Vec2 at = {(float)(spot->home % canvas->raster.width), (float)row};
    Vec2 corner = {floorf(at.x + toward.x), floorf(at.y + toward.y)};
    size_t inward = canvas_pixel_at(canvas, (Vec2){at.x - 2 * toward.x, at.y - 2 * toward.y});
    float fraction = 0;
    for (int i = 0; i < 4 && canvas->guides->points[inward].object == point->object; i++) {
        int x = (int)corner.x + i % 2, y = (int)corner.y + i / 2;
        fraction += (1 - fabsf(at.x + toward.x - (float)x)) * (1 - fabsf(at.y + toward.y - (float)y)) *
                    fraction_behind(canvas, point, x, y, 12 * cel->rim * point->footprint);
    }
    return fraction;
}

// Keeps the hue of what would be brighter than white.
static Vec3 within_white(Vec3 color) {
    const float knee = 0.7f;
    float largest = vec3_largest(color), over = (largest - knee) / (1 - knee);
    return over > 0
               ? vec3_lerp(color / largest, vec3_splat(1), 0.1f * saturate(over / 6)) * lerp(knee, 1, over / (1 + over))
               : color;
}

// How much of a pixel is above each threshold, times the step there.
static float level_at(const Cel *cel, size_t pixel, float input, float *lit) {
    const Bands *bands = &cel->bands;
    float distance = INFINITY, level = bands->levels[0];
    for (int i = 1; i < bands->count; i++) {
        distance = minf(distance, fabsf(input - bands->thresholds[i - 1]) - cel->softness);
    }
    float slope = canvas_slope_near(cel->canvas, cel->inputs, pixel, distance);
    *lit = 1;
    for (int i = bands->count - 1; i > 0; i--) {
        *lit = step_coverage(input - bands->thresholds[i - 1], slope, cel->softness);
        level += *lit * (bands->levels[i] - bands->levels[i - 1]);
    }
    return level;
}

// Waves break what they reflect into flecks, too small for dots.
static bool is_in_waves(const Canvas *canvas, const GuidePoint *point) {
    return point->via != GUIDE_BACKGROUND && strcmp(canvas->guides->materials[point->via].group, "water") == 0;
}

static Vec3 paint(const void *data, const Spot *spot) {
    const Cel *cel = data;
    const Canvas *canvas = cel->canvas;
    const GuidePoint *point = spot->point;
    bool is_model = canvas->is_model[point->material];
    float input = cel->has_light ? vec3_dot(shading_normal(point, cel->bump), cel->light) : cel->inputs[spot->home];
    float lit, level = level_at(cel, spot->home, input, &lit);
    if (point == &canvas->guides->points[spot->pixel]) {
        canvas->shade[spot->pixel] =
            (1 - lit) * smoothstep(0.1f, 0.3f, color_luminance(point->throughput)) * !is_in_waves(canvas, point);
    }
    float rise = cel->adapts ? lit : saturate((level - cel->lowest) / (cel->highest - cel->lowest));
    float luminance = maxf(color_luminance(spot->albedo) * cel->gains[is_model], 1e-3f);
    Vec3 albedo = spot->albedo * cel->gains[is_model] * (cel->lift > 0 ? powf(luminance, -cel->lift) : 1);

    Vec3 color = albedo * level * vec3_lerp(cel->shade * cel->hues[0], cel->hues[1], rise);
    if (cel->caustics) {
        float slope = canvas_slope_near(canvas, cel->caustics, spot->home, fabsf(cel->caustics[spot->home]));
        color = vec3_lerp(color, 1.5f * color + 0.25f * cel->hues[1],
                          lit * cel->caustic * step_coverage(cel->caustics[spot->home], slope, 0));
    }
    if (cel->rim > 0 && is_model) {
        color = vec3_lerp(color, cel->rim_color * (0.3f + 1.4f * albedo), rim_fraction(cel, spot));
    }
    color = cel->adapts ? within_white(color) : color;
    if (cel->glints) {
        float glint_slope = canvas_slope(canvas, cel->glints, spot->home);
        float fraction = step_coverage(cel->glints[spot->home] - (1 - square(cel->highlight) / 2), glint_slope, 0);
        color = vec3_lerp(color, vec3_splat(1), fraction);
    }
    return color;
}

// Caustics that are drawn apart are left out.
static float tone_at(const Cel *cel, const GuidedPicture *guided, size_t pixel) {
    const float usual_cosine = 0.6f;
    float cosine = vec3_dot(shading_normal(&guided->guides.points[pixel], cel->bump), cel->light);
    float caustic = cel->caustic > 0 ? maxf(guided->light[pixel][3], 0.05f) : 1;
    return clampf(light_luminance(guided, pixel) * (1 + cel->form * (cosine - usual_cosine)) /
                      (cel->canvas->measures.light * caustic),
                  0, RASTER_BRIGHTEST);
}

// The filter that took the noise out of the light leaves small ripples, which would fray the edge of a band.
static void read_tones(const Stage *stage, const Cel *cel, float *tones) {
    const Canvas *canvas = cel->canvas;
    const Bands *bands = &cel->bands;
    float range = cel->adapts ? 0.36f : 0.45f;
    float highest = 2 * (bands->count > 1 ? maxf(bands->thresholds[bands->count - 2], 0) : 0) + cel->softness + 0.1f;
    Raster roots = raster_create(canvas->scratch, canvas->raster.width, canvas->raster.height);
#pragma omp parallel for
    for (size_t i = 0; i < raster_area(&roots); i++) {
        float gain = canvas->is_model[canvas->guides->points[i].material] ? cel->model_light : 1;
        roots.pixels[i] = vec3(sqrtf(minf(gain * tone_at(cel, canvas->guided, i), highest)), 0, 0);
    }
    canvas_smooth(canvas, &roots, params_float(&stage->params, "smoothing"), range,
                  cel->adapts ? LOOSE_LAST : LOOSE_NEVER);
#pragma omp parallel for
    for (size_t i = 0; i < raster_area(&roots); i++) {
        tones[i] = square(roots.pixels[i][0]);
    }
}

// Above 0 on the bright threads of the net: where it is strong, and stronger than round about.
static const float *read_caustics(const Canvas *canvas) {
    size_t area = raster_area(&canvas->raster), first = 0;
    for (; first < area && canvas->guided->light[first][3] == 1; first++) {
    }
    if (first == area) {
        return NULL;
    }
    Raster around = raster_create(canvas->scratch, canvas->raster.width, canvas->raster.height);
    float *threads = ARENA_ARRAY(canvas->scratch, float, area);
#pragma omp parallel for
    for (size_t i = 0; i < area; i++) {
        around.pixels[i][0] = minf(canvas->guided->light[i][3], 3);
    }
    raster_blur(&around, 3 * canvas->scale, canvas->scratch);
#pragma omp parallel for
    for (size_t i = 0; i < area; i++) {
        threads[i] = canvas->guided->light[i][3] - 0.45f - 0.8f * maxf(around.pixels[i][0], 0.8f);
    }
    return threads;
}

// Fits the bands, their hues and the paint's strength to the shot.
static void adapt(const Stage *stage, Cel *cel) {
    const float pale_paint = 0.5f, dimmest_highlight = 1.3f, highlight_fraction = 0.88f, hue_kept = 0.9f;
    const Canvas *canvas = cel->canvas;
    const GuidedPicture *meter = meter_of(canvas->guided);
    size_t area = image_area(&meter->color), stride = sparse_stride(area), count = 0;
    float *tones = ARENA_ARRAY(canvas->scratch, float, area / stride + 1);
    for (size_t i = 0; i < area; i += stride) {
        tones[count] = tone_at(cel, meter, i);
        count += measures_count(&meter->guides.points[i]);
    }
    Bands *bands = &cel->bands;
    float shade = canvas->measures.shade > 0 ? canvas->measures.shade : tones_split(tones, count);
    float top = maxf(maxf(quantile(tones, count, highlight_fraction), dimmest_highlight), shade);
    for (int i = 0; i < bands->count - 1 && !params_given(&stage->params, "thresholds"); i++) {
        bands->thresholds[i] = i == 0 ? shade : shade * powf(top / shade, (float)i / (float)(bands->count - 2));
    }
    count = 0;
    for (size_t i = 0; i < area; i += stride) {
        const GuidePoint *point = &meter->guides.points[i];
        tones[count] = tone_at(cel, meter, i);
        count += measures_count(point) && strcmp(meter->guides.materials[point->material].group, "model") == 0;
    }
    cel->model_light =
        count > FEWEST_MODEL_PIXELS ? clampf(shade / maxf(quantile(tones, count, 0.35f), 1e-6f), 1, 2.2f) : 1;
    Vec3 sums[2] = {vec3_splat(1e-3f), vec3_splat(1e-3f)};
    for (size_t i = 0; i < area; i += stride) {
        const GuidePoint *point = &meter->guides.points[i];
        Vec3 light = vec3_max(meter->light[i], vec3_splat(0));
        if (measures_count(point) && vec3_largest(light) > 0) {
            sums[tone_at(cel, meter, i) > shade] +=
                light / vec3_largest(light) * square(color_luminance(point->throughput));
        }
    }
    for (int i = 0; i < 2; i++) {
        cel->hues[i] = vec3_lerp(vec3_splat(1), sums[i] / color_luminance(sums[i]), hue_kept);
        cel->gains[i] = clampf(pale_paint / canvas->measures.albedo[i], 1, 8);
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
        .bands = *bands,
        .inputs = inputs,
        .glints = glints,
        .caustics = params_float(params, "caustics") > 0 ? read_caustics(canvas) : NULL,
        .light = shading_light(stage, canvas),
        .shade = params_vec3(params, "shade"),
        .rim_color = params_vec3(params, "rim_color"),
        .hues = {vec3_splat(1), vec3_splat(1)},
        .gains = {1, 1},
        .model_light = 1,
        .form = params_float(params, "form"),
        .rim = params_float(params, "rim"),
        .caustic = params_float(params, "caustics"),
        .has_light = params_given(params, "light"),
        .adapts = params_bool(params, "adapt"),
        .softness = params_float(params, "softness"),
        .bump = params_float(params, "bump"),
        .lift = params_float(params, "lift"),
        .highlight = params_float(params, "highlight"),
        .lowest = bands->levels[0],
        .highest = bands->levels[bands->count - 1],
    };
    if (cel.adapts) {
        adapt(stage, &cel);
    }
#pragma omp parallel for
    for (size_t i = 0; i < (glints || cel.has_light ? area : 0); i++) {
        const GuidePoint *point = &canvas->guides->points[i];
        Vec3 normal = shading_normal(point, cel.bump);
        inputs[i] = vec3_dot(normal, cel.light);
        if (glints) {
            glints[i] = shading_glint(point, normal, cel.light);
        }
    }
    if (!cel.has_light) {
        read_tones(stage, &cel, inputs);
    }
    canvas->shade = canvas->shade ? canvas->shade : ARENA_ARRAY(canvas->arena, float, area);
    shading_repaint(stage, canvas, (Painter){paint, &cel});
}

const StageType stage_cel = {
    .info =
        {"cel", "Shades in a few flat bands, as in drawn animation.",
         (const ParamSpec[]){
             LIGHT_PARAM("Toward a light, whose cosine makes the bands. Without it the traced light does, with its "
                         "shadows and caustics; 1 is then that on a typical lit surface."),
             {"thresholds", PARAM_FLOATS, "0.45 1.3", "Where one band ends and the next begins, from low to high."},
             {"levels", PARAM_FLOATS, "0.3 0.75 1.1",
              "What each band multiplies the albedo by; one more than thresholds."},
             {"adapt", PARAM_BOOL, "false",
              "Takes the bands' hues, the strength of the paint, and any thresholds that are not given, from the "
              "shot."},
             {"caustics", PARAM_FLOAT, "0",
              "Draws the sea's caustics as threads of light this strong, and keeps them out of the bands.", .max = 1},
             {"rim", PARAM_FLOAT, "0", "The width of a rim of light on the upper left of models, in pixels.",
              .max = 256, .in_pixels = true},
             {"rim_color", PARAM_COLOR, "1 0.95 0.8", "That light's colour."},
             {"softness", PARAM_FLOAT, "0", "The range of input over which two bands blend.", .max = 100},
             {"smoothing", PARAM_FLOAT, "4", "Rounds the bands of traced light over about this many pixels.", .max = 64,
              .in_pixels = true},
             {"form", PARAM_FLOAT, "0",
              "Mixes a light from the upper right into the traced one, so that shapes show under an even sky.",
              .max = 4},
             {"ramp", PARAM_STRING, NULL, .is_file = true,
              .doc = "A grey picture that gives the levels instead, from dark at the left or top to lit at the "
                     "other end."},
             {"shade", PARAM_COLOR, "1 1 1", "A tint for the lowest level, which fades out toward the highest."},
             {"lift", PARAM_FLOAT, "0", "Brightens dark albedos; at 1 all are equally bright.", .max = 1},
             {"highlight", PARAM_FLOAT, "0", "The radius of a hard white highlight, in radians of normal.", .max = 1},
             ALBEDO_PARAM,
             BUMP_PARAM,
             HAZE_PARAM,
             HAZE_COLOR_PARAM,
             {0},
         }},
    .needs_guides = true,
    .limits_itself = true,
    .prepare = cel_prepare,
    .run = run,
};
