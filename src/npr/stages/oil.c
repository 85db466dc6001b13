// Oil paint in curved strokes, with brushes from coarse to fine. A finer brush goes only where the canvas still differs
// from the picture (Hertzmann 1998).
#include "npr/canvas/form.h"
#include "npr/canvas/paper.h"
#include "npr/canvas/seeds.h"
#include "npr/strokes/bristles.h"

#include <stdlib.h>

typedef struct Easel {
    const Canvas *canvas;
    Raster paint, wholeness;
    const float *subject; // or NULL
    int layers;
    float tolerance, detail, variation;

    // Of the brush in hand.
    Raster model; // the picture, blurred to its size
    int layer;
    float radius;
} Easel;

static Vec3 color_at(const Raster *raster, Vec2 at) {
    return raster_sample(raster, at.x - 0.5f, at.y - 0.5f);
}

static float difference(Vec3 a, Vec3 b) {
    return vec3_length(a - b) / (0.5f + vec3_mean(a + b));
}

static float subject_at(const Easel *easel, Vec2 at) {
    return easel->subject ? easel->subject[canvas_pixel_at(easel->canvas, at)] : 0;
}

// Along the picture's edges where it has any, and else as `before`.
static Vec2 heading_at(const Easel *easel, Vec2 at, Vec2 before, float inertia) {
    float r = easel->radius;
    int x = (int)at.x, y = (int)at.y, reach = (int)r + 1;
    Vec3 dx = raster_at(&easel->model, x + reach, y) - raster_at(&easel->model, x - reach, y);
    Vec3 dy = raster_at(&easel->model, x, y + reach) - raster_at(&easel->model, x, y - reach);
    float xx = vec3_dot(dy, dy), xy = -vec3_dot(dx, dy), yy = vec3_dot(dx, dx);
    float kept = square(0.02f) + inertia * (xx + yy);
    // Angles are doubled, so that opposite headings agree.
    Vec2 doubled = {xx - yy + kept * (square(before.x) - square(before.y)), 2 * (xy + kept * before.x * before.y)};
    float cosine = doubled.x / maxf(hypotf(doubled.x, doubled.y), 1e-12f);
    Vec2 heading = {safe_sqrt(0.5f + 0.5f * cosine), copysignf(safe_sqrt(0.5f - 0.5f * cosine), doubled.y)};
    return heading.x * before.x + heading.y * before.y < 0 ? (Vec2){-heading.x, -heading.y} : heading;
}

// On a blank surface strokes lie as it does: level on a floor, and round a limb.
static Vec2 usual_heading(const Easel *easel, Vec2 at, float slip) {
    const Canvas *canvas = easel->canvas;
    Vec2 heading = {0.94f, -0.34f};
    size_t pixel = canvas_pixel_at(canvas, at);
    const GuidePoint *point = canvas->guides ? &canvas->guides->points[pixel] : NULL;
    if (point && point->material != GUIDE_BACKGROUND && color_luminance(point->throughput) > 0.15f) {
        Vec3 planes = frame_to_world(&meter_of(canvas->guided)->guides.camera, vec3(-0.3f, 0.5f, 0.8f));
        Vec3 along = frame_along(point->normal, vec3_cross(point->normal, planes)).x;
        along = canvas->is_model[point->material] ? form_bend(canvas, pixel, 2 * easel->radius, along) : along;
        heading = form_project(canvas->guides, point, along, heading);
    }
    float length = sqrtf(1 + square(slip));
    return (Vec2){(heading.x - slip * heading.y) / length, (heading.y + slip * heading.x) / length};
}

// From 0 to 1.
static float need_at(const Easel *easel, Vec2 at) {
    if (easel->layer == 0) {
        return 1;
    }
    float miss = 0, r = 0.6f * easel->radius;
    for (int i = 0; i < 4; i++) {
        Vec2 near = {at.x + (i % 2 ? r : -r), at.y + (i / 2 ? r : -r)};
        miss += 0.25f * difference(color_at(&easel->model, near), color_at(&easel->paint, near));
    }
    float fineness = (float)easel->layer / (float)(easel->layers - 1);
    float allowed =
        easel->tolerance * (0.35f + 2.4f * square(fineness)) * (1 - 0.85f * easel->detail * subject_at(easel, at));
    return smoothstep(0.75f * allowed, allowed + 1e-6f, miss);
}

