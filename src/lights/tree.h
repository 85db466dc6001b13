// lights/tree.h: chooses among any number of lights by what each is likely to give to one shaded point.
//
// After Conty Estevez and Kulla 2018, "Importance sampling of many lights with adaptive tree splitting", with four
// children to a node. Once built, safe from any thread.
#pragma once

#include "lights/light.h"

// All that the tree knows of one light.
typedef struct LightBounds {
    Bounds bounds;
    Vec3 axis;        // unit, the middle of the directions in which it shines; zero if it shines in all
    float cos_cutoff; // of the widest angle from the axis; not negative
    bool is_flat;     // it lies in the plane through `anchor` at right angles to the axis
    Vec3 anchor;
    float intensity; // luminous, along the axis. A light with none is never chosen
    float core;      // within this distance it gets no brighter
    float range;     // beyond this it gives nothing; may be INFINITY
} LightBounds;

static inline LightBounds glow_at(Vec3 position, float intensity) {
    return (LightBounds){.bounds = {position, position}, .intensity = intensity, .range = INFINITY};
}

enum { TREE_WIDTH = 4 };

// What is known of each child. `Four` has a number for each of them.
#define TREE_CHILDREN(Four)                                                                                            \
    Four center[3], half[3]; /* of the box */                                                                          \
    Four axis[3];                                                                                                      \
    Four cos_spread, sin_spread; /* of the angle from `axis` that holds all the lights' axes */                        \
    Four cos_cutoff;                                                                                                   \
    Four reach; /* the most that a light's distance from the centre can add to the height above its horizon */         \
    Four near2; /* squared distances are taken as at least this */                                                     \
    Four core2; /* and then have this added */                                                                         \
    Four inverse_range2;                                                                                               \
    Four intensity;

typedef struct TreeNode {
    TREE_CHILDREN(Vec4)
    int32_t child[TREE_WIDTH]; // a node's number, or the complement of a light's
    uint32_t parent_slot;      // the parent's number x TREE_WIDTH + the child's
} TreeNode;

typedef struct LightTree {
    const TreeNode *nodes;
    const uint32_t *slots;   // of each light, as `parent_slot`; TREE_ABSENT if it is never chosen
    uint32_t count;          // of the lights that may be chosen
    float first_probability; // if they are the two halves of one panel, which need no weighing; else 0
} LightTree;

#define TREE_ABSENT UINT32_MAX

LightTree tree_build(const LightBounds *all_bounds, uint32_t count, Arena *arena);

typedef struct TreeSample {
    Int light;
    Float probability; // 0 if the search found no light that can reach
    Float irradiance;  // as `tree_irradiance`; but not set if the tree has one light, or one panel
} TreeSample;

// For a tree with lights.
TreeSample tree_sample(const LightTree *tree, const SampleContext *context, Float u, Mask active)
    PER_WIDTH(tree_sample);

// Estimates what a light gives to the points. It is 0 only where none of it can arrive.
Float tree_irradiance(const LightTree *tree, const SampleContext *context, Int light, Mask active)
    PER_WIDTH(tree_irradiance);

// The same for the children of some nodes, and returns the sum. Every lane of `node` is one.
Float tree_weigh_children(const TreeNode *nodes, Int node, const SampleContext *context, Float weights[TREE_WIDTH])
    PER_WIDTH(tree_weigh_children);

Float tree_probability(const LightTree *tree, const SampleContext *context, Int light, Mask active)
    PER_WIDTH(tree_probability);
