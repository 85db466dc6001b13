// lights/tree.c: walks the light tree.
#include "lights/tree.h"

// A shaded point, spread over the lanes.
typedef struct Query {
    Vec4 position[3], normal[3], normal_size[3];
    Vec4 lift; // infinite if light counts from all sides
} Query;

static inline Query query_for(const SampleContext *context) {
    Query query = {.lift = vec3_splat(vec3_is_zero(context->normal) ? INFINITY : 0)};
    for (int i = 0; i < 3; i++) {
        query.position[i] = vec3_splat(context->position[i]);
        query.normal[i] = vec3_splat(context->normal[i]);
        query.normal_size[i] = vec3_abs(query.normal[i]);
    }
    return query;
}

static inline Vec4 dot_lanes(const Vec4 a[3], const Vec4 b[3]) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

// Estimates the irradiance from each child. It is 0 only where none of the child's light can arrive.
static ALWAYS_INLINE Vec4 weigh(const TreeNode *node, const Query *query) {
    Vec4 away[3] = {query->position[0] - node->center[0], query->position[1] - node->center[1],
                    query->position[2] - node->center[2]};
    Vec4 distance2 = dot_lanes(away, away) + 1e-24f;
    Vec4 distance = vec3_sqrt(distance2);

    // The shaded point's greatest height above any light's horizon, and the box's above the shaded point's.
    Vec4 along = dot_lanes(away, node->axis);
    Vec4 across = vec3_sqrt(vec3_max(distance2 - along * along, vec3_splat(0)));
    Int4 within_spread = along >= node->cos_spread * distance;
    Vec4 ahead =
        node->reach + vec3_select(within_spread, distance, along * node->cos_spread + across * node->sin_spread);
    Vec4 above = dot_lanes(node->half, query->normal_size) - dot_lanes(away, query->normal) + query->lift;

    Vec4 of_range2 = distance2 * node->inverse_range2;
    Vec4 fade = 1 - of_range2 * of_range2;
    Vec4 spread = vec3_max(distance2, node->near2) + node->core2;
    Vec4 cosines = vec3_min(ahead, distance) * vec3_min(above, distance) / distance2;
    Int4 reaches = (ahead > node->cos_cutoff * distance) & (above > 0) & (fade > 0);
    return vec3_select(reaches, node->intensity * fade * cosines / spread, vec3_splat(0));
}

static inline Vec4 running_sums(Vec4 weights) {
    const Vec4 zero = vec3_splat(0);
    Vec4 pairs = weights + __builtin_shufflevector(weights, zero, 4, 0, 4, 2);
    return pairs + __builtin_shufflevector(pairs, zero, 4, 4, 1, 1);
}

float tree_sample(const LightTree *tree, const SampleContext *context, float u, uint32_t *light) {
    if (tree->first_probability > 0) {
        int lane = u >= tree->first_probability;
        *light = (uint32_t)~tree->nodes[0].child[lane];
        return fabsf((float)lane - tree->first_probability);
    }
    int32_t next = tree->count == 1 ? tree->nodes[0].child[0] : 0;
    Query query = query_for(context);
    float probability = 1;
    while (next >= 0) {
        const TreeNode *node = &tree->nodes[next];
        Vec4 weights = weigh(node, &query);
        Vec4 sums = running_sums(weights);
        float wanted = u * sums[3];
        int beyond = mask_bits(sums > wanted);
        if (beyond == 0) {
            return 0;
        }
        int lane = __builtin_ctz((unsigned)beyond);
        float weight = weights[lane];
        u = clampf((wanted - sums[lane] + weight) / weight, 0, ONE_BELOW);
        probability *= weight / sums[3];
        next = node->child[lane];
    }
    *light = (uint32_t)~next;
    return probability;
}

float tree_probability(const LightTree *tree, const SampleContext *context, uint32_t light) {
    uint32_t slot = tree->slots[light];
    if (slot == TREE_ABSENT || tree->count == 1) {
        return slot == TREE_ABSENT ? 0 : 1;
    }
    if (tree->first_probability > 0) {
        return fabsf((float)slot - tree->first_probability);
    }
    Query query = query_for(context);
    float probability = 1;
    while (slot != TREE_ABSENT) {
        const TreeNode *node = &tree->nodes[slot / TREE_WIDTH];
        Vec4 weights = weigh(node, &query);
        float weight = weights[slot % TREE_WIDTH];
        if (!(weight > 0)) {
            return 0;
        }
        probability *= weight / running_sums(weights)[3];
        slot = node->parent_slot;
    }
    return probability;
}
