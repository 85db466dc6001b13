// lights/tree_build.c: groups lights that are near each other and shine the same way.
#include "lights/tree.h"

enum { BIN_COUNT = 12, BALANCED_FROM_DEPTH = 24 };

typedef struct TreeBuilder {
    const LightBounds *all_bounds;
    uint32_t *slots;
    Arena *arena;
    ARRAY(TreeNode) nodes;
} TreeBuilder;

// A stretch of the list of lights' numbers.
typedef struct Group {
    uint32_t *lights;
    uint32_t count;
} Group;

typedef struct Summary {
    Bounds bounds;
    Vec3 axis_sum;
    float intensity;
    uint32_t count;
} Summary;

static Summary summary_join(Summary a, Summary b) {
    return (Summary){bounds_union(a.bounds, b.bounds), a.axis_sum + b.axis_sum, a.intensity + b.intensity,
                     a.count + b.count};
}

static Summary summary_of_glow(const LightBounds *light_bounds) {
    return (Summary){light_bounds->bounds, light_bounds->axis, light_bounds->intensity, 1};
}

static Summary summary_of_group(const TreeBuilder *builder, Group group) {
    Summary summary = {.bounds = bounds_empty()};
    for (uint32_t i = 0; i < group.count; i++) {
        summary = summary_join(summary, summary_of_glow(&builder->all_bounds[group.lights[i]]));
    }
    return summary;
}

// Grows with the error of treating the lights as one: their brightness, their size and their disagreement in direction.
static float summary_cost(Summary summary) {
    float disagreement = 1 - vec3_length(summary.axis_sum) / (float)summary.count;
    return summary.intensity * square(bounds_radius(summary.bounds)) * (1 + safe_sqrt(disagreement));
}

typedef struct Split {
    int axis, first_right; // bins from `first_right` on go to the second half
    float low, scale, cost;
} Split;

static int split_bin(const Split *split, const LightBounds *light_bounds) {
    return (int)clampf((bounds_center(light_bounds->bounds)[split->axis] - split->low) * split->scale, 0,
                       BIN_COUNT - 1);
}

static Split best_split_along(const TreeBuilder *builder, Group group, Bounds centers, int axis) {
    Split best = {.axis = axis, .low = centers.low[axis], .cost = INFINITY};
    best.scale = BIN_COUNT / (centers.high[axis] - centers.low[axis]);
    Summary bins[BIN_COUNT];
    for (int i = 0; i < BIN_COUNT; i++) {
        bins[i] = (Summary){.bounds = bounds_empty()};
    }
    for (uint32_t i = 0; i < group.count; i++) {
        const LightBounds *light_bounds = &builder->all_bounds[group.lights[i]];
        int bin = split_bin(&best, light_bounds);
        bins[bin] = summary_join(bins[bin], summary_of_glow(light_bounds));
    }
    Summary from[BIN_COUNT];
    from[BIN_COUNT - 1] = bins[BIN_COUNT - 1];
    for (int i = BIN_COUNT - 2; i > 0; i--) {
        from[i] = summary_join(bins[i], from[i + 1]);
    }
    Summary before = bins[0];
    for (int i = 1; i < BIN_COUNT; i++) {
        float cost = before.count > 0 && from[i].count > 0 ? summary_cost(before) + summary_cost(from[i]) : INFINITY;
        if (cost < best.cost) {
            best.cost = cost;
            best.first_right = i;
        }
        before = summary_join(before, bins[i]);
    }
    return best;
}

// Reorders a group of two or more, and returns the size of its first half.
static uint32_t divide(const TreeBuilder *builder, Group group, int depth) {
    Bounds centers = bounds_empty();
    for (uint32_t i = 0; i < group.count; i++) {
        centers = bounds_with(centers, bounds_center(builder->all_bounds[group.lights[i]].bounds));
    }
    Split best = {.cost = INFINITY};
    for (int axis = 0; axis < 3 && depth < BALANCED_FROM_DEPTH && group.count > 2; axis++) {
        Split split = best_split_along(builder, group, centers, axis);
        best = split.cost < best.cost ? split : best;
    }
    if (best.cost == INFINITY) {
        return group.count / 2;
    }
    uint32_t left = 0;
    for (uint32_t i = 0; i < group.count; i++) {
        uint32_t light = group.lights[i];
        if (split_bin(&best, &builder->all_bounds[light]) < best.first_right) {
            group.lights[i] = group.lights[left];
            group.lights[left++] = light;
        }
    }
    return left;
}

// Keeps dividing the costliest part. Returns the number of parts.
static int divide_among_lanes(const TreeBuilder *builder, Group whole, int depth, Group geometries[TREE_WIDTH]) {
    geometries[0] = whole;
    int count = 1;
    for (; count < TREE_WIDTH && (uint32_t)count < whole.count; count++) {
        Group *worst = NULL;
        float worst_cost = 0;
        for (Group *geometry = geometries; geometry < geometries + count; geometry++) {
            float cost = summary_cost(summary_of_group(builder, *geometry));
            bool is_worse = !worst || cost > worst_cost || (cost == worst_cost && geometry->count > worst->count);
            if (geometry->count > 1 && is_worse) {
                worst = geometry;
                worst_cost = cost;
            }
        }
        assert(worst);
        uint32_t left = divide(builder, *worst, depth);
        geometries[count] = (Group){worst->lights + left, worst->count - left};
        worst->count = left;
    }
    return count;
}

