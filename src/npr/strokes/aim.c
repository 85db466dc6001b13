// On a form, strokes are where parallel planes cut it, across the axis that it bends about (after Hertzmann and Zorin
// 2000).
#include "npr/strokes/aim.h"

#include "npr/canvas/form.h"
#include "npr/canvas/paper.h"

static const float LAYER_TURNS[] = {0, 1, -0.8f, 1.9f}; // times the crossing

Vec2 hand_heading(const Hand *hand, Vec2 at, Vec2 before) {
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

void hand_aim(Hand *hand) {
    const Hatching *hatching = hand->hatching;
    const Patch *patch = hand->patch;
    float slip =
        0.25f * hatching->roughness * (unit_from_bits(hash_pair(patch->seed.hash, (uint32_t)hand->layer)) - 0.5f);
    float turn = LAYER_TURNS[hand->layer] * hatching->crossing;
    float angle = patch->kind == PATCH_LEVEL ? 0.12f * (turn + slip) : hatching->angle + turn + slip;
    hand->heading = (Vec2){cosf(angle), -sinf(angle)};
    hand->period = 0;
    if (patch->kind == PATCH_FORM) {
        aim_at_form(hand, turn, slip);
    }
}

Vec2 hand_hold(const Hand *hand, const Line *line, Vec2 at) {
    if (hand->period == 0 || patch_at(&hand->patches, at) != hand->patch) {
        return at;
    }
    float slope, height = rest_height(hand, at, &slope) - hand->base;
    float shift = (line->offset * hand->slope - height) / slope;
    return fabsf(shift) < hand->hatching->spacing ? moved(at, (Vec2){-hand->heading.y, hand->heading.x}, shift) : at;
}
