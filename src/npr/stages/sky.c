// A drawn sky, or open water: a few flat colours, whose borders follow its light. A blank blue sky gets clouds.
#include "npr/canvas/paper.h"
#include "npr/canvas/shading.h"

typedef struct Sky {
    Raster flat;
    Frame ground; // z is up
    float clouds;
} Sky;

// The axis nearest to the top of the shot's first picture.
static Frame find_ground(const Guides *guides) {
    Vec3 size = vec3_abs(guides->camera.y);
    Vec3 up =
        vec3_normalize_or(vec3_select(size == vec3_largest(size), guides->camera.y, vec3_splat(0)), vec3(0, 1, 0));
    return frame_along(up, guides->camera.z);
}

// Above 0 inside a row of heaps with flat feet. `at` is in units of a heap's width.
static float cloud_row(Vec2 at, uint32_t row, float cover) {
    const float puffs = 7;
    float inside = -1;
    for (int i = -2; i <= 2; i++) {
        float puff = floorf(at.x * puffs) + (float)i;
        Vec4 luck = unit_from_bits4(hash_bits4(hash_pair(row, (uint32_t)(int)puff) + (Bits4){1, 2, 3, 4}));
        float bulk = saturate(1.6f * (wander(hash_u32(row), puff / puffs) + 2 * cover - 1));
        float radius = bulk > 0.1f ? (0.06f + 0.13f * bulk) * (0.7f + 0.5f * luck[0]) : -1;
        inside =
            maxf(inside, radius - hypotf(at.x - (puff + luck[1]) / puffs, 1.25f * (at.y - 0.14f * bulk * luck[2])));
    }
    return minf(inside, at.y + 0.02f + 0.012f * wander(row, 5 * at.x));
}

// The higher rows are nearer, and so larger.
static Vec3 with_clouds(const Sky *sky, const GuidePoint *point, Vec3 color) {
    Vec3 way = frame_to_local(&sky->ground, point->position);
    float azimuth = atan2f(way[1], way[0]);
    for (uint32_t row = 0; row < 4 && way[2] > 0; row++) {
        float size = 0.1f * (float)(1 << row) * 0.8f + 0.06f, pixel = point->footprint / size;
        Vec2 at = {azimuth / size, (way[2] - 0.62f * size + 0.05f) / size};
        if (at.y > -0.05f && at.y < 0.36f) {
            float lit = step_coverage(cloud_row((Vec2){at.x + 0.03f, at.y - 0.045f}, row, sky->clouds), pixel, 0);
            Vec3 cloud = vec3_lerp(vec3_lerp(color, vec3(0.8f, 0.8f, 0.9f), 0.6f), vec3(1, 0.98f, 0.94f), lit);
            color = vec3_lerp(color, cloud, step_coverage(cloud_row(at, row, sky->clouds), pixel, 0));
        }
    }
    return color;
}

static Vec3 paint(const void *data, const Spot *spot) {
    const Sky *sky = data;
    const GuidePoint *point = spot->point;

    Vec3 color = sky->flat.pixels[spot->home];
    bool is_clear = point->via == GUIDE_BACKGROUND && color_luminance(point->throughput) > 0.9f;
    return sky->clouds > 0 && is_clear ? with_clouds(sky, point, color) : color;
}

// Whether the shot's sky is blue, and has no clouds of its own.
static bool is_blank(const GuidedPicture *meter) {
    Vec3 sum = {0};
    float roughness = 0;
    for (size_t i = 2; i < image_area(&meter->color); i += sparse_stride(image_area(&meter->color))) {
        const GuidePoint *points = meter->guides.points + i - 2;
        if (!(points[0].material | points[1].material | points[2].material | points[0].next | points[1].next |
              points[2].next | points[1].via)) {
            Vec3 own = air_at(meter, i - 1);
            sum += own;
            roughness += fabsf(color_luminance(air_at(meter, i - 2) + air_at(meter, i) - 2 * own));
        }
    }
    return sum[2] > 1.5f * sum[0] && roughness < 0.01f * color_luminance(sum);
}

enum { MOST_BANDS = 128 };

static float level_of(Vec3 air, float key, float step) {
    return clampf(log2f(color_luminance(air) / key + 0.01f) / step + MOST_BANDS / 2.0f, 0.5f, MOST_BANDS - 1.5f);
}

