// Builds a guide from marks.
#include "integrators/photon/guide.h"

#include "math/random.h"

enum { LEAF_MARKS = 48, DEEPEST = 30 };

// The fractions of all photons that follow the seeds, and that go evenly over all charts.
static const float SEEDED = 0.15f, EVEN = 0.01f;

// Of a node's photons, the fraction that goes evenly over its children. A place with no mark may just have been missed.
static const float SPILL = 0.04f;

typedef struct Marks {
    GuideMark *items;
    size_t count;
} Marks;

// A quadtree of one kind of marks.
typedef struct Cell {
    float mass;
    struct Cell *children; // four, or NULL
} Cell;

typedef struct Square {
    Vec2 corner;
    float side;
} Square;

static Square quadrant(Square square, int i) {
    float half = square.side / 2;
    return (Square){{square.corner.x + (i & 1 ? half : 0), square.corner.y + (i & 2 ? half : 0)}, half};
}

// Moves the marks that lie before `edge` to the front, and takes them off the list.
static Marks take_before(Marks *marks, bool along_y, float edge) {
    Marks front = {marks->items, 0};
    for (GuideMark *mark = marks->items; mark < marks->items + marks->count; mark++) {
        GuideMark own = *mark;
        *mark = front.items[front.count];
        front.items[front.count] = own;
        front.count += (along_y ? own.point.y : own.point.x) < edge;
    }
    *marks = (Marks){marks->items + front.count, marks->count - front.count};
    return front;
}

static bool split(Marks marks, Square square, size_t most, Marks quadrants[4]) {
    if (marks.count <= most || square.side < 2.0f / (1 << DEEPEST)) {
        return false;
    }
    Vec2 middle = quadrant(square, 3).corner;
    quadrants[3] = marks;
    quadrants[1] = take_before(&quadrants[3], true, middle.y);
    quadrants[0] = take_before(&quadrants[1], false, middle.x);
    quadrants[2] = take_before(&quadrants[3], false, middle.x);
    return true;
}

// Adds copies of each mark, moved by up to one and up to four times its distance from its neighbours, so that the guide
// reaches past the edges of what was found (as Mueller 2019 filters his). `*end` has room.
static void blur(Marks marks, Square square, Rng *rng, GuideMark **end) {
    Marks quadrants[4];
    if (split(marks, square, LEAF_MARKS / 3, quadrants)) {
        for (int i = 0; i < 4; i++) {
            blur(quadrants[i], quadrant(square, i), rng, end);
        }
        return;
    }
    for (const GuideMark *mark = marks.items; mark < marks.items + marks.count; mark++) {
        Vec4 step = (rng_vec4(rng) - 0.5f) * square.side * (Vec4){1, 1, 4, 4};
        Vec2 at = mark->point;
        *(*end)++ = (GuideMark){at, mark->weight * 0.5f, mark->chart};
        *(*end)++ = (GuideMark){{at.x + step[0], at.y + step[1]}, mark->weight * 0.48f, mark->chart};
        *(*end)++ = (GuideMark){{at.x + step[2], at.y + step[3]}, mark->weight * 0.02f, mark->chart};
    }
}

static Cell grow(Marks marks, Square square, bool takes_root, Arena *arena) {
    Marks quadrants[4];
    Cell cell = {0};
    if (split(marks, square, LEAF_MARKS, quadrants)) {
        cell.children = ARENA_ARRAY(arena, Cell, 4);
        for (int i = 0; i < 4; i++) {
            cell.children[i] = grow(quadrants[i], quadrant(square, i), takes_root, arena);
            cell.mass += cell.children[i].mass;
        }
        return cell;
    }
    for (size_t i = 0; i < marks.count; i++) {
        cell.mass += marks.items[i].weight;
    }
    cell.mass = takes_root ? sqrtf(cell.mass) * square.side : cell.mass;
    return cell;
}

static const Square WHOLE = {{-1, -1}, 2};

