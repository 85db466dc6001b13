// Chains edge crossings into strokes, as marching squares does, but with junctions: in a cell with three or four
// crossings, the pairs that are most alike run through, so an outline passes unbroken in front of another.
#include "npr/strokes/strokes.h"

enum { FREE_END = -1, JUNCTION = -2, PICTURE_BORDER = -3 };

typedef struct Chainer {
    const StrokePoint *points;
    const uint32_t *on_link; // 1 more than the number of the point on each link, or 0
    int columns, rows;       // of samples
    int32_t (*partners)[2];  // the next point on each side of a point, or why there is none
    bool *is_used;
    bool (*is_crowded)[2]; // whether the cell on each side holds more than a pair
} Chainer;

Vec2 edge_position(const GuideEdge *edge, int width) {
    uint32_t sample = edge->link / 2;
    uint32_t column = sample % (GUIDE_GRID * width);
    uint32_t row = sample / (GUIDE_GRID * width);
    float along = saturate(edge->along);
    bool is_down = edge->link % 2;
    return (Vec2){(column + 0.5f + (is_down ? 0 : along)) / GUIDE_GRID,
                  (row + 0.5f + (is_down ? along : 0)) / GUIDE_GRID};
}

// Lists the points round the cell on one side of a point's link, and returns how many; 0 beyond the picture.
static int cell_points(const Chainer *chainer, int32_t point, int side, int32_t found[4]) {
    uint32_t link = chainer->points[point].link;
    int column = (int)(link / 2 % chainer->columns) - (link % 2 && !side);
    int row = (int)(link / 2 / chainer->columns) - (link % 2 == 0 && !side);
    if (column < 0 || row < 0 || column >= chainer->columns - 1 || row >= chainer->rows - 1) {
        return 0;
    }
    size_t top = 2 * ((size_t)row * chainer->columns + column);
    const size_t links[4] = {top, top + 3, top + 2 * chainer->columns, top + 1}; // clockwise
    int count = 0;
    for (int i = 0; i < 4; i++) {
        if (chainer->on_link[links[i]]) {
            found[count++] = (int32_t)chainer->on_link[links[i]] - 1;
        }
    }
    return count;
}

static float depths_apart(const StrokePoint *a, const StrokePoint *b) {
    return fabsf(a->depth - b->depth) / maxf(a->depth + b->depth, 1e-20f);
}

static float unlikeness(const Chainer *chainer, int32_t first, int32_t second) {
    const StrokePoint *a = &chainer->points[first];
    const StrokePoint *b = &chainer->points[second];
    return (a->kind != b->kind) + 20 * depths_apart(a, b) + 0.1f * distance_between(a->at, b->at);
}

static int32_t find_partner(const Chainer *chainer, int32_t point, int side) {
    int32_t cell[4];
    int count = cell_points(chainer, point, side, cell);
    chainer->is_crowded[point][side] = count > 2;
    if (count < 3) {
        return count == 0 ? PICTURE_BORDER : count == 1 ? FREE_END : cell[cell[0] == point];
    }
    int best = 0;
    float least = INFINITY;
    for (int i = 0; i < (count == 3 ? 3 : count / 2); i++) {
        float cost = unlikeness(chainer, cell[i], cell[(i + 1) % count]);
        cost += count == 4 ? unlikeness(chainer, cell[i + 2], cell[(i + 3) % 4]) : 0;
        if (cost < least) {
            least = cost;
            best = i;
        }
    }
    for (int i = 0; i < count / 2 * 2; i++) {
        if (cell[(best + i) % count] == point) {
            return cell[(best + (i ^ 1)) % count];
        }
    }
    return JUNCTION;
}

// Carries a stroke's end on to the one that it meets.
static StrokePoint junction_point(const Chainer *chainer, int32_t point, int side) {
    int32_t cell[4];
    int count = cell_points(chainer, point, side, cell);
    StrokePoint end = chainer->points[point];
    end.at = (Vec2){0, 0};
    for (int i = 0; i < count; i++) {
        if (cell[i] != point) {
            end.at.x += chainer->points[cell[i]].at.x / (count - 1);
            end.at.y += chainer->points[cell[i]].at.y / (count - 1);
        }
    }
    return end;
}

// Walks away from `side` of `first`, writing points from `stroke.points` on.
static Stroke follow(const Chainer *chainer, int32_t first, int side, StrokePoint *room) {
    Stroke stroke = {room, .is_free = {chainer->partners[first][side] == FREE_END}};
    if (chainer->partners[first][side] == JUNCTION) {
        room[stroke.count++] = junction_point(chainer, first, side);
    }
    int32_t point = first;
    while (true) {
        room[stroke.count++] = chainer->points[point];
        chainer->is_used[point] = true;
        int32_t next = chainer->partners[point][!side];
        if (next == JUNCTION) {
            room[stroke.count++] = junction_point(chainer, point, !side);
        } else if (next == first) {
            room[stroke.count++] = chainer->points[first];
        }
        if (next < 0 || chainer->is_used[next]) {
            stroke.is_free[1] = next == FREE_END;
            return stroke;
        }
        side = chainer->partners[next][1] == point;
        point = next;
    }
}

