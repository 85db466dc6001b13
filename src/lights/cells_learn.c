// Divides surveyed points into cells, and finds by shadow rays which lights reach each; see cells.h.
// A point more or less changes only its own cell, so that a path that rounding tips does not redraw the whole picture.
#include "lights/light_set.h"
#include "math/random.h"

#include <stdlib.h>

enum { CELL_POINTS = 24, DEEPEST = 48, TREE_TRIALS = 64, LIGHT_TRIALS = 12 };

// So many trials that get through are added to the real ones. A light may yet reach a corner that none came from.
static const float BENEFIT_OF_DOUBT = 1;

typedef struct Points {
    LitPoint *items;
    size_t count;
    uint32_t seed; // from the way down to them
} Points;

typedef struct Learner {
    const LightSet *lights;
    VisibilityTest test;
    const void *scene;
    ARRAY(CellSplit) splits;
    ARRAY(Points) groups; // of each cell
    LitPoint *spare;      // room for all points
    Arena *arena;
} Learner;

static float coordinate(const LitPoint *point, int axis) {
    return axis < 3 ? point->position[axis] : point->normal[axis - 3];
}

// Near the mean, on a grid that is fixed to the scene's bounds. Points lie on both sides of it.
static float steady_edge(Points points, int axis, Bounds scene) {
    const double phase = 0.47; // off the middle and the sides, where walls stand
    bool is_fixed = axis < 3 && bounds_radius(scene) > 0 && bounds_radius(scene) < INFINITY;
    double origin = is_fixed ? bounds_center(scene)[axis] : 0, unit = is_fixed ? bounds_radius(scene) : 1;
    double mean = 0, deviation = 0;
    for (size_t i = 0; i < points.count; i++) {
        mean += coordinate(&points.items[i], axis) / (double)points.count;
    }
    for (size_t i = 0; i < points.count; i++) {
        deviation += fabs(coordinate(&points.items[i], axis) - mean) / (double)points.count;
    }
    double step = unit * exp2(floor(log2(deviation / 2 / unit)));
    return (float)(step > 0 ? origin + (floor((mean - origin) / step) + phase) * step : mean);
}

// Normals at right angles count as half the longest side apart.
static CellSplit choose_split(Points points, Bounds scene) {
    Bounds positions = bounds_empty(), normals = bounds_empty();
    for (const LitPoint *point = points.items; point < points.items + points.count; point++) {
        positions = bounds_with(positions, point->position);
        normals = bounds_with(normals, point->normal);
    }
    Vec3 extents[2] = {positions.high - positions.low};
    extents[1] = (normals.high - normals.low) * (0.7f * vec3_largest(extents[0]));
    CellSplit split = {0};
    for (int axis = 1; axis < CELL_AXES; axis++) {
        split.axis = extents[axis / 3][axis % 3] > extents[split.axis / 3][split.axis % 3] ? axis : split.axis;
    }
    split.edge = steady_edge(points, split.axis, scene);
    return split;
}

static void divide(Learner *learner, size_t node, Points points, int depth) {
    CellSplit split = points.count > CELL_POINTS && depth < DEEPEST
                          ? choose_split(points, learner->lights->aggregate.bounds)
                          : (CellSplit){-INFINITY};
    size_t front = 0, back = 0;
    for (const LitPoint *point = points.items; point < points.items + points.count; point++) {
        *(coordinate(point, split.axis) < split.edge ? &points.items[front++] : &learner->spare[back++]) = *point;
    }
    memcpy(points.items + front, learner->spare, back * sizeof *points.items);
    if (front == 0 || front == points.count) {
        learner->splits.items[node].children = ~(int32_t)learner->groups.count;
        ARRAY_PUSH(learner->arena, &learner->groups, points);
        return;
    }
    split.children = (int32_t)learner->splits.count;
    learner->splits.items[node] = split;
    ARRAY_PUSH(learner->arena, &learner->splits, (CellSplit){0});
    ARRAY_PUSH(learner->arena, &learner->splits, (CellSplit){0});
    divide(learner, (size_t)split.children, (Points){points.items, front, hash_pair(points.seed, 1)}, depth + 1);
    divide(learner, (size_t)split.children + 1, (Points){points.items + front, back, hash_pair(points.seed, 2)},
           depth + 1);
}