// Returns the sum of the roots' masses.
static double grow_all(GuideMarks marks, int chart_count, bool takes_root, Arena *arena, Cell *roots) {
    Marks *by_chart = ARENA_ARRAY(arena, Marks, chart_count);
    for (size_t i = 0; i < marks.count; i++) {
        by_chart[marks.items[i].chart].count++;
    }
    GuideMark *room = ARENA_ARRAY(arena, GuideMark, 4 * marks.count);
    for (int i = 0; i < chart_count; i++) {
        size_t count = by_chart[i].count;
        by_chart[i] = (Marks){room, 0};
        room += 4 * count;
    }
    for (size_t i = 0; i < marks.count; i++) {
        Marks *own = &by_chart[marks.items[i].chart];
        own->items[own->count++] = marks.items[i];
    }
    Rng rng = rng_seeded((uint32_t)marks.count, 0);
    double total = 0;
    for (int i = 0; i < chart_count; i++) {
        GuideMark *blurred = by_chart[i].items + by_chart[i].count, *end = blurred;
        blur(by_chart[i], WHOLE, &rng, &end);
        roots[i] = grow((Marks){blurred, (size_t)(end - blurred)}, WHOLE, takes_root, arena);
        total += roots[i].mass;
    }
    return total;
}

typedef struct Builder {
    ARRAY(int32_t) nodes;
    ARRAY(GuideLeaf) leaves;
    double total;
    int32_t chart;
    Arena *arena;
} Builder;

// A cell of each of the two trees, or NULL below a leaf, with the fraction of all photons that it has.
typedef struct Blend {
    const Cell *cells[2];
    double fractions[2];
} Blend;

static Blend child_of(Blend blend, int child) {
    for (int i = 0; i < 2; i++) {
        const Cell *cell = blend.cells[i];
        bool is_split = cell && cell->children && cell->mass > 0;
        blend.cells[i] = is_split ? &cell->children[child] : NULL;
        blend.fractions[i] *= is_split ? lerp(blend.cells[i]->mass / cell->mass, 0.25f, SPILL) : 0.25f;
    }
    return blend;
}

static void flatten(Builder *builder, size_t node, Square square, Blend blend) {
    if (!(blend.cells[0] && blend.cells[0]->children) && !(blend.cells[1] && blend.cells[1]->children)) {
        double fraction = blend.fractions[0] + blend.fractions[1];
        builder->nodes.items[node] = ~(int32_t)builder->leaves.count;
        ARRAY_PUSH(builder->arena, &builder->leaves,
                   (GuideLeaf){square.corner, square.side, builder->chart, builder->total,
                               (float)(fraction / square.side / square.side)});
        builder->total += fraction;
        return;
    }
    size_t first = builder->nodes.count;
    builder->nodes.items[node] = (int32_t)first;
    for (int i = 0; i < 4; i++) {
        ARRAY_PUSH(builder->arena, &builder->nodes, 0);
    }
    for (int i = 0; i < 4; i++) {
        flatten(builder, first + i, quadrant(square, i), child_of(blend, i));
    }
}

Guide guide_create(int chart_count, GuideMarks learned, GuideMarks seeds, Arena *arena) {
    Arena *scratch = arena_create(arena);
    Cell *roots[2] = {ARENA_ARRAY(scratch, Cell, chart_count), ARENA_ARRAY(scratch, Cell, chart_count)};
    double strength = grow_all(learned, chart_count, true, scratch, roots[0]);
    double seeded = grow_all(seeds, chart_count, false, scratch, roots[1]);
    double of_learned = strength > 0 ? 1 - SEEDED - EVEN : 0;
    double of_seeds = seeded > 0 ? 1 - of_learned - EVEN : 0;
    Builder builder = {.arena = arena};
    for (int i = 0; i < chart_count; i++) {
        ARRAY_PUSH(arena, &builder.nodes, 0);
    }
    for (int i = 0; i < chart_count; i++) {
        builder.chart = i;
        Blend blend = {
            {&roots[0][i], &roots[1][i]},
            {strength > 0 ? of_learned * roots[0][i].mass / strength : 0,
             (seeded > 0 ? of_seeds * roots[1][i].mass / seeded : 0) + (1 - of_learned - of_seeds) / chart_count}};
        flatten(&builder, (size_t)i, WHOLE, blend);
    }
    ARRAY_PUSH(arena, &builder.leaves, (GuideLeaf){.start = 1});
    arena_destroy(scratch);
    return (Guide){builder.nodes.items, builder.leaves.items, (int32_t)builder.nodes.count,
                   (int32_t)builder.leaves.count - 1, (float)(strength / (1 - SEEDED - EVEN))};
}
