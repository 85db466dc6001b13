// Exaggerated shading (Rusinkiewicz, Burns and DeCarlo 2006): at each of several scales, the light is laid flat on
// the smoother surface of the next scale, so that every bump is lit at a grazing angle.
//
// Normals are smoothed over the visible surface. Taps that lie unevenly about the centre, as at an outline or on a
// slope, would tilt the result, and the gain would show it; so the tilt that their drift explains is taken out.
#include "npr/canvas/shading.h"

#include "math/color.h"

typedef struct Site {
    Vec3 position;
    float footprint;
    uint32_t object;
    bool is_whole; // a pixel on an edge says little about the surface round it
} Site;

typedef struct Relief {
    int width, height;
    const Site *sites;
    Raster fine, coarse; // normals
    Vec3 light;
    float gain, lean;
} Relief;

// From one side of a pixel to the other.
typedef struct Span {
    Vec3 position, normal;
} Span;

typedef struct Smoothed {
    Vec3 normal;
    Span across, down;
} Smoothed;

static const float MOST_SLOPE = 6;      // a tap further away in space than this times its distance in the picture is
static const float LEAST_COSINE = 0.3f; // on another surface, and so is one that faces elsewhere

// Relative to the centre; zero if the tap is on another surface.
static ALWAYS_INLINE Span tap(const Relief *relief, size_t centre, int x, int y, float reach_squared) {
    size_t there = (size_t)clampi(y, 0, relief->height - 1) * relief->width + clampi(x, 0, relief->width - 1);
    Vec3 offset = relief->sites[there].position - relief->sites[centre].position;
    Vec3 normal = relief->fine.pixels[there];
    bool is_near = relief->sites[there].is_whole && relief->sites[there].object == relief->sites[centre].object &&
                   vec3_dot(offset, offset) < reach_squared &&
                   vec3_dot(normal, relief->fine.pixels[centre]) > LEAST_COSINE;
    return is_near ? (Span){offset, normal - relief->fine.pixels[centre]} : (Span){0};
}

// The change of normal that goes with a move along the surface.
static Vec3 turn_for(const Smoothed *smoothed, Vec3 normal, Vec3 move) {
    Vec3 across = smoothed->across.position;
    Vec3 down = smoothed->down.position;
    Vec3 area = vec3_cross(across, down);
    float determinant = vec3_dot(area, normal);
    if (!(square(determinant) > 1e-3f * vec3_dot(across, across) * vec3_dot(down, down))) {
        return vec3_splat(NAN);
    }
    return (vec3_dot(vec3_cross(move, down), normal) * smoothed->across.normal +
            vec3_dot(vec3_cross(across, move), normal) * smoothed->down.normal) /
           determinant;
}

// Four taps, square and diagonal at alternate scales: the steps then grow by the root of two, and fill in for each
// other.
static Smoothed smooth_pixel(const Relief *relief, int x, int y, int dx, int dy) {
    size_t centre = (size_t)y * relief->width + x;
    float reach_squared = square(MOST_SLOPE * relief->sites[centre].footprint) * (dx * dx + dy * dy);
    Span right = tap(relief, centre, x + dx, y + dy, reach_squared);
    Span left = tap(relief, centre, x - dx, y - dy, reach_squared);
    Span below = tap(relief, centre, x - dy, y + dx, reach_squared);
    Span above = tap(relief, centre, x + dy, y - dx, reach_squared);
    Smoothed smoothed = {
        .across = {right.position - left.position, right.normal - left.normal},
        .down = {below.position - above.position, below.normal - above.normal},
    };
    const float tap_weight = 1.0f / 7;
    Vec3 normal = relief->fine.pixels[centre];
    Vec3 drift = right.position + left.position + below.position + above.position;
    Vec3 bend = right.normal + left.normal + below.normal + above.normal - turn_for(&smoothed, normal, drift);
    smoothed.normal = vec3_normalize_or(normal + tap_weight * bend, normal);
    return smoothed;
}

// Leans a light that lies in the surface toward the direction in which the surface curves most.
static Vec3 lean_light(const Relief *relief, const Smoothed *smoothed, Vec3 light) {
    Frame frame = frame_along(smoothed->normal, light);
    Vec3 turn_x = turn_for(smoothed, frame.z, frame.x);
    Vec3 turn_y = turn_for(smoothed, frame.z, frame.y);
    float xx = vec3_dot(turn_x, frame.x);
    float yy = vec3_dot(turn_y, frame.y);
    float xy = 0.5f * (vec3_dot(turn_x, frame.y) + vec3_dot(turn_y, frame.x));
    float sign = copysignf(1, xx + yy);
    float spread = sqrtf(square(xx - yy) + square(2 * xy));
    if (!(spread > 0)) {
        return light;
    }
    float angle = 0.5f * atan2f(2 * xy * sign, (xx - yy) * sign);
    Vec3 principal = cosf(angle) * frame.x + sinf(angle) * frame.y;
    float certainty = spread / (spread + fabsf(xx + yy));
    Vec3 leaning = light + relief->lean * certainty * vec3_dot(light, principal) * principal;
    return vec3_normalize_or(leaning, light) * vec3_length(light);
}