// It runs both ways from its seed, until the picture's colour is no longer its own.
static Dab plan_dab(const Easel *easel, Seed seed) {
    enum { SIDE = DAB_POINTS / 2 };
    Vec4 luck = unit_from_bits4(hash_bits4(seed.hash + (Bits4){11, 12, 13, 14})) - 0.5f;
    Vec4 mixing = unit_from_bits4(hash_bits4(seed.hash + (Bits4){21, 22, 23, 24})) - 0.5f;
    Dab dab = {color_at(&easel->model, seed.at), .radius = easel->radius * (1 + 0.6f * luck[0]), .hash = seed.hash,
               .opacity = seed.presence * need_at(easel, seed.at),
               .subject = easel->layer + 2 < easel->layers ? subject_at(easel, seed.at) : -1};
    if (dab.opacity == 0) {
        return dab;
    }
    Vec2 start = heading_at(easel, seed.at, usual_heading(easel, seed.at, 1.1f * luck[1]), 0.15f), path[DAB_POINTS];
    int reached[2] = {0, 0};
    float step = easel->radius * (1.15f + 0.8f * luck[2]);
    path[SIDE] = seed.at;
    for (int side = 0; side < 2; side++) {
        int sign = 2 * side - 1;
        Vec2 heading = start, at = seed.at;
        for (;
             reached[side] < SIDE && (reached[side] == 0 || difference(color_at(&easel->model, at), dab.color) < 0.07f);
             reached[side]++) {
            at = (Vec2){at.x + (float)sign * step * heading.x, at.y + (float)sign * step * heading.y};
            path[SIDE + sign * (reached[side] + 1)] = at;
            float curl = 0.3f * luck[3] * (float)sign;
            heading = heading_at(easel, at, (Vec2){heading.x - curl * heading.y, heading.y + curl * heading.x}, 1.6f);
        }
    }
    dab.count = reached[0] + reached[1] + 1;
    memcpy(dab.points, path + SIDE - reached[0], dab.count * sizeof(Vec2));
    Vec3 stray = 0.17f * mixing[3] + 0.1f * mixing[0] * vec3(1, 0.2f, -1) + 0.015f * mixing[1] * vec3(-1, 1, -1);
    dab.color = vec3_max(dab.color + easel->variation * stray * (0.15f + 0.6f * dab.color), vec3_splat(0));
    return dab;
}

static int compare_dabs(const void *a, const void *b) {
    return (((const Dab *)a)->hash > ((const Dab *)b)->hash) - (((const Dab *)a)->hash < ((const Dab *)b)->hash);
}

static void paint_layer(Easel *easel) {
    const Canvas *canvas = easel->canvas;
    float spacing = maxf(1.7f * easel->radius, 2);
    uint32_t salt = 1000 + (uint32_t)easel->layer;
    Seeds loose = seeds_on_screen(canvas, (Vec2){spacing, spacing}, salt);
    Seeds carried = easel->wholeness.pixels ? seeds_on_surfaces(canvas, &easel->wholeness, spacing, salt) : (Seeds){0};
    Arena *scratch = arena_create(canvas->scratch);
    Dab *dabs = ARENA_ARRAY(scratch, Dab, loose.count + carried.count);
#pragma omp parallel for schedule(dynamic, 256)
    for (size_t i = 0; i < loose.count + carried.count; i++) {
        Seed seed = i < loose.count ? loose.items[i] : carried.items[i - loose.count];
        if (i >= loose.count || !easel->wholeness.pixels ||
            easel->wholeness.pixels[canvas_pixel_at(canvas, seed.at)][0] < CARRIES_SEEDS) {
            dabs[i] = plan_dab(easel, seed);
        }
    }
    size_t count = 0;
    for (size_t i = 0; i < loose.count + carried.count; i++) {
        if (dabs[i].opacity > 0) {
            dabs[count++] = dabs[i];
        }
    }
    qsort(dabs, count, sizeof *dabs, compare_dabs);
    dabs_paint(dabs, count, easel->subject, &easel->paint);
    arena_destroy(scratch);
}

