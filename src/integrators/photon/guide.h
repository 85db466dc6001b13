// integrators/photon/guide.h: how many photons start from each part of each light's chart: a quadtree for each.
// Once built, safe from any thread.
#pragma once

#include "base/arena.h"
#include "math/float3.h"

// A point of a chart that stands for a square of at least this `side` about it.
typedef struct GuideMark {
    Vec2 point;
    float weight, side;
    int32_t chart;
} GuideMark;

typedef ARRAY(GuideMark) GuideMarks;

typedef struct GuideLeaf {
    Vec2 corner;
    float side;
    int32_t chart;
    double start;  // the fraction of all photons that come before it
    float density; // the fraction that it gets, over its area
} GuideLeaf;

typedef struct Guide {
    const int32_t *nodes;    // the first of four children, or the complement of a leaf. The charts' roots come first
    const GuideLeaf *leaves; // chart by chart, along the Z curve; then one more, which starts at 1
    int32_t node_count, leaf_count;
    float integral; // see below
} Guide;

// A mark of `learned` is a sample of the integral of g^2 over its chart, where g is the density that photons should
// have; the guide's `integral` is that of g. The marks of `seeds` are where photons may be of use, and get a
// fraction of them, or all if nothing is learned.
Guide guide_create(int chart_count, GuideMarks learned, GuideMarks seeds, Arena *arena);

typedef struct GuideSample {
    Int chart;
    Float2 point;
    Float density;
} GuideSample;

// Photons `number` of `count`. Together they form a Fibonacci lattice in each leaf, which the uniform `shift` moves.
GuideSample guide_sample(const Guide *guide, Int number, int count, Vec2 shift) PER_WIDTH(guide_sample);

// Every lane is a point within a chart.
Float guide_density(const Guide *guide, Int chart, Float2 point) PER_WIDTH(guide_density);