// Each band's mean colour in the shot; the fourth lane is 0 if it has none.
static void mix_palette(const GuidedPicture *meter, float key, float step, Vec4 palette[MOST_BANDS]) {
    for (size_t i = 0; i < image_area(&meter->color); i += sparse_stride(image_area(&meter->color))) {
        Vec4 air = air_at(meter, i);
        if (air[3] > 0.8f) {
            air[3] = 1;
            palette[(int)(level_of(air, key, step) + 0.5f)] += vec3_clamp(air, 0, 2);
        }
    }
    for (int i = 0; i < MOST_BANDS; i++) {
        palette[i] /= maxf(palette[i][3], 1);
    }
}

static Vec3 band_color(const Vec4 *palette, int band, Vec3 air, float level, float step) {
    return palette[band][3] > 0 ? palette[band] : air * exp2f(((float)band - level) * step);
}

// Clouds have far more contrast than haze, and at the same step their bands would be too thin to see.
static float step_for(const GuidedPicture *meter, float step) {
    float haze = 0, all = 0;
    for (size_t i = 0; i < image_area(&meter->color); i += sparse_stride(image_area(&meter->color))) {
        if (meter->guides.points[i].material == GUIDE_BACKGROUND) {
            haze += color_luminance(look_tone(&meter->look, meter->haze[i]));
            all += color_luminance(air_at(meter, i));
        }
    }
    return haze < 0.25f * all ? 2.4f * step : step;
}

static void run(const Stage *stage, Canvas *canvas) {
    const Params *params = &stage->params;
    const GuidedPicture *meter = meter_of(canvas->guided);
    Raster air = canvas_air(canvas, params_float(params, "smoothing"), canvas->scratch);
    Sky sky = {raster_create(canvas->arena, air.width, air.height), find_ground(&meter->guides),
               is_blank(meter) ? params_float(params, "clouds") : 0};
    const float key = canvas->measures.air, step = step_for(meter, params_float(params, "step"));
    const float gain = maxf(sqrtf(params_float(params, "brightness") / key), 1);
    Vec4 palette[MOST_BANDS] = {0};
    mix_palette(meter, key, step, palette);
    float *levels = ARENA_ARRAY(canvas->scratch, float, raster_area(&air));
#pragma omp parallel for
    for (size_t i = 0; i < raster_area(&air); i++) {
        levels[i] = level_of(air.pixels[i], key, step);
    }
#pragma omp parallel for
    for (int y = 0; y < air.height; y++) {
        for (int x = 0; x < air.width; x++) {
            size_t i = (size_t)y * air.width + x;
            float across = levels[i + (x + 1 < air.width)] - levels[i - (x > 0)];
            float down = levels[y + 1 < air.height ? i + air.width : i] - levels[y > 0 ? i - air.width : i];
            float slope = minf(0.5f * sqrtf(square(across) + square(down)), 1);
            int below = (int)levels[i];
            Vec3 flat = vec3_lerp(band_color(palette, below, air.pixels[i], levels[i], step),
                                  band_color(palette, below + 1, air.pixels[i], levels[i], step),
                                  step_coverage(levels[i] - (float)below - 0.5f, slope, 0));
            // The bands lie behind things, so they fade from the haze in front of the nearer ones.
            flat = vec3_lerp(air.pixels[i], flat, smoothstep(0.7f, 0.95f, air.pixels[i][3]));
            sky.flat.pixels[i] = flat * minf(gain, maxf(0.95f / vec3_largest(flat), 1));
        }
    }
    shading_repaint(stage, canvas,
                    (Painter){paint, &sky, .paints_background = true, .spares_surfaces = true, .is_final = true});
    canvas->air = sky.flat;
}

const StageType stage_sky = {
    .info = {"sky",
             "Draws the sky, or open water, in flat colours. The shading stages after it fade far things into those.",
             (const ParamSpec[]){
                 {"step", PARAM_FLOAT, "0.5",
                  "From one colour to the next, in stops; in a sky without haze, 2.4 times as many.", .min = 0.1f,
                  .max = 8},
                 {"smoothing", PARAM_FLOAT, "2", "Rounds their outlines by this many pixels.", .min = 0.3f, .max = 256,
                  .in_pixels = true},
                 {"brightness", PARAM_FLOAT, "0", "A darker sky is raised halfway to this luminance.", .max = 1},
                 {"clouds", PARAM_FLOAT, "0.5", "How much of a blank blue sky they cover.", .max = 1},
                 {0},
             }},
    .needs_guides = true,
    .limits_itself = true,
    .run = run,
};
