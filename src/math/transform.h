// math/transform.h: affine transforms, and transforms that change with time.
#pragma once

#include "math/bounds.h"

// The images of the three axes and of the origin.
typedef struct Transform {
    Vec3 x, y, z, origin;
} Transform;

Transform transform_identity(void);
Transform transform_translate(Vec3 offset);
Transform transform_scale(Vec3 factors);
Transform transform_rotate(float angle_degrees, Vec3 axis);

// Camera to world, in pbrt's left-handed convention. False if the view has no direction or lies along `up`.
MUST_USE bool transform_look_at(Vec3 eye, Vec3 target, Vec3 up, Transform *camera_to_world);

// Applies `second` after `first`: the matrix product second x first.
Transform transform_compose(const Transform *second, const Transform *first);

// False, leaving the identity, if the transform is singular or not finite.
bool transform_invert(const Transform *transform, Transform *inverse);

// Entry by entry, which suits only transforms that differ little.
Transform transform_blend(const Transform *a, const Transform *b, float t);

// The most that the inverse of any blend of the two can lengthen a vector's components. Infinite if a blend may be
// singular.
float transform_blend_inverse_gain(const Transform *a, const Transform *b);

float transform_determinant(const Transform *transform);
bool transform_equal(const Transform *a, const Transform *b);
Bounds transform_bounds(const Transform *transform, Bounds bounds);

static inline Vec3 transform_vector(const Transform *t, Vec3 v) {
    return t->x * v[0] + t->y * v[1] + t->z * v[2];
}
static inline Vec3 transform_point(const Transform *t, Vec3 p) {
    return transform_vector(t, p) + t->origin;
}

// Takes the inverse of the transform that moves the surface. The result is not of unit length.
static inline Vec3 transform_normal(const Transform *inverse, Vec3 n) {
    return vec3(vec3_dot(inverse->x, n), vec3_dot(inverse->y, n), vec3_dot(inverse->z, n));
}

typedef struct MotionKey {
    Transform transform;
    float time;
} MotionKey;

// Keys in order of time. Between two, position and scale change linearly and rotation takes the shorter way at a
// steady rate; outside them the nearest key holds.
typedef struct Motion {
    Transform still;       // used if there are no keys
    const MotionKey *keys; // must outlive the motion
    int key_count;
} Motion;

static inline Motion motion_still(Transform transform) {
    return (Motion){.still = transform};
}
Transform motion_at(const Motion *motion, float time);
