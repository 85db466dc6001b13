// A patch is hatched with parallel strokes. On a form, they are where parallel planes cut it, across the axis that it
// bends about (after Hertzmann and Zorin 2000). Each stroke has a tone at which it appears, and stays in all darker
// ones (Praun et al. 2001).
#include "npr/strokes/hatching.h"

#include "npr/canvas/form.h"
#include "npr/canvas/paper.h"
#include "npr/strokes/patches.h"

enum { MOST_STEPS = 160 }; // to each side

static const float LAYER_TURNS[] = {0, 1, -0.8f, 1.9f}; // times the crossing

typedef struct Hand {
    const Hatching *hatching;
    Patches patches;
    Strokes strokes;
    int layer;
    float step;

    // Of the patch.
    const Patch *patch;
    Vec3 across; // the normal of the planes
    Vec2 heading;
    // In an animation the planes are fixed in the object, a power of two apart. Else `period` is 0.
    Vec3 rest_across;
    float base, period; // the seed's height among them, and their distance
    float slope;        // of that height, a pixel
} Hand;

typedef struct Line {
    uint32_t hash;
    float rank;   // every second line is 1 higher, every fourth 2, and so on; below 0 they crowd, and thin away
    float offset; // from the seed, in pixels
} Line;

static Vec2 moved(Vec2 at, Vec2 heading, float distance) {
    return (Vec2){at.x + distance * heading.x, at.y + distance * heading.y};
}

static Vec2 heading_at(const Hand *hand, Vec2 at, Vec2 before) {
    const Canvas *canvas = hand->hatching->canvas;
    if (hand->patch->kind != PATCH_FORM || patch_at(&hand->patches, at) != hand->patch) {
        return before;
    }
    const GuidePoint *point = &canvas->guides->points[canvas_pixel_at(canvas, at)];
    Vec2 heading = form_project(canvas->guides, point, vec3_cross(point->normal, hand->across), before);
    float agreement = heading.x * before.x + heading.y * before.y;
    return fabsf(agreement) < 0.8f ? before : agreement < 0 ? (Vec2){-heading.x, -heading.y} : heading;
}

// A pixel's surface as it is now, and as it lies at rest, with x along the picture's rows.
static void find_frames(const Canvas *canvas, size_t pixel, Frame *now, Frame *rest) {
    const Guides *guides = canvas->guides;
    const GuidePoint *point = &guides->points[pixel];
    *now = *rest = frame_about(point->normal);
    if (!canvas->guided->is_animated) {
        return;
    }
    Vec3 steps[2], rest_steps[2];
    for (int axis = 0; axis < 2; axis++) {
        const GuidePoint *before =
            &guides->points[canvas_neighbour(canvas, canvas_neighbour(canvas, pixel, axis, -1), axis, -1)];
        const GuidePoint *after =
            &guides->points[canvas_neighbour(canvas, canvas_neighbour(canvas, pixel, axis, 1), axis, 1)];
        steps[axis] = (after->position - before->position) / point->footprint;
        rest_steps[axis] = steps[axis] + (after->carry - before->carry) / point->footprint;
    }
    Vec3 normal = vec3_cross(steps[0], steps[1]);
    float side = copysignf(1, vec3_dot(normal, point->normal));
    *now = frame_along(vec3_normalize_or(side * normal, point->normal), steps[0]);
    *rest =
        frame_along(vec3_normalize_or(side * vec3_cross(rest_steps[0], rest_steps[1]), point->normal), rest_steps[0]);
}

// Among the planes at rest, and its change toward the side of the strokes.
static float rest_height(const Hand *hand, Vec2 at, float *slope) {
    const Canvas *canvas = hand->hatching->canvas;
    size_t pixel = canvas_pixel_at(canvas, at), row = pixel / canvas->raster.width;
    Vec2 slopes = {vec3_dot(paper_rest_slope(canvas, pixel, 0), hand->rest_across),
                   vec3_dot(paper_rest_slope(canvas, pixel, 1), hand->rest_across)};
    *slope = slopes.y * hand->heading.x - slopes.x * hand->heading.y;
    return vec3_dot(guides_rest_position(canvas->guides, &canvas->guides->points[pixel]), hand->rest_across) +
           slopes.x * (at.x - (float)(pixel % canvas->raster.width) - 0.5f) + slopes.y * (at.y - (float)row - 0.5f);
}