// Sums of irradiance, as the weights estimate it.
typedef struct Tally {
    int32_t light;
    float tried, arrived;
    int trials;
} Tally;

typedef struct Trial {
    const Learner *learner;
    Points points;
    Rng rng;
    const LitPoint *point;
    SampleContext context;
} Trial;

static void go_to_point(Trial *trial, int index, int count) {
    trial->point =
        &trial->points.items[(size_t)((index + (double)rng_float(&trial->rng)) / count * (double)trial->points.count)];
    trial->context =
        (SampleContext){trial->point->position, trial->point->normal, trial->learner->lights->aggregate.shutter_open,
                        .is_sheltered = trial->point->is_sheltered};
}

// `tally->light` is in the tree, or the complement of an infinite light.
static void try_light(Trial *trial, float irradiance, Tally *tally) {
    const LightSet *lights = trial->learner->lights;
    if (!(irradiance > 0 && irradiance < INFINITY)) {
        return;
    }
    Vec4 u = rng_vec4(&trial->rng);
    const Light *infinite = tally->light < 0 ? lights->infinite[~tally->light].light : NULL;
    LightSample sample = infinite
                             ? infinite->type->sample(infinite, &trial->context, (Vec2){u[0], u[1]}, true)
                             : lights_sample_placed(lights, tally->light, &trial->context, (Vec2){u[0], u[1]}, true);
    tally->tried += irradiance;
    tally->trials++;
    if (sample.pdf > 0 && is_lit3(sample.radiance) && vec3_dot(sample.direction, trial->context.normal) >= 0) {
        tally->arrived += irradiance * trial->learner->test(trial->learner->scene, trial->point, sample.direction,
                                                            sample.distance, rng_bits(&trial->rng));
    }
}

static float clearness_of(const Tally *tally) {
    float fraction = tally->tried > 0 ? saturate(tally->arrived / tally->tried) : 1;
    return sqrtf((fraction * (float)tally->trials + BENEFIT_OF_DOUBT) / ((float)tally->trials + BENEFIT_OF_DOUBT));
}

static int by_light_arrived(const void *a, const void *b) {
    const Tally *first = a, *second = b;
    float difference =
        second->arrived != first->arrived ? second->arrived - first->arrived : second->tried - first->tried;
    return difference != 0 ? (difference > 0 ? 1 : -1) : first->light - second->light;
}

// Lists the lights that the tree gives, best first, and returns their number. A small tree gives all.
static int try_tree(Trial *trial, Tally tallies[TREE_TRIALS]) {
    const LightSet *lights = trial->learner->lights;
    int count = 0;
    if (lights->tree.count <= CELL_LIGHTS) {
        for (uint32_t i = 0; count < (int)lights->tree.count; i++) {
            tallies[count] = (Tally){(int32_t)i};
            count += lights->tree.slots[i] != TREE_ABSENT;
        }
        return count;
    }
    for (int i = 0; i < TREE_TRIALS; i++) {
        go_to_point(trial, i * 37 % TREE_TRIALS, TREE_TRIALS);
        TreeSample drawn = tree_sample(&lights->tree, &trial->context,
                                       ((float)i + 0.999f * rng_float(&trial->rng)) / TREE_TRIALS, true);
        int place = 0;
        while (place < count && tallies[place].light != drawn.light) {
            place++;
        }
        if (drawn.probability > 0) {
            tallies[place] = place < count ? tallies[place] : (Tally){drawn.light};
            count += place == count;
            try_light(trial, drawn.irradiance / (drawn.probability * TREE_TRIALS), &tallies[place]);
        }
    }
    qsort(tallies, (size_t)count, sizeof *tallies, by_light_arrived);
    return count;
}