// Lit from the upper left. The weave shows where the paint is thin.
static void light_paint(const Easel *easel, float relief, Canvas *canvas) {
    const Raster *paint = &easel->paint;
    const float weave = easel->wholeness.pixels ? 0 : 0.05f, pitch = 1.9f / maxf(canvas->scale, 1);
    float *threads = ARENA_ARRAY(canvas->scratch, float, paint->width);
    for (int x = 0; x < paint->width; x++) {
        threads[x] = sinf(pitch * (float)(x + canvas->window.x0) + wander(3, 0.2f * (float)(x + canvas->window.x0)));
    }
#pragma omp parallel for
    for (int y = 0; y < paint->height; y++) {
        float thread =
            sinf(pitch * (float)(y + canvas->window.y0) + wander(900, 0.2f * (float)(y + canvas->window.y0)));
        for (int x = 0; x < paint->width; x++) {
            Vec4 own = raster_row(paint, y)[x];
            float slope = 2 * own[3] - raster_at(paint, x - 1, y)[3] - raster_at(paint, x, y - 1)[3];
            float light = relief * (0.1f * slope + weave * saturate(0.6f - own[3]) * (threads[x] + thread));
            raster_row(&canvas->raster, y)[x] =
                from_display(vec3_max(own * (1 + light) + 0.3f * maxf(light - 0.015f, 0), vec3_splat(0)));
        }
    }
}

static const float *find_subject(const Canvas *canvas) {
    float *subject = ARENA_ARRAY(canvas->scratch, float, raster_area(&canvas->raster));
#pragma omp parallel for
    for (size_t i = 0; i < raster_area(&canvas->raster); i++) {
        const GuidePoint *point = &canvas->guides->points[i];
        bool is_near = color_luminance(point->throughput) > 0.3f && point->depth < 3 * canvas->measures.depth;
        subject[i] = is_near ? canvas_model_fraction(canvas, i) : 0;
    }
    return subject;
}

static void run(const Stage *stage, Canvas *canvas) {
    const Params *params = &stage->params;
    Easel easel = {.canvas = canvas,
                   .wholeness = paper_wholeness(stage, canvas),
                   .subject = canvas->guides ? find_subject(canvas) : NULL,
                   .layers = params_int(params, "layers"),
                   .tolerance = params_float(params, "tolerance"),
                   .detail = params_float(params, "detail"),
                   .variation = params_float(params, "variation")};
    Raster picture = raster_display(&canvas->raster, canvas->scratch);
    easel.model = raster_create(canvas->scratch, picture.width, picture.height);
    for (; easel.layer < easel.layers; easel.layer++) {
        easel.radius = maxf(ldexpf(0.5f * params_float(params, "size"), -easel.layer), 0.7f);
        memcpy(easel.model.pixels, picture.pixels, raster_area(&picture) * sizeof(Vec4));
        raster_blur(&easel.model, 0.3f * easel.radius, canvas->scratch);
        if (easel.layer == 0) {
            easel.paint = raster_copy(&easel.model, canvas->scratch);
            for (size_t i = 0; i < raster_area(&picture); i++) {
                easel.paint.pixels[i] *= (Vec4){1, 0.95f, 0.88f, 0}; // a thin, warm first coat
            }
        }
        paint_layer(&easel);
    }
    light_paint(&easel, params_float(params, "relief"), canvas);
}

const StageType stage_oil = {
    .info = {"oil", "Paints the picture in curved strokes of a bristle brush, from coarse to fine.",
             (const ParamSpec[]){
                 {"size", PARAM_FLOAT, "34", "The width of the largest brush, in pixels.", .min = 2, .max = 512,
                  .in_pixels = true},
                 {"layers", PARAM_INT, "5", "How many brushes, each half as wide as the last.", .min = 1, .max = 6},
                 {"tolerance", PARAM_FLOAT, "0.09",
                  "How far the canvas may be from the picture before a finer brush mends it.", .max = 1},
                 {"detail", PARAM_FLOAT, "0.8",
                  "How much more closely the near models are painted, if there are guides.", .max = 1},
                 {"variation", PARAM_FLOAT, "1", "How much the colour differs from stroke to stroke.", .max = 8},
                 {"relief", PARAM_FLOAT, "1", "How thick the paint is.", .max = 8},
                 ANCHOR_PARAM,
                 {0},
             }},
    .prepare = paper_prepare,
    .run = run,
};