// They are fixed for the shot, and lean away so that each face of a box gets its own slant.
static Vec3 usual_planes(const Hatching *hatching, float turn) {
    float angle = hatching->angle + turn;
    return vec3_normalize(
        frame_to_world(&meter_of(hatching->canvas->guided)->guides.camera, vec3(-sinf(angle), cosf(angle), 0.6f)));
}

// In an animation, patches come and go. So they choose among a few sets of planes, and share the strokes of those.
static void aim_at_form(Hand *hand, float turn, float slip) {
    const Hatching *hatching = hand->hatching;
    const Canvas *canvas = hatching->canvas;
    size_t pixel = canvas_pixel_at(canvas, hand->patch->seed.at);
    const GuidePoint *point = &canvas->guides->points[pixel];
    Frame now, rest;
    find_frames(canvas, pixel, &now, &rest);
    Frame usual = frame_along(
        point->normal, frame_to_world(&now, frame_to_local(&rest, vec3_cross(rest.z, usual_planes(hatching, 0)))));
    Frame bent = canvas->is_model[point->material]
                     ? frame_along(usual.z, form_bend(canvas, pixel, 0.5f * hatching->length, usual.x))
                     : usual;
    float angle = turn + (canvas->guided->is_animated ? 0 : slip);
    hand->across = cosf(angle) * bent.y - sinf(angle) * bent.x;
    if (canvas->guided->is_animated) {
        Vec3 own = frame_to_world(&rest, frame_to_local(&now, hand->across)), planes = usual_planes(hatching, turn);
        own = vec3_facing(vec3_floor(1.49f * own / vec3_largest(vec3_abs(own)) + 0.5f), vec3(0.1f, 1, 0.31f));
        bool is_usual = vec3_dot(bent.x, usual.x) > 0.85f && fabsf(vec3_dot(planes, rest.z)) < 0.95f;
        hand->rest_across = is_usual ? planes : vec3_normalize_or(own, planes);
        hand->across = frame_to_world(&now, frame_to_local(&rest, hand->rest_across));
    }
    hand->heading = form_project(canvas->guides, point,
                                 vec3_normalize_or(vec3_cross(hand->across, point->normal), usual.x), hand->heading);
    if (canvas->guided->is_animated) {
        hand->base = rest_height(hand, hand->patch->seed.at, &hand->slope);
        hand->period = fabsf(hand->slope) > 1e-18f ? exp2f(floorf(log2f(fabsf(hand->slope) * hatching->spacing))) : 0;
        hand->period *= fabsf(hand->base) < 1e6f * hand->period;
    }
}

static void aim(Hand *hand) {
    const Hatching *hatching = hand->hatching;
    const Patch *patch = hand->patch;
    float slip = 0.25f * hatching->roughness * (unit_from_bits(patch->seed.hash) - 0.5f);
    float turn = LAYER_TURNS[hand->layer] * hatching->crossing;
    float angle = patch->kind == PATCH_LEVEL ? 0.12f * (turn + slip) : hatching->angle + turn + slip;
    hand->heading = (Vec2){cosf(angle), -sinf(angle)};
    hand->period = 0;
    if (patch->kind == PATCH_FORM) {
        aim_at_form(hand, turn, slip);
    }
}

// Moves a point sideways onto its line's plane.
static Vec2 hold(const Hand *hand, const Line *line, Vec2 at) {
    if (hand->period == 0 || patch_at(&hand->patches, at) != hand->patch) {
        return at;
    }
    float slope, height = rest_height(hand, at, &slope) - hand->base;
    float shift = (line->offset * hand->slope - height) / slope;
    return fabsf(shift) < hand->hatching->spacing ? moved(at, (Vec2){-hand->heading.y, hand->heading.x}, shift) : at;
}

