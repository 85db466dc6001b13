// Drop shadows as a technical illustrator draws them (Gooch et al. 1999): flat shapes under the models, on walls and
// floors alone. As in TechnicalQuake, a penumbra is two projections, as from two lights, and the umbra is their
// overlap.
#include "npr/canvas/projection.h"
#include "npr/style/stage.h"

typedef enum Mode { MODE_OFF, MODE_PLAIN, MODE_HARD, MODE_PENUMBRA, MODE_SOFT } Mode;

typedef struct Lamp {
    Raster projection;
    Vec2 lean;    // in texels, for each unit of height
    float growth; // how far scaling may have moved a texel
} Lamp;

typedef struct Shadows {
    const ShadowMap *map;
    Lamp lamps[2];
    int lamp_count;
    float softness; // in texels
} Shadows;

// From the texels about a place, which hides their steps.
static float outside_at(const Raster *projection, float x, float y) {
    float sum = 0;
    for (int i = 0; i < 4; i++) {
        sum += raster_sample(projection, x + (i % 2 ? 0.8f : -0.8f), y + (i / 2 ? 0.8f : -0.8f))[OUTSIDE];
    }
    return sum / 4;
}

// How far the way to the lamp passes from the models, in texels. `place` is in texels, and its depth in world units.
static float clearance(const Shadows *shadows, const Lamp *lamp, Vec3 place, float facing, float enough) {
    enum { MOST_STEPS = 256 };
    const float texel = shadows->map->texel, lean = hypotf(lamp->lean.x, lamp->lean.y);
    float least = INFINITY, height = 0;
    for (int i = 0; i < MOST_STEPS && height < place[2] && least > -enough; i++) {
        float x = place[0] - height * lamp->lean.x, y = place[1] - height * lamp->lean.y;
        float off_map = 2 + maxf(maxf(-x, -y), maxf(x, y) - (float)(lamp->projection.width - 1));
        if (!(off_map < 0)) {
            height += (off_map + 1) / lean;
            continue;
        }
        Vec4 found = raster_at(&lamp->projection, (int)(x + 0.5f), (int)(y + 0.5f));
        float outside = found[OUTSIDE] < enough + 2 ? outside_at(&lamp->projection, x, y) : found[OUTSIDE];
        float slack = texel * (4 + maxf(outside, 0) + height * lean + lamp->growth) / maxf(facing, 0.2f),
              depth = place[2] - height;
        float beyond = lean * maxf(found[MODEL_DEPTH] - depth, depth - found[UNDER_DEPTH]) - 1;
        if (place[2] > found[MODEL_DEPTH] - slack && place[2] < found[STOPPER_DEPTH] + slack) {
            least = minf(least, lean > 0 && beyond > 0 ? maxf(outside, 0) + beyond : outside);
        }
        height += maxf(maxf(outside - enough, minf(beyond, 1.5f)), 0.5f) / lean;
    }
    return least;
}

static float shadow_at(const Shadows *shadows, const GuidePoint *point) {
    const ShadowMap *map = shadows->map;
    Vec3 place = frame_to_local(&map->frame, point->position - map->corner) / vec3(map->texel, map->texel, 1) -
                 vec3(0.5f, 0.5f, 0);
    float facing = -vec3_dot(point->normal, map->frame.z), shadow = 0;
    float pixel = point->footprint / (map->texel * sqrtf(maxf(vec3_dot(point->normal, point->view), 0.05f)));
    for (int i = 0; i < shadows->lamp_count && facing > 0; i++) {
        float edge = shadows->softness + pixel, outside = clearance(shadows, &shadows->lamps[i], place, facing, edge);
        shadow += shadows->softness > 0 ? smoothstep(edge, -edge, outside) : step_coverage(-outside, pixel, 0);
    }
    return shadow / (float)shadows->lamp_count;
}

typedef struct Projecting {
    const Canvas *canvas;
    float scale;
    Raster *projection;
} Projecting;

static bool project(void *data) {
    Projecting *projecting = data;
    *projecting->projection =
        projection_create(&projecting->canvas->guides->shadow_map, projecting->scale, projecting->canvas->scratch);
    return true;
}

// The top of a typical model is moved by the offset.
static Shadows set_up(const Stage *stage, const Canvas *canvas, Mode mode) {
    const ShadowMap *map = &canvas->guides->shadow_map;
    float scale = mode == MODE_PLAIN ? 1 : params_float(&stage->params, "scale");
    float lean = mode == MODE_PLAIN ? 0
                                    : params_float(&stage->params, "offset") /
                                          (sqrtf(2) * map->texel * maxf(2 * map->radius, map->texel));
    Shadows shadows = {
        map,
        {{.lean = {-lean, -lean}, fabsf(scale - 1) * 2 * map->radius / map->texel}, {.lean = {lean, lean}}},
        mode == MODE_PENUMBRA ? 2 : 1};
    bool ok = true;
#pragma omp parallel for reduction(&& : ok) if (shadows.lamp_count > 1)
    for (int i = 0; i < shadows.lamp_count; i++) {
        Diag silent = diag_silent();
        ok = ok &&
             memory_guard(&silent, "", project,
                          &(Projecting){canvas, i > 0 || mode == MODE_SOFT ? 1 : scale, &shadows.lamps[i].projection});
    }
    if (!ok) {
        memory_exhausted();
    }
    shadows.softness = mode == MODE_SOFT ? fabsf(scale - 1) * map->radius / map->texel : 0;
    return shadows;
}

static void run(const Stage *stage, Canvas *canvas) {
    const Params *params = &stage->params;
    const Guides *guides = canvas->guides;
    Mode mode = stage_choice(stage, "mode");
    if (mode == MODE_OFF || guides->shadow_map.side == 0) {
        return;
    }
    Shadows shadows = set_up(stage, canvas, mode);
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
    .info = {"shadows", "Drops flat shadows from the models onto floors, steps and walls.",
             (const ParamSpec[]){
                 {"mode", PARAM_STRING, "penumbra",
                  "The bare outline; one hard shadow, scaled and slanted; that and a second, slanted the other way; or "
                  "a smooth edge.",
                  .choices = "off plain hard penumbra soft"},
                 {"color", PARAM_COLOR, "0 0 0", "The shadow's colour."},
                 {"alpha", PARAM_FLOAT, "0.5", "Its opacity.", .max = 1},
                 {"offset", PARAM_FLOAT, "0",
                  "Slants the light, so that the top of a typical model is moved this far, in world units.",
                  .min = -1e6f, .max = 1e6f},
                 {"scale", PARAM_FLOAT, "1.08",
                  "Scales each model's shadow about its centre; for `soft`, the width of the edge.", .max = 4},
                 {0},
             }},
    .needs_guides = true,
    .also_reads = GUIDES_SHADOWS,
    .limits_itself = true,
    .run = run,
};
