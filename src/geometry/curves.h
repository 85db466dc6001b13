// geometry/curves.h: cubic Bézier curves that have a width, and face every ray as flat ribbons.
#pragma once

#include "math/transform.h"

// Every array lies in an arena.
typedef struct Curves {
    uint32_t point_count, span_count;
    Vec4 *points;     // a control point, and half the width there
    uint32_t *starts; // each span's first point, of four in a row
    Vec2 *ranges;     // each span's part of its whole curve's u
    int steps;        // straight pieces to a span
    bool is_round;    // its normals turn across it as a cylinder's do
} Curves;

// Joins many curves into one geometry. `curves` stays where it is, but its arrays move.
typedef struct GrowingCurves {
    Curves *curves;
    size_t point_capacity, span_capacity;
} GrowingCurves;

// With a copy of `first`.
GrowingCurves growing_curves_start(const Curves *first, Arena *arena);

// Copies `more` in. False, changing nothing, if it is of another kind, or `growing` is zeroed or full.
MUST_USE bool growing_curves_append(GrowingCurves *growing, const Curves *more, Arena *arena);

// Widths go by the mean scale.
void curves_transform(Curves *curves, const Transform *transform);

Bounds curves_bounds(const Curves *curves);