// From -1 to 1. On an object it varies over a power of two, which gives way to the next as the object recedes.
static float pressure_at(const Hand *hand, const Line *line, Vec2 at, float along) {
    const Hatching *hatching = hand->hatching;
    if (hand->period == 0) {
        return wander(line->hash, 2.5f * along / hatching->length + unit_from_bits(line->hash));
    }
    const Guides *guides = hatching->canvas->guides;
    const GuidePoint *point = &guides->points[canvas_pixel_at(hatching->canvas, at)];
    float level = log2f(clampf(0.6f * hatching->length * point->footprint, 1e-18f, 1e18f)), below = floorf(level);
    float place =
        clampf(vec3_dot(guides_rest_position(guides, point), vec3(0.6f, 0.55f, 0.58f)) * exp2f(-below), -1e9f, 1e9f);
    uint32_t key = line->hash + 999 * (uint32_t)(int)below;
    return lerp(wander(key, place), wander(key + 999, place / 2), level - below);
}

// `luck` belongs to the stroke, and `along` is in pixels from its middle.
static StrokePoint ink_at(const Hand *hand, Vec2 at, const Line *line, Vec4 luck, float along) {
    const Hatching *hatching = hand->hatching;
    float darkness = raster_sample(&hatching->darkness, at.x - 0.5f, at.y - 0.5f)[0], rough = hatching->roughness;
    float pressure = pressure_at(hand, line, at, along);
    float need = minf(darkness, 1) * (float)hatching->layers - (float)hand->layer;
    float beyond = need - 0.1f * saturate(2 - line->rank) - 0.3f * saturate(1 - line->rank) -
                   rough * (0.12f * luck[1] + 0.04f * (pressure + 1));
    float width = hatching->width * smoothstep(0, 0.1f, beyond) * (0.55f + 0.4f * clampf(beyond, 0, 1.6f));
    width = lerp(width, 1.1f * hatching->spacing,
                 square(saturate(1 + 3.5f * (darkness - hatching->solid))) * (hand->layer == 0));

    width *= smoothstep(-0.85f, -0.15f, line->rank);
    return (StrokePoint){
        hatching->color, at, width * (1 + rough * (0.25f * pressure + 0.4f * (luck[1] - 0.5f))),
        lerp(hatching->opacity * (0.6f + 0.25f * pressure + 0.5f * darkness), 1, square(square(hatching->opacity))),
        .kind = LINE_HATCHING};
}

// The pen lands firmly and lifts slowly.
static void keep_run(Hand *hand, StrokePoint *points, size_t count) {
    float rough = hand->period > 0 ? 0 : hand->hatching->roughness;
    if (count < 3) {
        return;
    }
    points[0].width *= 1 - 0.4f * rough;
    points[count - 1].width *= 1 - rough;
    points[count - 2].width *= 1 - 0.4f * rough;
    ARRAY_PUSH(hand->strokes.arena, &hand->strokes.list,
               (Stroke){arena_copy(hand->strokes.arena, points, count * sizeof *points), count});
}

static void hatch_line(Hand *hand, Line line, int behind, int ahead) {
    const Hatching *hatching = hand->hatching;
    Vec4 luck = unit_from_bits4(hash_bits4(line.hash + (Bits4){1, 2, 3, 4}));
    float freedom = hand->period > 0 ? 0 : hatching->roughness;
    Vec2 path[2 * MOST_STEPS + 1], side = {-hand->heading.y, hand->heading.x};
    line.offset += 0.3f * freedom * hatching->spacing * (luck[2] - 0.5f);
    path[MOST_STEPS] = hold(hand, &line, moved(hand->patch->seed.at, side, line.offset));
    for (int sign = -1; sign <= 1; sign += 2) {
        Vec2 heading = hand->heading;
        for (int i = MOST_STEPS; i != MOST_STEPS + (sign < 0 ? -behind : ahead); i += sign) {
            heading = heading_at(hand, path[i], heading);
            path[i + sign] = hold(hand, &line, moved(path[i], heading, (float)sign * hand->step));
        }
    }
    StrokePoint run[2 * MOST_STEPS + 1];
    size_t count = 0;
    float overshoot = 1.6f * freedom * hatching->spacing * (luck[3] - 0.5f);
    for (int i = -behind; i <= ahead; i++) {
        float along = (float)i * hand->step;
        Vec2 at = path[MOST_STEPS + i], probe = moved(at, hand->heading, overshoot);
        bool is_own = patch_at(&hand->patches, moved(probe, hand->heading, 0.6f * hand->step)) == hand->patch ||
                      patch_at(&hand->patches, moved(probe, hand->heading, -0.6f * hand->step)) == hand->patch;
        if (!is_own) {
            keep_run(hand, run, count);
            count = 0;
            continue;
        }
        float shake =
            freedom * hatching->spacing * 0.11f * wander(line.hash + 100, 1.3f * along / hatching->length + luck[2]);
        if (hand->patch->kind == PATCH_LEVEL) {
            Window window = hatching->canvas->window;
            Vec2 whole = {(at.x + (float)window.x0) / hatching->length, (at.y + (float)window.y0) / hatching->length};
            shake +=
                hatching->roughness * hatching->spacing *
                (wander(50, 0.35f * whole.x + 0.5f * whole.y) + 0.7f * wander(500, 0.6f * whole.x - 0.7f * whole.y));
        }
        run[count] = ink_at(hand, moved(at, side, shake), &line, luck, along);
        if (run[count++].width == 0) {
            keep_run(hand, run, count);
            run[0] = run[count - 1];
            count = 1;
        }
    }
    keep_run(hand, run, count);
}

