// npr/strokes/fit.h: fits cubic Bezier curves to a line of points.
#pragma once

#include "base/arena.h"
#include "math/vec.h"

// Three points for each curve: its two handles and its end. It starts where the last one ended.
typedef ARRAY(Vec3) Curves;

// Adds curves from the first of at least two points to the last, which pass within `tolerance` of them all.
void curves_fit(Curves *curves, const Vec3 *points, size_t count, float tolerance, Arena *arena);
