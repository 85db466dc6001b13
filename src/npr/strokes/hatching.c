// A patch is hatched with parallel strokes. On a form, they are where parallel planes cut it, across the axis that it
// bends about (after Hertzmann and Zorin 2000). Each stroke has a tone at which it appears, and stays in all darker
// ones (Praun et al. 2001).
#include "npr/strokes/hatching.h"

#include "npr/canvas/form.h"
#include "npr/canvas/paper.h"
#include "npr/strokes/patches.h"

enum { MOST_STEPS = 160 }; // to each side

static const float LAYER_TURNS[] = {0, 1, -0.8f, 1.9f};     // times the crossing
static const float FIRST_NEEDS[] = {0, 0.38f, 0.1f, 0.44f}; // of four strokes side by side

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
} Hand;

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

static void aim(Hand *hand) {
    const Hatching *hatching = hand->hatching;
    const Canvas *canvas = hatching->canvas;
    const Patch *patch = hand->patch;
    float slip = hatching->roughness * (unit_from_bits(patch->seed.hash) - 0.5f);
    float turn = LAYER_TURNS[hand->layer] * hatching->crossing + 0.25f * slip;
    float angle = patch->kind == PATCH_LEVEL ? 0.12f * turn : hatching->angle + turn;
    hand->heading = (Vec2){cosf(angle), -sinf(angle)};
    if (patch->kind != PATCH_FORM) {
        return;
    }
    // The usual planes are fixed for the shot, and lean away so that each face of a box gets its own slant.
    size_t pixel = canvas_pixel_at(canvas, patch->seed.at);
    const GuidePoint *point = &canvas->guides->points[pixel];
    Vec3 planes = frame_to_world(&meter_of(canvas->guided)->guides.camera,
                                 vec3(-sinf(hatching->angle), cosf(hatching->angle), 0.6f));
    Vec3 usual = frame_along(point->normal, vec3_cross(point->normal, planes)).x;
    Frame frame = frame_along(point->normal, canvas->is_model[point->material]
                                                 ? form_bend(canvas, pixel, 0.5f * hatching->length, usual)
                                                 : usual);
    hand->across = cosf(turn) * frame.y - sinf(turn) * frame.x;
    hand->heading = form_project(canvas->guides, point, vec3_cross(hand->across, point->normal), hand->heading);
}

// `luck` belongs to the stroke, and `along` is in pixels from its middle.
static StrokePoint ink_at(const Hand *hand, Vec2 at, int number, Vec4 luck, float along) {
    const Hatching *hatching = hand->hatching;
    float darkness = raster_sample(&hatching->darkness, at.x - 0.5f, at.y - 0.5f)[0], rough = hatching->roughness;
    float pressure = wander(hand->patch->seed.hash + 97 * (uint32_t)number, 2.5f * along / hatching->length + luck[0]);
    float need = minf(darkness, 1) * (float)hatching->layers - (float)hand->layer;
    float beyond = need - FIRST_NEEDS[number & 3] - rough * (0.12f * luck[1] + 0.04f * (pressure + 1));
    float width = hatching->width * smoothstep(0, 0.1f, beyond) * (0.55f + 0.4f * clampf(beyond, 0, 1.6f));
    width = lerp(width, 1.1f * hatching->spacing,
                 square(saturate(1 + 3.5f * (darkness - hatching->solid))) * (hand->layer == 0));

    return (StrokePoint){
        hatching->color, at, width * (1 + rough * (0.25f * pressure + 0.4f * (luck[1] - 0.5f))),
        lerp(hatching->opacity * (0.6f + 0.25f * pressure + 0.5f * darkness), 1, square(square(hatching->opacity))),
        .kind = LINE_HATCHING};
}

// The pen lands firmly and lifts slowly.
static void keep_run(Hand *hand, StrokePoint *points, size_t count) {
    float rough = hand->hatching->roughness;
    if (count < 3) {
        return;
    }
    points[0].width *= 1 - 0.4f * rough;
    points[count - 1].width *= 1 - rough;
    points[count - 2].width *= 1 - 0.4f * rough;
    ARRAY_PUSH(hand->strokes.arena, &hand->strokes.list,
               (Stroke){arena_copy(hand->strokes.arena, points, count * sizeof *points), count});
}

static void hatch_line(Hand *hand, Vec2 middle, int number, int behind, int ahead) {
    const Hatching *hatching = hand->hatching;
    Vec4 luck = unit_from_bits4(hash_bits4(hash_pair(hand->patch->seed.hash, (uint32_t)number) + (Bits4){1, 2, 3, 4}));
    Vec2 path[2 * MOST_STEPS + 1], side = {-hand->heading.y, hand->heading.x};
    path[MOST_STEPS] = moved(middle, side, 0.3f * hatching->roughness * hatching->spacing * (luck[2] - 0.5f));
    for (int sign = -1; sign <= 1; sign += 2) {
        Vec2 heading = hand->heading;
        for (int i = MOST_STEPS; i != MOST_STEPS + (sign < 0 ? -behind : ahead); i += sign) {
            heading = heading_at(hand, path[i], heading);
            path[i + sign] = moved(path[i], heading, (float)sign * hand->step);
        }
    }
    StrokePoint run[2 * MOST_STEPS + 1];
    size_t count = 0;
    float overshoot = 1.6f * hatching->roughness * hatching->spacing * (luck[3] - 0.5f);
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
        float shake = hatching->roughness * hatching->spacing * 0.11f *
                      wander(hand->patch->seed.hash + 31 * (uint32_t)number, 1.3f * along / hatching->length + luck[2]);
        run[count] = ink_at(hand, moved(at, side, shake), number, luck, along);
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
    float height =
        patch->kind == PATCH_FORM ? 0 : (seed.x + (float)window.x0) * side.x + (seed.y + (float)window.y0) * side.y;
    int behind = (int)minf(2 - least.x / hand->step, MOST_STEPS),
        ahead = (int)minf(2 + most.x / hand->step, MOST_STEPS);
    for (int i = (int)ceilf((height + least.y) / hatching->spacing); (float)i * hatching->spacing <= height + most.y;
         i++) {
        hatch_line(hand, moved(seed, side, (float)i * hatching->spacing - height), i, behind, ahead);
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
