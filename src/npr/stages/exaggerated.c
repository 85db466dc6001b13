// Exaggerated shading (Rusinkiewicz, Burns and DeCarlo 2006): at each of several scales, the light is laid flat on
// the smoother surface of the next scale, so that every bump is lit at a grazing angle.
//
// The finest scale is that of the bumps and the skin. The others come from the trace, smoothed over each mesh.
#include "npr/canvas/form.h"
#include "npr/canvas/shading.h"

enum { LEVELS = RELIEF_SCALES + 1 };

typedef struct Shades {
    const Canvas *canvas;
    Raster skin; // its height; or empty
    float weights[LEVELS];
    Vec3 light, dark, bright;
    Vec2 focus;
    float gain, lean, base, bump, contrast, skin_depth, focus_radius;
    const float *values; // by pixel, from -1 to 1
} Shades;

// Dark texels are taken to lie deep.
static Raster skin_heights(const Canvas *canvas) {
    Raster fine = raster_create(canvas->scratch, canvas->raster.width, canvas->raster.height);
#pragma omp parallel for
    for (size_t i = 0; i < raster_area(&fine); i++) {
        const GuidePoint *point = &canvas->guides->points[i];
        Vec4 roots = vec3_sqrt(vec3(color_luminance(point->albedo), color_luminance(point->filtered), 0) /
                               canvas->measures.albedo[canvas->is_model[point->material]]);
        fine.pixels[i] = vec3(roots[0] + roots[1], 0, 0);
    }
    canvas_smooth(canvas, &fine, 1.5f * canvas->scale, 4, LOOSE_NEVER);
    return fine;
}

static Vec3 skin_tilt(const Shades *shades, size_t pixel) {
    const Canvas *canvas = shades->canvas;
    const GuidePoint *point = &canvas->guides->points[pixel];
    float slopes[2];
    for (int axis = 0; axis < 2; axis++) {
        slopes[axis] = shades->skin.pixels[canvas_neighbour(canvas, pixel, axis, 1)][0] -
                       shades->skin.pixels[canvas_neighbour(canvas, pixel, axis, -1)][0];
    }
    Vec3 tilt = (slopes[1] * canvas->guides->camera.y - slopes[0] * canvas->guides->camera.x) * shades->skin_depth *
                canvas->scale;
    return (tilt - point->normal * vec3_dot(tilt, point->normal)) * (canvas->is_model[point->material] ? 0.25f : 0.03f);
}

// How many of the finest levels are left out.
static float inattention(const Shades *shades, size_t pixel) {
    const Canvas *canvas = shades->canvas;
    size_t row = pixel / canvas->raster.width;
    float distance = hypotf((float)(pixel % canvas->raster.width) - shades->focus.x, (float)row - shades->focus.y);
    return (LEVELS - 1) * smoothstep(shades->focus_radius, 2.5f * shades->focus_radius, distance);
}

static float shade_pixel(const Shades *shades, size_t pixel) {
    const Guides *guides = shades->canvas->guides;
    const GuidePoint *point = &guides->points[pixel];
    Frame frame = relief_frame(point->normal);
    Vec3 fine = shading_normal(point, shades->bump), bend = {0};
    fine = shades->skin.pixels ? vec3_normalize_or(fine + skin_tilt(shades, pixel), fine) : fine;
    if (shades->lean > 0) {
        bend = form_bend(shades->canvas, pixel, 6 * shades->canvas->scale, frame_along(point->normal, shades->light).x);
    }
    float skipped = shades->focus_radius > 0 ? inattention(shades, pixel) : 0, detail = 0;
    for (int level = 0; level < LEVELS; level++) {
        Vec2 turn = level > 0 && guides->relief ? guides->relief[pixel].turns[level - 1] : (Vec2){0, 0};
        Vec3 coarse = frame_to_world(&frame, vec3(turn.x, turn.y, safe_sqrt(1 - square(turn.x) - square(turn.y))));
        Vec3 leaning = shades->light + shades->lean * vec3_dot(shades->light, bend) * bend;
        Vec3 light = shades->lean > 0 ? vec3_normalize_or(leaning, shades->light) : shades->light;
        light -= coarse * vec3_dot(coarse, light);
        detail += shades->weights[level] * saturate((float)level + 1 - skipped) *
                  clampf(shades->gain * vec3_dot(fine, light), -1, 1);
        fine = coarse;
    }
    return lerp(detail, vec3_dot(fine, shades->light), shades->base);
}

static Vec3 paint(const void *data, const Spot *spot) {
    const Shades *shades = data;
    float shade = saturate(0.5f + 0.5f * shades->contrast * shades->values[spot->home]);
    return spot->albedo * from_display(vec3_lerp(shades->dark, shades->bright, shade));
}