// Tries one light from all over the cell, and adds it to the cell's sums.
static float learn_light(Trial *trial, int32_t light, Cell *cell, Tally *all) {
    const LightSet *lights = trial->learner->lights;
    Tally tally = {light};
    for (int i = 0; i < LIGHT_TRIALS; i++) {
        go_to_point(trial, i, LIGHT_TRIALS);
        float irradiance = light < 0 ? infinite_irradiance(&lights->infinite[~light], &trial->context)
                                     : tree_irradiance(&lights->tree, &trial->context, light, true);
        try_light(trial, irradiance / LIGHT_TRIALS, &tally);
    }
    cell->total += tally.tried * clearness_of(&tally);
    *all = (Tally){0, all->tried + tally.tried, all->arrived + tally.arrived, all->trials + tally.trials};
    return clearness_of(&tally);
}

static void copy_child(const LightTree *tree, int32_t light, TreeNode *to, int child) {
    const Vec4 *numbers = tree->nodes[tree->slots[light] / TREE_WIDTH].center;
    for (size_t i = 0; i < offsetof(TreeNode, child) / sizeof(Vec4); i++) {
        ((Vec4 *)to)[i][child] = numbers[i][tree->slots[light] % TREE_WIDTH];
    }
}

static void learn_cell(const Learner *learner, size_t index, Cell *cell, TreeNode *nodes) {
    const LightSet *lights = learner->lights;
    Trial trial = {learner, learner->groups.items[index], rng_seeded(learner->groups.items[index].seed, 0)};
    Tally tallies[TREE_TRIALS], rest = {0}, all = {0};
    int count = try_tree(&trial, tallies);
    for (int i = 0; i < CELL_LIGHTS; i++) {
        cell->lights[i] = i < count ? tallies[i].light : -1;
        if (i < count) {
            cell->clearness[i] = learn_light(&trial, tallies[i].light, cell, &all);
            copy_child(&lights->tree, tallies[i].light, &nodes[i / TREE_WIDTH], i % TREE_WIDTH);
        }
    }
    for (int i = 0; i < lights->infinite_count; i++) {
        float *clearness = &cell->of_infinite[MIN(i, CELL_INFINITE - 1)];
        *clearness = maxf(*clearness, learn_light(&trial, ~i, cell, &all));
    }
    for (int i = CELL_LIGHTS; i < count; i++) {
        rest = (Tally){0, rest.tried + tallies[i].tried, rest.arrived + tallies[i].arrived,
                       rest.trials + tallies[i].trials};
    }
    cell->of_rest = clearness_of(&rest);
    cell->total = maxf(cell->total + rest.tried * cell->of_rest, 1e-30f);
    cell->of_all = all.arrived + rest.arrived > 0 ? 1 : clearness_of(&all);
}

bool lights_are_several(const LightSet *lights) {
    return (lights->tree.first_probability > 0 ? 1 : (int64_t)lights->tree.count) + lights->infinite_count > 1;
}

const LightSet *lights_learn_visibility(const LightSet *lights, LitPoint *points, size_t count, VisibilityTest test,
                                        const void *scene, Arena *arena) {
    if (count == 0) {
        return lights;
    }
    Learner learner = {lights, test, scene, .arena = arena};
    Arena *scratch = arena_create(arena);
    learner.spare = ARENA_ARRAY(scratch, LitPoint, count);
    ARRAY_PUSH(arena, &learner.splits, (CellSplit){0});
    divide(&learner, 0, (Points){points, count}, 0);
    arena_destroy(scratch);
    Cell *cells = ARENA_ARRAY(arena, Cell, learner.groups.count);
    TreeNode *nodes = ARENA_ARRAY(arena, TreeNode, learner.groups.count * CELL_NODES);
#pragma omp parallel for schedule(dynamic, 4)
    for (size_t i = 0; i < learner.groups.count; i++) {
        geometry_prepare_thread();
        learn_cell(&learner, i, &cells[i], nodes + i * CELL_NODES);
    }
    LightSet *learned = arena_copy(arena, lights, sizeof *lights);
    learned->cells = arena_copy(arena, &(Cells){learner.splits.items, cells, nodes}, sizeof(Cells));
    return learned;
}
