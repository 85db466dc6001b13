// A patch is hatched with parallel strokes. Each has a tone at which it appears, and stays in all darker ones (Praun et
// al. 2001).
#include "npr/canvas/paper.h"
#include "npr/strokes/aim.h"

enum { MOST_STEPS = 160 }; // to each side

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
    path[MOST_STEPS] = hand_hold(hand, &line, moved(hand->patch->seed.at, side, line.offset));
    for (int sign = -1; sign <= 1; sign += 2) {
        Vec2 heading = hand->heading;
        for (int i = MOST_STEPS; i != MOST_STEPS + (sign < 0 ? -behind : ahead); i += sign) {
            heading = hand_heading(hand, path[i], heading);
            path[i + sign] = hand_hold(hand, &line, moved(path[i], heading, (float)sign * hand->step));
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
        Line line = {hash_pair((uint32_t)hand->layer + (hand->period > 0 ? 0 : patch->seed.hash),
                               hash_vec3(vec3(place + 0.0f, 0, 0))),
                     (float)__builtin_ctz((unsigned)i | 16) + log2f(spacing / hatching->spacing),
                     (float)i * spacing - height};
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

static bool hatch_some(void *data) {
    Hand *hand = data;
    for (const Patch *end = hand->end; hand->patch < end; hand->patch++) {
        if (hand->patch->low.x < hand->patch->high.x && is_dark_enough(hand)) {
            hand_aim(hand);
            hatch_patch(hand);
        }
    }
    return true;
}

Strokes hatching_make(const Hatching *hatching, const Patches *patches, int layer) {
    enum { HANDS = 32 };
    Arena *scratch = hatching->canvas->scratch;
    Hand hands[HANDS];
    const Patch *first = patches->list.items;
    float step = maxf(minf(0.75f * hatching->spacing, patches->size / 4), 5 * patches->size / MOST_STEPS);
    for (size_t i = 0; i < HANDS; i++) {
        hands[i] = (Hand){hatching,
                          *patches,
                          {arena_create(scratch)},
                          layer,
                          step,
                          first + i * patches->list.count / HANDS,
                          first + (i + 1) * patches->list.count / HANDS};
    }
    bool ok = true;
#pragma omp parallel for schedule(dynamic) reduction(&& : ok)
    for (int i = 0; i < HANDS; i++) {
        Diag silent = diag_silent();
        ok = ok && memory_guard(&silent, "", hatch_some, &hands[i]);
    }
    if (!ok) {
        memory_exhausted();
    }
    Strokes strokes = {scratch};
    for (int i = 0; i < HANDS; i++) {
        for (size_t k = 0; k < hands[i].strokes.list.count; k++) {
            ARRAY_PUSH(scratch, &strokes.list, hands[i].strokes.list.items[k]);
        }
    }
    return strokes;
}
