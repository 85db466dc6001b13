// Builds a guide from marks.
#include "integrators/photon/guide.h"

// Marks are pooled in clusters of about this many, and each cluster's weight is spread evenly over a box.
enum { CLUSTER_MARKS = 24 };
static const float UNLIKE_SIDES = 8, SEED_SIDES = 6;

// So that the guide reaches past the edges of what was found, the box is wider than the marks lie, and a fraction of
// the weight goes to a still wider one.
static const float BOX_WIDENING = 1.25f, HALO_WIDENING = 4, HALO = 0.003f;

// The fractions of all photons that follow the seeds, and that go evenly over all charts.
static const float SEEDED = 0.1f, EVEN = 0.01f;

// Of a node's photons, the fraction that goes evenly over its children. A place with no mark may just have been missed.
static const float SPILL = 0.02f;

typedef struct Marks {
    GuideMark *items;
    size_t count;
} Marks;

typedef struct Patch {
    Vec2 low, high;
    float density; // its weight over its area
    float side;    // of a square as large
} Patch;

typedef ARRAY(Patch) Patches;

// A quadtree of one kind of marks.
typedef struct Cell {
    float mass;
    struct Cell *children; // four, or NULL
} Cell;

typedef struct Square {
    Vec2 corner;
    float side;
} Square;

static const Square WHOLE = {{-1, -1}, 2};

static Square quadrant(Square square, int i) {
    float half = square.side / 2;
    return (Square){{square.corner.x + (i & 1 ? half : 0), square.corner.y + (i & 2 ? half : 0)}, half};
}

enum { ALONG_X, ALONG_Y, BY_SIDE };

static Vec4 numbers_of(const GuideMark *mark) {
    return (Vec4){mark->point.x, mark->point.y, mark->side, mark->weight};
}

// Moves the marks that lie before `edge` to the front, and returns their number.
static size_t partition(Marks marks, int axis, float edge) {
    size_t count = 0;
    for (GuideMark *mark = marks.items; mark < marks.items + marks.count; mark++) {
        GuideMark own = *mark;
        *mark = marks.items[count];
        marks.items[count] = own;
        count += numbers_of(&own)[axis] < edge;
    }
    return count;
}

static Patch patch_about(Vec4 middle, Vec4 size, float weight) {
    size = vec3_max(size, 1e-6f * vec3_abs(middle) + 1e-12f); // or floats could not tell its edges apart
    Vec4 low = middle - size / 2, high = middle + size / 2;
    return (Patch){{low[0], low[1]},
                   {high[0], high[1]},
                   weight / size[0] / size[1],
                   maxf(sqrtf(size[0] * size[1]), maxf(size[0], size[1]) / 8)};
}

// Marks of unlike sides are kept apart, or one stray would spread a tight cluster far and wide.
// Seeds are pooled only where they touch. Learned marks lie far apart wherever few photons happen to be of use.
static void cluster(Marks marks, bool are_learned, Patches *patches, Arena *arena) {
    Vec4 low = (Vec4){0} + INFINITY, high = -low, sum = {0};
    for (const GuideMark *mark = marks.items; mark < marks.items + marks.count; mark++) {
        low = vec3_min(low, numbers_of(mark));
        high = vec3_max(high, numbers_of(mark));
        sum += numbers_of(mark);
    }
    size_t front = 0;
    if (high[BY_SIDE] > UNLIKE_SIDES * low[BY_SIDE]) {
        front = partition(marks, BY_SIDE, sqrtf(low[BY_SIDE]) * sqrtf(high[BY_SIDE]));
    } else if (are_learned
                   ? marks.count > CLUSTER_MARKS
                   : maxf(high[ALONG_X] - low[ALONG_X], high[ALONG_Y] - low[ALONG_Y]) > SEED_SIDES * high[BY_SIDE]) {
        int axis = high[ALONG_Y] - low[ALONG_Y] > high[ALONG_X] - low[ALONG_X] ? ALONG_Y : ALONG_X;
        front = partition(marks, axis, sum[axis] / (float)marks.count);
    }
    if (front > 0 && front < marks.count) {
        cluster((Marks){marks.items, front}, are_learned, patches, arena);
        cluster((Marks){marks.items + front, marks.count - front}, are_learned, patches, arena);
    } else if (marks.count > 0) {
        Vec4 size = (high - low) * BOX_WIDENING + high[BY_SIDE];
        ARRAY_PUSH(arena, patches, patch_about((low + high) / 2, size, (1 - HALO) * sum[3]));
        ARRAY_PUSH(arena, patches, patch_about((low + high) / 2, size * HALO_WIDENING, HALO * sum[3]));
    }
}

