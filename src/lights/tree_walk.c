// Walks the light tree. Each lane may be at another node.
#include "lights/tree.h"

typedef Float Four[TREE_WIDTH];

typedef struct STORED_IN_ROWS Children {
    TREE_CHILDREN(Four)
} Children;

// Estimates the irradiance from a child. It is 0 only where none of the child's light can arrive. The lanes' nodes are
// `gathered`, unless that is NULL and they are all `shared`.
static ALWAYS_INLINE Float weigh(const TreeNode *shared, const Children *gathered, int child,
                                 const SampleContext *context, Float lift) {
#define ITS(member) (gathered ? gathered->member[child] : splat(shared->member[child]))
    Float x = vx(context->position) - ITS(center[0]);
    Float y = vy(context->position) - ITS(center[1]);
    Float z = vz(context->position) - ITS(center[2]);
    Float distance2 = x * x + y * y + z * z + 1e-24f;
    Float distance = vsqrt(distance2);

    // The shaded point's greatest height above any light's horizon, and the box's above the shaded point's.
    Float along = x * ITS(axis[0]) + y * ITS(axis[1]) + z * ITS(axis[2]);
    Float across = vsafe_sqrt(distance2 - along * along);
    Float turned = along * ITS(cos_spread) + across * ITS(sin_spread);
    Float ahead = ITS(reach) + vselect(along >= ITS(cos_spread) * distance, distance, turned);
    Float nx = vx(context->normal), ny = vy(context->normal), nz = vz(context->normal);
    Float above =
        ITS(half[0]) * vabs(nx) + ITS(half[1]) * vabs(ny) + ITS(half[2]) * vabs(nz) - (x * nx + y * ny + z * nz) + lift;

    Float fade = 1 - vsquare(distance2 * ITS(inverse_range2));
    Float spread = vmax(distance2, ITS(near2)) + ITS(core2);
    Float cosines = vmin(ahead, distance) * vmin(above, distance) / distance2;
    Mask reaches = (ahead > ITS(cos_cutoff) * distance) & (above > 0) & (fade > 0);
    return vselect(reaches, ITS(intensity) * fade * cosines / spread, 0);
#undef ITS
}

Float tree_weigh_children(const TreeNode *nodes, Int node, const SampleContext *context, Float weights[TREE_WIDTH]) {
    Float lift = vselect(is_zero3(context->normal), INFINITY, 0); // light then counts from all sides
    int32_t first = LANE(node, 0);
    if (vall(node == first)) {
        const TreeNode *shared = &nodes[first];
        for (int child = 0; child < TREE_WIDTH; child++) {
            bool is_empty = LANES > 1 && shared->intensity[child] == 0;
            weights[child] = is_empty ? splat(0) : weigh(shared, NULL, child, context, lift);
        }
    } else {
        Children gathered;
        rows_load(&gathered, sizeof gathered, (const void *const[LANES]){LANE_LIST(i, &nodes[LANE(node, i)])});
        for (int child = 0; child < TREE_WIDTH; child++) {
            weights[child] = weigh(NULL, &gathered, child, context, lift);
        }
    }
    return weights[0] + weights[1] + weights[2] + weights[3];
}

static ALWAYS_INLINE Float weight_of(const Four weights, Int child) {
    Mask is_odd = has_flag(child, 1);
    return vselect(child > 1, vselect(is_odd, weights[3], weights[2]), vselect(is_odd, weights[1], weights[0]));
}

TreeSample tree_sample(const LightTree *tree, const SampleContext *context, Float u, Mask active) {
    const int32_t *top = tree->nodes[0].child;
    if (tree->count == 1 || tree->first_probability > 0) {
        float first = tree->count == 1 ? 1 : tree->first_probability;
        return (TreeSample){iselect(u >= first, ~top[tree->count - 1], ~top[0]), vselect(u >= first, 1 - first, first)};
    }
    Int next = isplat(0);
    Float probability = vselect(active, 1, 0), irradiance = splat(0);
    while (vany(active)) {
        Int node = (Int)filled((Bits)next, active);
        Four weights;
        Float total = tree_weigh_children(tree->nodes, node, context, weights);
        Float wanted = u * total;
        Int child = isplat(0);
        Float sum = splat(0), before = splat(0);
        for (int i = 0; i < TREE_WIDTH - 1; i++) {
            sum += weights[i];
            child += one_where(sum <= wanted);
            before = vselect(sum <= wanted, sum, before);
        }
        Float weight = weight_of(weights, child);
        u = vclamp((wanted - before) / weight, 0, ONE_BELOW);
        probability = vselect(active, vselect(weight > 0, probability * weight / total, 0), probability);
        irradiance = vselect(active, weight, irradiance);
        next = iselect(active, GATHER(Int, i, tree->nodes[LANE(node, i)].child[LANE(child, i)]), next);
        active &= (weight > 0) & (next >= 0);
    }
    return (TreeSample){iselect(probability > 0, ~next, 0), probability, irradiance};
}

Float tree_irradiance(const LightTree *tree, const SampleContext *context, Int light, Mask active) {
    Int slot = GATHER(Int, i, (int32_t)tree->slots[LANE(light, i)]); // negative if it is absent
    active &= slot >= 0;
    slot = iselect(active, slot, 0);
    Four weights;
    tree_weigh_children(tree->nodes, slot / (int)TREE_WIDTH, context, weights);
    return vselect(active, weight_of(weights, slot & (TREE_WIDTH - 1)), 0);
}

Float tree_probability(const LightTree *tree, const SampleContext *context, Int light, Mask active) {
    Int slot = GATHER(Int, i, (int32_t)tree->slots[LANE(light, i)]); // negative if it is absent
    active &= slot >= 0;
    Float probability = vselect(active, 1, 0);
    if (tree->count == 1 || tree->first_probability > 0) {
        return tree->count == 1 ? probability : probability * vabs(to_float(slot) - tree->first_probability);
    }
    while (vany(active)) {
        slot = (Int)filled((Bits)slot, active);
        Int node = slot / (int)TREE_WIDTH;
        Four weights;
        Float total = tree_weigh_children(tree->nodes, node, context, weights);
        Float weight = weight_of(weights, slot & (TREE_WIDTH - 1));
        probability = vselect(active, vselect(weight > 0, probability * weight / total, 0), probability);
        slot = GATHER(Int, i, (int32_t)tree->nodes[LANE(node, i)].parent_slot);
        active &= (weight > 0) & (slot >= 0);
    }
    return probability;
}
