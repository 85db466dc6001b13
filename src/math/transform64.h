// math/transform64.h: affine transforms in double precision, for composing what a scene file says before rounding it.
#pragma once

#include "math/transform.h"

typedef struct Point64 {
    double at[3];
} Point64;

// The images of the three axes, and then of the origin.
typedef struct Transform64 {
    Point64 columns[4];
} Transform64;

Point64 point64_from(Vec3 point);
Transform64 transform64_from(Transform transform);

// Rounds it, for a space whose origin lies at `origin`.
Transform transform64_about(const Transform64 *transform, Vec3 origin);

// These are as their namesakes in math/transform.h.
Transform64 transform64_translate(Point64 offset);
Transform64 transform64_rotate(double angle_degrees, Point64 axis);
MUST_USE bool transform64_look_at(Point64 eye, Point64 target, Point64 up, Transform64 *camera_to_world);
Transform64 transform64_compose(const Transform64 *second, const Transform64 *first);
bool transform64_invert(const Transform64 *transform, Transform64 *inverse);
Point64 transform64_point(const Transform64 *transform, Point64 point);
