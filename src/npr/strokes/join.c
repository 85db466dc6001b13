// Chains break at every junction and wherever a probe missed. Someone who edits them wants whole lines.
#include "npr/strokes/strokes.h"

#include <stdlib.h>

static const float FAINTEST = 0.04f, WIDEST_GAP = 2, SHORTEST = 1.5f;

// Piece i has the ends 2 i and 2 i + 1.
typedef struct End {
    Vec2 at, heading; // outward
    uint32_t number;
} End;

typedef struct Joint {
    float cost;
    uint32_t ends[2];
} Joint;

static bool is_visible(const StrokePoint *point) {
    return point->width * point->opacity >= FAINTEST;
}

static Strokes visible_pieces(const Strokes *strokes, Arena *arena) {
    Strokes pieces = {arena};
    for (size_t i = 0; i < strokes->list.count; i++) {
        const Stroke *stroke = &strokes->list.items[i];
        for (size_t first = 0, last = 0; first + 1 < stroke->count; first = last = last + 1) {
            for (; last + 1 < stroke->count &&
                   (is_visible(&stroke->points[last]) || is_visible(&stroke->points[last + 1]));
                 last++) {
            }
            Stroke piece = {stroke->points + first, last + 1 - first};
            if (stroke_length(&piece) > 0) {
                ARRAY_PUSH(arena, &pieces.list, piece);
            }
        }
    }
    return pieces;
}

static End end_of(const Stroke *piece, uint32_t number) {
    Vec2 at = piece->points[number % 2 ? piece->count - 1 : 0].at, from = at;
    for (size_t i = 1; i < piece->count && distance_between(from, at) < 2; i++) {
        from = piece->points[number % 2 ? piece->count - 1 - i : i].at;
    }
    float length = maxf(distance_between(from, at), 1e-6f);
    return (End){at, {(at.x - from.x) / length, (at.y - from.y) / length}, number};
}

static int compare_ends(const void *a, const void *b) {
    return (((const End *)a)->at.x > ((const End *)b)->at.x) - (((const End *)a)->at.x < ((const End *)b)->at.x);
}

static int compare_joints(const void *a, const void *b) {
    return (((const Joint *)a)->cost > ((const Joint *)b)->cost) -
           (((const Joint *)a)->cost < ((const Joint *)b)->cost);
}

static const StrokePoint *point_at(const Strokes *pieces, uint32_t end) {
    const Stroke *piece = &pieces->list.items[end / 2];
    return &piece->points[end % 2 ? piece->count - 1 : 0];
}

// For each end, 1 more than the end that it goes on into, or 0. The nearest and straightest pairs are served first.
static const uint32_t *pair_ends(const Strokes *pieces, Arena *arena) {
    const float sharpest_turn = 0.3f; // the cosine between two outward headings
    ARRAY(End) ends = {0};
    for (uint32_t i = 0; i < 2 * pieces->list.count; i++) {
        const Stroke *piece = &pieces->list.items[i / 2];
        if (piece->points->kind != LINE_HATCHING &&
            distance_between(piece->points->at, piece->points[piece->count - 1].at) > 0) {
            ARRAY_PUSH(arena, &ends, end_of(piece, i));
        }
    }
    ARRAY(Joint) joints = {0};
    if (ends.items) {
        qsort(ends.items, ends.count, sizeof(End), compare_ends);
    }
    for (size_t i = 0; i < ends.count; i++) {
        const End *a = &ends.items[i];
        for (const End *b = a + 1; b < ends.items + ends.count && b->at.x - a->at.x < WIDEST_GAP; b++) {
            float gap = distance_between(a->at, b->at),
                  turn = a->heading.x * b->heading.x + a->heading.y * b->heading.y;
            if (gap < WIDEST_GAP && turn < sharpest_turn && a->number / 2 != b->number / 2 &&
                vec3_largest(vec3_abs(to_display(point_at(pieces, a->number)->color) -
                                      to_display(point_at(pieces, b->number)->color))) < 0.2f) {
                ARRAY_PUSH(arena, &joints, (Joint){gap + 2 * turn, {a->number, b->number}});
            }
        }
    }
    if (joints.items) {
        qsort(joints.items, joints.count, sizeof(Joint), compare_joints);
    }
    uint32_t *partners = ARENA_ARRAY(arena, uint32_t, 2 * pieces->list.count);
    for (size_t i = 0; i < joints.count; i++) {
        const uint32_t *pair = joints.items[i].ends;
        if (!partners[pair[0]] && !partners[pair[1]]) {
            partners[pair[0]] = pair[1] + 1;
            partners[pair[1]] = pair[0] + 1;
        }
    }
    return partners;
}

static Stroke follow(const Strokes *pieces, const uint32_t *partners, bool *is_used, uint32_t first, Arena *arena) {
    ARRAY(StrokePoint) points = {0};
    for (uint32_t next = first + 1; next && !is_used[(next - 1) / 2]; next = partners[(next - 1) ^ 1]) {
        const Stroke *piece = &pieces->list.items[(next - 1) / 2];
        is_used[(next - 1) / 2] = true;
        for (size_t i = 0; i < piece->count; i++) {
            StrokePoint point = piece->points[(next - 1) % 2 ? piece->count - 1 - i : i];
            if (points.count == 0 || distance_between(points.items[points.count - 1].at, point.at) > 0) {
                ARRAY_PUSH(arena, &points, point);
            }
        }
    }
    return (Stroke){points.items, points.count};
}

Strokes strokes_join(const Strokes *strokes, Arena *arena) {
    Strokes pieces = visible_pieces(strokes, arena), joined = {arena};
    const uint32_t *partners = pair_ends(&pieces, arena);
    bool *is_used = ARENA_ARRAY(arena, bool, pieces.list.count);
    for (int is_ring = 0; is_ring < 2; is_ring++) {
        for (uint32_t end = 0; end < 2 * pieces.list.count; end++) {
            Stroke stroke = is_ring || !partners[end] ? follow(&pieces, partners, is_used, end, arena) : (Stroke){0};
            if (stroke_length(&stroke) >= SHORTEST) {
                ARRAY_PUSH(arena, &joined.list, stroke);
            }
        }
    }
    return joined;
}