static int32_t find_root(int32_t *parents, int32_t point) {
    while (parents[point] != point) {
        point = parents[point] = parents[parents[point]];
    }
    return point;
}

// A figure is all the points that are joined through shared cells at about one distance: a speck in front of a thicket
// is no part of it. Union-find gathers them.
static void measure_figures(const Chainer *chainer, size_t count, Strokes *strokes, Arena *scratch) {
    const float most_depths_apart = 0.1f;
    int32_t *parents = ARENA_ARRAY(scratch, int32_t, count);
    for (size_t i = 0; i < count; i++) {
        parents[i] = i;
    }
    for (size_t i = 0; i < 2 * count; i++) {
        int32_t cell[4] = {chainer->partners[i / 2][i % 2]};
        int cell_count = chainer->is_crowded[i / 2][i % 2] ? cell_points(chainer, i / 2, i % 2, cell) : 1;
        for (int k = 0; k < cell_count; k++) {
            if (cell[k] > (int32_t)(i / 2) &&
                depths_apart(&chainer->points[i / 2], &chainer->points[cell[k]]) < most_depths_apart) {
                int32_t root = find_root(parents, cell[k]);
                parents[find_root(parents, i / 2)] = root;
            }
        }
    }
    float *lengths = ARENA_ARRAY(scratch, float, count);
    for (size_t i = 0; i < strokes->list.count; i++) {
        const Stroke *stroke = &strokes->list.items[i];
        for (const StrokePoint *point = stroke->points + 1; point < stroke->points + stroke->count; point++) {
            lengths[find_root(parents, chainer->on_link[point->link] - 1)] += distance_between(point[-1].at, point->at);
        }
    }
    for (size_t i = 0; i < strokes->list.count; i++) {
        const Stroke *stroke = &strokes->list.items[i];
        for (StrokePoint *point = stroke->points; point < stroke->points + stroke->count; point++) {
            point->figure_length = lengths[find_root(parents, chainer->on_link[point->link] - 1)];
        }
    }
}

float stroke_length(const Stroke *stroke) {
    float length = 0;
    for (size_t i = 1; i < stroke->count; i++) {
        length += distance_between(stroke->points[i - 1].at, stroke->points[i].at);
    }
    return length;
}

Strokes strokes_chain(const StrokePoint *points, size_t count, int width, int height, Arena *arena) {
    Arena *scratch = arena_create(arena);
    uint32_t *on_link = ARENA_ARRAY(scratch, uint32_t, guides_link_count(&(Guides){.width = width, .height = height}));
    for (size_t i = 0; i < count; i++) {
        on_link[points[i].link] = i + 1;
    }
    Chainer chainer = {points,
                       on_link,
                       GUIDE_GRID * width,
                       GUIDE_GRID * height,
                       arena_alloc(scratch, count, sizeof(int32_t[2])),
                       ARENA_ARRAY(scratch, bool, count),
                       arena_alloc(scratch, count, sizeof(bool[2]))};
#pragma omp parallel for
    for (size_t i = 0; i < count; i++) {
        for (int side = 0; side < 2; side++) {
            chainer.partners[i][side] = find_partner(&chainer, i, side);
        }
    }
    Strokes strokes = {arena};
    StrokePoint *room = ARENA_ARRAY(arena, StrokePoint, 3 * count); // a stroke adds at most two points
    for (int is_closed = 0; is_closed < 2; is_closed++) {
        for (size_t i = 0; i < count; i++) {
            int side = chainer.partners[i][0] >= 0;
            if (!chainer.is_used[i] && (is_closed || chainer.partners[i][side] < 0)) {
                Stroke stroke = follow(&chainer, i, side, room);
                room += stroke.count;
                ARRAY_PUSH(arena, &strokes.list, stroke);
            }
        }
    }
    measure_figures(&chainer, count, &strokes, scratch);
    arena_destroy(scratch);
    return strokes;
}

void strokes_append(Strokes *to, const Strokes *from) {
    for (size_t i = 0; i < from->list.count; i++) {
        Stroke stroke = from->list.items[i];
        stroke.points = arena_copy(to->arena, stroke.points, stroke.count * sizeof(StrokePoint));
        ARRAY_PUSH(to->arena, &to->list, stroke);
    }
}