// Each level stands for two of the paper's scales.
static void weigh_levels(const Params *params, float weights[LEVELS]) {
    int finest = params_int(params, "finest");
    float total = 0;
    for (int scale = finest; scale < finest + params_int(params, "scales"); scale++) {
        float weight = exp2f(0.5f * (float)scale * params_float(params, "exponent"));
        weights[MIN(scale / 2, LEVELS - 1)] += weight;
        total += weight;
    }
    for (int level = 0; level < LEVELS; level++) {
        weights[level] /= total;
    }
}

static void run(const Stage *stage, Canvas *canvas) {
    const Params *params = &stage->params;
    const Window window = canvas->window;
    const Param *focus = params_find(params, "attention");
    Vec3 overhead = vec3_normalize(frame_to_world(&canvas->guides->camera, vec3(-0.3f, 0.72f, -0.62f)));
    float *values = ARENA_ARRAY(canvas->scratch, float, raster_area(&canvas->raster));
    Shades shades = {
        .canvas = canvas,
        .skin = params_float(params, "skin") > 0 ? skin_heights(canvas) : (Raster){0},
        .light = params_given(params, "light") ? shading_light(stage, canvas) : overhead,
        .dark = to_display(params_vec3(params, "dark")),
        .bright = to_display(params_vec3(params, "bright")),
        .gain = params_float(params, "gain"),
        .lean = params_float(params, "lean"),
        .base = params_float(params, "base"),
        .bump = params_float(params, "bump"),
        .contrast = params_float(params, "contrast"),
        .skin_depth = params_float(params, "skin"),
        .values = values,
    };
    if (focus) {
        shades.focus =
            (Vec2){focus->floats[0] * window.full_width - window.x0, focus->floats[1] * window.full_height - window.y0};
        shades.focus_radius = params_float(params, "attention_radius") * window.full_height;
    }
    weigh_levels(params, shades.weights);
#pragma omp parallel for schedule(static, 4096)
    for (size_t i = 0; i < raster_area(&canvas->raster); i++) {
        values[i] = canvas->guides->points[i].material == GUIDE_BACKGROUND ? 0 : shade_pixel(&shades, i);
    }
    shading_repaint(stage, canvas, (Painter){paint, &shades});
}

static bool prepare(Stage *stage, Load *load) {
    const Param *focus = params_find(&stage->params, "attention");
    return !focus || focus->count == 2 ||
           diag_error(load->diag, params_place(&stage->params, "attention"), "'attention' needs two numbers");
}

const StageType stage_exaggerated = {
    .info = {"exaggerated", "Brings out relief of every size, as the shading of a mountain map does.",
             (const ParamSpec[]){
                 LIGHT_PARAM("Toward the light, in the world; by default from the top of the picture."),
                 {"gain", PARAM_FLOAT, "20", "How far the shading is exaggerated.", .max = 1000},
                 {"scales", PARAM_INT, "8", "How many sizes of relief, each 1.41 times the last.", .min = 1, .max = 16},
                 {"finest", PARAM_INT, "0", "How many sizes to skip, from that of bumps up.", .max = 8},
                 {"exponent", PARAM_FLOAT, "-0.5", "A size's weight is the size to this power.", .min = -4, .max = 4},
                 {"base", PARAM_FLOAT, "0.35", "The weight of plain shading of the smoothest surface.", .max = 1},
                 {"contrast", PARAM_FLOAT, "1", "Stretches the shades, so that more of them are darkest and brightest.",
                  .max = 16},
                 {"skin", PARAM_FLOAT, "0", "How much relief is read from the texture, with its dark parts deep.",
                  .max = 16},
                 {"lean", PARAM_FLOAT, "0", "Turns the light across ridges and valleys.", .max = 100},
                 {"attention", PARAM_FLOATS, NULL,
                  "A point, as fractions of the width and height from the top left; fine relief fades away from it."},
                 {"attention_radius", PARAM_FLOAT, "0.2", "Within this fraction of the height, all relief is kept.",
                  .min = 0.001f, .max = 10},
                 {"dark", PARAM_COLOR, "0 0 0", "The colour of the darkest shade."},
                 {"bright", PARAM_COLOR, "1 1 1", "The colour of the brightest."},
                 ALBEDO_PARAM,
                 BUMP_PARAM,
                 HAZE_PARAM,
                 HAZE_COLOR_PARAM,
                 {0},
             }},
    .needs_guides = true,
    .also_reads = GUIDES_RELIEF,
    .limits_itself = true,
    .prepare = prepare,
    .run = run,
};