static float overlap(const Patch *patch, Square square) {
    return maxf(minf(patch->high.x, square.corner.x + square.side) - maxf(patch->low.x, square.corner.x), 0) *
           maxf(minf(patch->high.y, square.corner.y + square.side) - maxf(patch->low.y, square.corner.y), 0);
}

// The square may meet the patches from `first` on. Those that it does are listed again after them, for its quadrants.
static Cell grow(Patches *patches, size_t first, Square square, bool are_learned, Arena *arena) {
    size_t end = patches->count;
    Cell cell = {0};
    bool splits = false;
    for (size_t i = first; i < end; i++) {
        Patch patch = patches->items[i];
        float area = overlap(&patch, square);
        if (area > 0) {
            ARRAY_PUSH(arena, patches, patch);
            cell.mass += area * patch.density;
            splits |= square.side > 0.6f * patch.side;
        }
    }
    cell.mass = are_learned ? sqrtf(cell.mass) * square.side : cell.mass;
    if (splits) {
        cell = (Cell){0, ARENA_ARRAY(arena, Cell, 4)};
        for (int i = 0; i < 4; i++) {
            cell.children[i] = grow(patches, end, quadrant(square, i), are_learned, arena);
            cell.mass += cell.children[i].mass;
        }
    }
    patches->count = end;
    return cell;
}

// Returns the sum of the roots' masses.
static double grow_all(GuideMarks marks, int chart_count, bool are_learned, Arena *arena, Cell *roots) {
    Marks *by_chart = ARENA_ARRAY(arena, Marks, chart_count);
    for (size_t i = 0; i < marks.count; i++) {
        by_chart[marks.items[i].chart].count++;
    }
    GuideMark *room = ARENA_ARRAY(arena, GuideMark, marks.count);
    for (int i = 0; i < chart_count; i++) {
        size_t count = by_chart[i].count;
        by_chart[i] = (Marks){room, 0};
        room += count;
    }
    for (size_t i = 0; i < marks.count; i++) {
        Marks *own = &by_chart[marks.items[i].chart];
        own->items[own->count++] = marks.items[i];
    }
    Patches patches = {0};
    double total = 0;
    for (int i = 0; i < chart_count; i++) {
        patches.count = 0;
        cluster(by_chart[i], are_learned, &patches, arena);
        roots[i] = grow(&patches, 0, WHOLE, are_learned, arena);
        total += roots[i].mass;
    }
    return total;
}

typedef struct Builder {
    ARRAY(int32_t) nodes;
    ARRAY(GuideLeaf) leaves;
    double total;
    double even; // the density of the photons that follow neither tree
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
        double fraction = blend.fractions[0] + blend.fractions[1] + builder->even * square.side * square.side;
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
    double integral = grow_all(learned, chart_count, true, scratch, roots[0]);
    double seeded = grow_all(seeds, chart_count, false, scratch, roots[1]);
    double of_learned = integral > 0 ? 1 - SEEDED - EVEN : 0;
    double of_seeds = seeded > 0 ? 1 - of_learned - EVEN : 0;
    Builder builder = {.even = (1 - of_learned - of_seeds) / (4.0 * chart_count), .arena = arena};
    for (int i = 0; i < chart_count; i++) {
        ARRAY_PUSH(arena, &builder.nodes, 0);
    }
    for (int i = 0; i < chart_count; i++) {
        builder.chart = i;
        Blend blend = {{&roots[0][i], &roots[1][i]},
                       {integral > 0 ? of_learned * roots[0][i].mass / integral : 0,
                        seeded > 0 ? of_seeds * roots[1][i].mass / seeded : 0}};
        flatten(&builder, (size_t)i, WHOLE, blend);
    }
    ARRAY_PUSH(arena, &builder.leaves, (GuideLeaf){.start = 1});
    arena_destroy(scratch);
    return (Guide){builder.nodes.items, builder.leaves.items, (int32_t)builder.nodes.count,
                   (int32_t)builder.leaves.count - 1, (float)(integral / (1 - SEEDED - EVEN))};
}