static void describe_directions(const TreeBuilder *builder, Group group, Summary summary, TreeNode *node, int lane) {
    Vec3 axis = vec3_normalize_or(summary.axis_sum, vec3(0, 0, 1));
    float widest_chord = 0;
    float cos_cutoff = 1;
    for (uint32_t i = 0; i < group.count; i++) {
        const LightBounds *light_bounds = &builder->all_bounds[group.lights[i]];
        widest_chord =
            maxf(widest_chord, vec3_is_zero(light_bounds->axis) ? 2 : vec3_length(light_bounds->axis - axis));
        cos_cutoff = minf(cos_cutoff, light_bounds->cos_cutoff);
    }
    Vec3 center = bounds_center(summary.bounds);
    float reach = -INFINITY;
    for (uint32_t i = 0; i < group.count; i++) {
        const LightBounds *light_bounds = &builder->all_bounds[group.lights[i]];
        Vec3 to_center = center - (light_bounds->is_flat ? light_bounds->anchor : bounds_center(light_bounds->bounds));
        float size = light_bounds->is_flat ? 0 : bounds_radius(light_bounds->bounds);
        reach =
            maxf(reach, vec3_dot(light_bounds->axis, to_center) + size + cos_cutoff * (vec3_length(to_center) + size));
    }
    float spread = 2 * asinf(minf(widest_chord / 2, 1));
    for (int i = 0; i < 3; i++) {
        node->axis[i][lane] = axis[i];
    }
    node->cos_spread[lane] = cosf(spread);
    node->sin_spread[lane] = maxf(sinf(spread), 0);
    node->cos_cutoff[lane] = cos_cutoff;
    node->reach[lane] = reach;
}

static void describe(const TreeBuilder *builder, Group group, TreeNode *node, int lane) {
    const float near_fraction = 0.5f; // of the squared radius: about the mean squared distance to lights all round
    Summary summary = summary_of_group(builder, group);
    Vec3 center = bounds_center(summary.bounds);
    for (int i = 0; i < 3; i++) {
        node->center[i][lane] = center[i];
        node->half[i][lane] = summary.bounds.high[i] - center[i];
    }
    float range = 0;
    float core2 = 0;
    for (uint32_t i = 0; i < group.count; i++) {
        const LightBounds *light_bounds = &builder->all_bounds[group.lights[i]];
        range = maxf(range, light_bounds->range + vec3_length(bounds_center(light_bounds->bounds) - center));
        core2 += square(light_bounds->core) * (light_bounds->intensity / summary.intensity);
    }
    node->near2[lane] = maxf(near_fraction * square(bounds_radius(summary.bounds)), 1e-24f);
    node->core2[lane] = core2;
    node->inverse_range2[lane] = 1 / square(range);
    node->intensity[lane] = summary.intensity;
    describe_directions(builder, group, summary, node, lane);
}

static int32_t build_node(TreeBuilder *builder, Group group, uint32_t parent_slot, int depth) {
    uint32_t number = (uint32_t)builder->nodes.count;
    TreeNode node = {.parent_slot = parent_slot, .near2 = vec3_splat(1)};
    ARRAY_PUSH(builder->arena, &builder->nodes, node);
    Group geometries[TREE_WIDTH];
    int count = divide_among_lanes(builder, group, depth, geometries);
    for (int lane = 0; lane < count; lane++) {
        uint32_t slot = number * TREE_WIDTH + (uint32_t)lane;
        describe(builder, geometries[lane], &node, lane);
        if (geometries[lane].count == 1) {
            builder->slots[geometries[lane].lights[0]] = slot;
            node.child[lane] = ~(int32_t)geometries[lane].lights[0];
        } else {
            node.child[lane] = build_node(builder, geometries[lane], slot, depth + 1);
        }
    }
    builder->nodes.items[number] = node;
    return (int32_t)number;
}

// The commonest lamp is a quadrilateral, whose two triangles light any shaded point about alike.
static bool is_one_panel(const LightBounds *a, const LightBounds *b) {
    const float slack = 1e-3f;
    float size = minf(bounds_radius(a->bounds), bounds_radius(b->bounds));
    return a->is_flat && b->is_flat && vec3_dot(a->axis, b->axis) > 1 - slack &&
           fabsf(vec3_dot(a->anchor - b->anchor, a->axis)) < slack * size &&
           vec3_length(bounds_center(a->bounds) - bounds_center(b->bounds)) < 0.5f * size;
}

LightTree tree_build(const LightBounds *all_bounds, uint32_t count, Arena *arena) {
    TreeBuilder builder = {.all_bounds = all_bounds, .slots = ARENA_ARRAY(arena, uint32_t, count), .arena = arena};
    Group all = {.lights = ARENA_ARRAY(arena, uint32_t, count)};
    for (uint32_t i = 0; i < count; i++) {
        builder.slots[i] = TREE_ABSENT;
        if (all_bounds[i].intensity > 0 && isfinite(all_bounds[i].intensity) &&
            isfinite(bounds_radius(all_bounds[i].bounds))) {
            all.lights[all.count++] = i;
        }
    }
    if (all.count > 0) {
        build_node(&builder, all, TREE_ABSENT, 0);
    }
    LightTree tree = {builder.nodes.items, builder.slots, all.count};
    if (all.count == 2 && is_one_panel(&all_bounds[all.lights[0]], &all_bounds[all.lights[1]])) {
        Vec4 intensity = tree.nodes[0].intensity;
        tree.first_probability = intensity[0] / (intensity[0] + intensity[1]);
    }
    return tree;
}