// Smooths `fine` into `coarse`, and adds the scale's shading to the first lane of `sums` and its weight to the second.
static void shade_scale(Relief *relief, int scale, float weight, const float *attention, Vec2 *sums) {
    int dx = 1 << scale / 2;
    int dy = scale % 2 ? dx : 0;
#pragma omp parallel for schedule(static, 8)
    for (int y = 0; y < relief->height; y++) {
        for (int x = 0; x < relief->width; x++) {
            size_t pixel = (size_t)y * relief->width + x;
            if (relief->sites[pixel].footprint == 0) {
                continue;
            }
            Smoothed smoothed = smooth_pixel(relief, x, y, dx, dy);
            relief->coarse.pixels[pixel] = smoothed.normal;
            if (weight > 0) {
                Vec3 light = relief->light - smoothed.normal * vec3_dot(smoothed.normal, relief->light);
                light = relief->lean > 0 ? lean_light(relief, &smoothed, light) : light;
                float shade = clampf(relief->gain * vec3_dot(relief->fine.pixels[pixel], light), -1, 1);
                sums[pixel].x += weight * saturate(scale + 1 - attention[pixel]) * shade;
                sums[pixel].y += weight;
            }
        }
    }
    raster_swap(&relief->fine, &relief->coarse);
}

// For each pixel, how many of the finest scales are left out.
static const float *measure_attention(const Stage *stage, const Canvas *canvas, int scales) {
    const Raster *raster = &canvas->raster;
    float *skipped = ARENA_ARRAY(canvas->scratch, float, raster_area(raster));
    const Param *focus = params_find(&stage->params, "attention");
    float radius = params_float(&stage->params, "attention_radius") * raster->height;
    for (int y = 0; focus && y < raster->height; y++) {
        for (int x = 0; x < raster->width; x++) {
            float distance =
                sqrtf(square(x - focus->floats[0] * raster->width) + square(y - focus->floats[1] * raster->height));
            skipped[(size_t)y * raster->width + x] = (scales - 1) * smoothstep(radius, 2.5f * radius, distance);
        }
    }
    return skipped;
}

typedef struct Shades {
    const Vec2 *sums;
    const Vec3 *base_normals;
    Vec3 light, dark, bright;
    float base;
} Shades;

static Vec3 paint(const void *data, const Spot *spot) {
    const Shades *shades = data;
    Vec2 sum = shades->sums[spot->home];
    float detail = sum.y > 0 ? sum.x / sum.y : 0;
    float shade = 0.5f + 0.5f * lerp(detail, vec3_dot(shades->base_normals[spot->home], shades->light), shades->base);
    return spot->albedo * from_display(vec3_lerp(shades->dark, shades->bright, shade));
}

static void run(const Stage *stage, Canvas *canvas) {
    const Params *params = &stage->params;
    const Guides *guides = canvas->guides;
    size_t area = raster_area(&canvas->raster);
    Site *sites = ARENA_ARRAY(canvas->scratch, Site, area);
    Vec3 overhead = vec3_normalize(frame_to_world(&guides->camera, vec3(-0.25f, 0.8f, -0.55f)));
    Relief relief = {
        .width = guides->width,
        .height = guides->height,
        .sites = sites,
        .fine = raster_create(canvas->scratch, guides->width, guides->height),
        .coarse = raster_create(canvas->scratch, guides->width, guides->height),
        .light = params_given(params, "light") ? shading_light(stage, canvas) : overhead,
        .gain = params_float(params, "gain"),
        .lean = params_float(params, "lean"),
    };
    float bump = params_float(params, "bump");
#pragma omp parallel for
    for (size_t i = 0; i < area; i++) {
        const GuidePoint *point = &guides->points[i];
        sites[i] = (Site){point->position, point->material == GUIDE_BACKGROUND ? 0 : point->footprint, point->object,
                          point->next == 0};
        relief.fine.pixels[i] = shading_normal(point, bump);
    }
    int finest = params_int(params, "finest");
    int scales = finest + params_int(params, "scales");
    const float *attention = measure_attention(stage, canvas, scales);
    Vec2 *sums = ARENA_ARRAY(canvas->scratch, Vec2, area);
    for (int scale = 0; scale < scales; scale++) {
        float weight = scale < finest ? 0 : exp2f(0.5f * scale * params_float(params, "exponent"));
        shade_scale(&relief, scale, weight, attention, sums);
    }
    Shades shades = {sums,
                     relief.fine.pixels,
                     relief.light,
                     to_display(params_vec3(params, "dark")),
                     to_display(params_vec3(params, "bright")),
                     params_float(params, "base")};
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
                 {"finest", PARAM_INT, "0", "How many sizes to skip, from one pixel up.", .max = 8},
                 {"exponent", PARAM_FLOAT, "-0.5", "A size's weight is the size to this power.", .min = -4, .max = 4},
                 {"base", PARAM_FLOAT, "0.35", "The weight of plain shading of the smoothest surface.", .max = 1},
                 {"lean", PARAM_FLOAT, "0", "Turns the light across ridges and valleys.", .max = 100},
                 {"attention", PARAM_FLOATS, NULL,
                  "A point, as shares of the width and height from the top left; fine relief fades away from it."},
                 {"attention_radius", PARAM_FLOAT, "0.2", "Within this share of the height, all relief is kept.",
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
    .limits_itself = true,
    .prepare = prepare,
    .run = run,
};
