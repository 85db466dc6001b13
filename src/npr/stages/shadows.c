// Drop shadows as a technical illustrator draws them (Gooch et al. 1999): flat shapes under the models, on walls and
// floors alone. The depth map is turned into distances from the shadow's outline, which gives clean edges at any size.
#include "npr/style/stage.h"

#include "math/color.h"

typedef enum Mode { MODE_OFF, MODE_PLAIN, MODE_HARD, MODE_PENUMBRA, MODE_SOFT } Mode;

// The lanes of the outline map. The depths are those of the nearest texel that shows a model.
enum { OUTSIDE, MODEL_DEPTH, STOPPER_DEPTH };

typedef struct Texel {
    int x, y;
} Texel;

static const Texel NOWHERE = {-(1 << 14), -(1 << 14)};

static int distance_squared(Texel texel, int x, int y) {
    return (texel.x - x) * (texel.x - x) + (texel.y - y) * (texel.y - y);
}

// Hands each texel the nearest seed that its earlier neighbours know of (Danielsson 1980).
static void sweep(Texel *nearest, int side, int sign) {
    const Texel earlier[] = {{-1, 0}, {-1, -1}, {0, -1}, {1, -1}};
    int first = sign > 0 ? 1 : side - 2;
    for (int y = first; y > 0 && y < side - 1; y += sign) {
        for (int x = first; x > 0 && x < side - 1; x += sign) {
            Texel *here = &nearest[(size_t)y * side + x];
            for (size_t i = 0; i < COUNT_OF(earlier); i++) {
                Texel offered = here[sign * (earlier[i].y * side + earlier[i].x)];
                *here = distance_squared(offered, x, y) < distance_squared(*here, x, y) ? offered : *here;
            }
        }
    }
}

static Raster map_outlines(const ShadowMap *map, Arena *arena) {
    int side = map->side;
    Raster outlines = raster_create(arena, side, side);
    Texel *nearest = ARENA_ARRAY(arena, Texel, raster_area(&outlines));
    for (int y = 0; y < side; y++) {
        for (int x = 0; x < side; x++) {
            const float *model = &map->model[(size_t)y * side + x];
            bool is_inner = x > 0 && y > 0 && x < side - 1 && y < side - 1;
            bool is_rim =
                is_inner && *model >= 0 && minf(minf(model[-1], model[1]), minf(model[-side], model[side])) < 0;
            nearest[(size_t)y * side + x] = is_rim ? (Texel){x, y} : NOWHERE;
        }
    }
    sweep(nearest, side, 1);
    sweep(nearest, side, -1);
#pragma omp parallel for
    for (int y = 0; y < side; y++) {
        for (int x = 0; x < side; x++) {
            size_t texel = (size_t)y * side + x;
            bool is_inside = map->model[texel] >= 0;
            float distance = minf(sqrtf(distance_squared(nearest[texel], x, y)), side);
            if (!is_inside && nearest[texel].x >= 0) {
                texel = (size_t)nearest[texel].y * side + nearest[texel].x;
            }
            raster_row(&outlines, y)[x] =
                vec3((is_inside ? -distance : distance) - 0.5f, map->model[texel], map->stopper[texel]);
        }
    }
    return outlines;
}

// How much of the map nearby shows a model.
static Raster map_bulk(const ShadowMap *map, float reach, Arena *arena) {
    Raster bulk = raster_create(arena, map->side, map->side);
    for (size_t i = 0; i < raster_area(&bulk); i++) {
        bulk.pixels[i][0] = map->model[i] >= 0;
    }
    raster_blur(&bulk, reach, arena);
    return bulk;
}

typedef struct Shadows {
    const ShadowMap *map;
    Raster outlines, smooth, bulk;
    Mode mode;
    Vec3 offset;
    float growth; // in texels
} Shadows;