static void hatch_patch(Hand *hand) {
    const Hatching *hatching = hand->hatching;
    const Patch *patch = hand->patch;
    Vec2 side = {-hand->heading.y, hand->heading.x}, seed = patch->seed.at, least = {0, 0}, most = {0, 0};
    for (int i = 0; i < 4; i++) {
        Vec2 corner = {(i % 2 ? patch->high.x : patch->low.x) - seed.x,
                       (i / 2 ? patch->high.y : patch->low.y) - seed.y};
        Vec2 local = {corner.x * hand->heading.x + corner.y * hand->heading.y, corner.x * side.x + corner.y * side.y};
        least = (Vec2){minf(least.x, local.x), minf(least.y, local.y)};
        most = (Vec2){maxf(most.x, local.x), maxf(most.y, local.y)};
    }
    // On the screen, strokes are counted from the picture's corner, so that ruled ones run on from patch to patch.
    Window window = hatching->canvas->window;
    float height = hand->period > 0 ? hand->base / hand->slope
                   : patch->kind == PATCH_FORM
                       ? 0
                       : (seed.x + (float)window.x0) * side.x + (seed.y + (float)window.y0) * side.y;
    int behind = (int)minf(2 - least.x / hand->step, MOST_STEPS),
        ahead = (int)minf(2 + most.x / hand->step, MOST_STEPS);
    float spacing = hand->period > 0 ? hand->period / fabsf(hand->slope) : hatching->spacing;
    for (int i = (int)ceilf((height + least.y) / spacing); (float)i * spacing <= height + most.y; i++) {
        float place = hand->period > 0 ? (float)i * copysignf(hand->period, hand->slope) : (float)i;
        Line line = {
            hash_pair(hand->period > 0 ? (uint32_t)hand->layer : patch->seed.hash, hash_vec3(vec3(place + 0.0f, 0, 0))),
            (float)__builtin_ctz((unsigned)i | 16) + log2f(spacing / hatching->spacing), (float)i * spacing - height};
        hatch_line(hand, line, behind, ahead);
    }
}

static bool is_dark_enough(const Hand *hand) {
    const Hatching *hatching = hand->hatching;
    const Patch *patch = hand->patch;
    for (int y = (int)patch->low.y; y < (int)patch->high.y; y += 2) {
        for (int x = (int)patch->low.x; x < (int)patch->high.x; x += 2) {
            if (raster_at(&hatching->darkness, x, y)[0] * (float)hatching->layers > (float)hand->layer) {
                return true;
            }
        }
    }
    return false;
}

Strokes hatching_make(const Hatching *hatching, int layer) {
    const Canvas *canvas = hatching->canvas;
    float size =
        clampf(hatching->length, hatching->spacing, (float)(canvas->window.full_width + canvas->window.full_height));
    Hand hand = {hatching,
                 patches_find(canvas, &hatching->wholeness, size, 16 * (uint32_t)layer),
                 {canvas->scratch},
                 layer,
                 maxf(minf(0.6f * hatching->spacing, size / 4), 5 * size / MOST_STEPS)};
    for (size_t i = 0; i < hand.patches.list.count; i++) {
        hand.patch = &hand.patches.list.items[i];
        if (hand.patch->low.x < hand.patch->high.x && is_dark_enough(&hand)) {
            aim(&hand);
            hatch_patch(&hand);
        }
    }
    return hand.strokes;
}