static float shadow_at(const Shadows *shadows, const GuidePoint *point) {
    const ShadowMap *map = shadows->map;
    Vec3 place = frame_to_local(&map->frame, point->position - shadows->offset - map->corner);
    float x = place[0] / map->texel - 0.5f;
    float y = place[1] / map->texel - 0.5f;
    float facing = -vec3_dot(point->normal, map->frame.z);
    if (!(x > 0 && y > 0 && x < map->side - 1 && y < map->side - 1) || facing <= 0) {
        return 0;
    }
    Vec3 depths = raster_at(&shadows->outlines, (int)(x + 0.5f), (int)(y + 0.5f));
    float outside = raster_sample(&shadows->smooth, x, y)[OUTSIDE];
    float slack = map->texel * (4 + maxf(outside, 0)) / maxf(facing, 0.2f) + vec3_length(shadows->offset);
    if (place[2] < depths[MODEL_DEPTH] - slack || place[2] > depths[STOPPER_DEPTH] + slack) {
        return 0;
    }
    float pixel = point->footprint / (map->texel * sqrtf(maxf(vec3_dot(point->normal, point->view), 0.05f)));
    // A speck must not grow as much as a car does. A wide model has more than this bulk out to its penumbra's edge.
    const float full_bulk = 0.1f;
    float growth = shadows->growth;
    growth *= shadows->bulk.pixels ? saturate(raster_sample(&shadows->bulk, x, y)[0] / full_bulk) : 1;
    float grown = step_coverage(growth - outside, pixel, 0);
    switch (shadows->mode) {
    case MODE_PENUMBRA:
        return 0.5f * (grown + step_coverage(-outside, pixel, 0));
    case MODE_SOFT:
        return smoothstep(fabsf(growth) + pixel, -fabsf(growth) - pixel, outside);
    default:
        return grown;
    }
}

static void run(const Stage *stage, Canvas *canvas) {
    const Params *params = &stage->params;
    const Guides *guides = canvas->guides;
    const ShadowMap *map = &guides->shadow_map;
    Shadows shadows = {map, .mode = stage_choice(stage, "mode")};
    if (shadows.mode == MODE_OFF || map->side == 0) {
        return;
    }
    shadows.outlines = map_outlines(map, canvas->scratch);
    shadows.smooth = raster_copy(&shadows.outlines, canvas->scratch);
    raster_blur(&shadows.smooth, 1.2f, canvas->scratch);
    if (shadows.mode != MODE_PLAIN) {
        shadows.offset = params_float(params, "offset") * vec3_normalize(-map->frame.x - map->frame.y);
        shadows.growth = (params_float(params, "scale") - 1) * map->radius / map->texel;
    }
    if (shadows.growth > 0) {
        shadows.bulk = map_bulk(map, minf(shadows.growth, map->side), canvas->scratch);
    }
    bool *is_wall = ARENA_ARRAY(canvas->scratch, bool, guides->material_count);
    for (size_t i = 0; i < guides->material_count; i++) {
        is_wall[i] = strcmp(guides->materials[i].group, "wall") == 0;
    }
    Vec3 color = params_vec3(params, "color");
    float alpha = params_float(params, "alpha");
#pragma omp parallel for schedule(static, 4096)
    for (size_t pixel = 0; pixel < raster_area(&canvas->raster); pixel++) {
        float shadow = 0;
        size_t index = pixel;
        do {
            const GuidePoint *point = &guides->points[index];
            if (is_wall[point->material] && canvas_chooses(canvas, point)) {
                shadow += point->coverage * shadow_at(&shadows, point) * safe_sqrt(color_luminance(point->throughput));
            }
            index = point->next;
        } while (index);
        canvas->raster.pixels[pixel] = vec3_lerp(canvas->raster.pixels[pixel], color, alpha * shadow);
    }
}

const StageType stage_shadows = {
    .info =
        {"shadows", "Drops flat shadows from the models onto floors, steps and walls.",
         (const ParamSpec[]){
             {"mode", PARAM_STRING, "penumbra",
              "The bare outline; one hard shadow, scaled and moved; that round a darker umbra; or a smooth edge.",
              .choices = "off plain hard penumbra soft"},
             {"color", PARAM_COLOR, "0 0 0", "The shadow's colour."},
             {"alpha", PARAM_FLOAT, "0.5", "Its opacity.", .max = 1},
             {"offset", PARAM_FLOAT, "0", "Moves it away from the light, in world units.", .min = -1e6f, .max = 1e6f},
             {"scale", PARAM_FLOAT, "1.08", "How much larger than a typical model it, or its penumbra, is.", .max = 4},
             {0},
         }},
    .needs_guides = true,
    .also_reads = GUIDES_SHADOWS,
    .limits_itself = true,
    .run = run,
};
