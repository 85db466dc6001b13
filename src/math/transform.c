#include "math/transform.h"

#include "math/transform64.h"

Transform transform_identity(void) {
    return transform_scale(vec3_splat(1));
}

Transform transform_translate(Vec3 offset) {
    Transform result = transform_identity();
    result.origin = offset;
    return result;
}

Transform transform_scale(Vec3 factors) {
    return (Transform){vec3(factors[0], 0, 0), vec3(0, factors[1], 0), vec3(0, 0, factors[2]), vec3_splat(0)};
}

Transform transform_rotate(float angle_degrees, Vec3 axis) {
    Transform64 turn = transform64_rotate(angle_degrees, point64_from(axis));
    return transform64_about(&turn, vec3_splat(0));
}

bool transform_look_at(Vec3 eye, Vec3 target, Vec3 up, Transform *camera_to_world) {
    Transform64 precise;
    bool is_sound = transform64_look_at(point64_from(eye), point64_from(target), point64_from(up), &precise);
    *camera_to_world = transform64_about(&precise, vec3_splat(0));
    return is_sound;
}

Transform transform_compose(const Transform *second, const Transform *first) {
    return (Transform){transform_vector(second, first->x), transform_vector(second, first->y),
                       transform_vector(second, first->z), transform_point(second, first->origin)};
}

static float volume(Vec3 x, Vec3 y, Vec3 z) {
    return vec3_dot(x, vec3_cross(y, z));
}

float transform_determinant(const Transform *transform) {
    return volume(transform->x, transform->y, transform->z);
}

static Transform transposed(Vec3 a, Vec3 b, Vec3 c) {
    return (Transform){vec3(a[0], b[0], c[0]), vec3(a[1], b[1], c[1]), vec3(a[2], b[2], c[2]), vec3_splat(0)};
}

bool transform_invert(const Transform *transform, Transform *inverse) {
    float scale = 1 / transform_determinant(transform);
    Transform result =
        transposed(vec3_cross(transform->y, transform->z) * scale, vec3_cross(transform->z, transform->x) * scale,
                   vec3_cross(transform->x, transform->y) * scale);
    result.origin = -transform_vector(&result, transform->origin);
    bool sound = scale != 0 && vec3_is_finite(result.x + result.y + result.z + result.origin);
    *inverse = sound ? result : transform_identity();
    return sound;
}

static float longer(Vec3 a, Vec3 b) {
    return maxf(vec3_length(a), vec3_length(b));
}

// A row of the inverse is the cross product of two axes, over the determinant. The determinant is a cubic in the
// blend's weight, and so lies among its four Bernstein coefficients.
float transform_blend_inverse_gain(const Transform *a, const Transform *b) {
    const float coefficients[] = {
        volume(a->x, a->y, a->z),
        (volume(b->x, a->y, a->z) + volume(a->x, b->y, a->z) + volume(a->x, a->y, b->z)) / 3,
        (volume(a->x, b->y, b->z) + volume(b->x, a->y, b->z) + volume(b->x, b->y, a->z)) / 3,
        volume(b->x, b->y, b->z),
    };
    float least = INFINITY;
    for (size_t i = 0; i < COUNT_OF(coefficients); i++) {
        float size = coefficients[0] < 0 ? -coefficients[i] : coefficients[i];
        if (!isfinite(size) || size <= 0) {
            return INFINITY;
        }
        least = minf(least, size);
    }
    float x = longer(a->x, b->x), y = longer(a->y, b->y), z = longer(a->z, b->z);
    return maxf(x * y, maxf(y * z, z * x)) / least;
}

bool transform_equal(const Transform *a, const Transform *b) {
    return mask_all((a->x == b->x) & (a->y == b->y) & (a->z == b->z) & (a->origin == b->origin));
}

Bounds transform_bounds(const Transform *transform, Bounds bounds) {
    if (bounds_is_empty(bounds)) {
        return bounds;
    }
    Vec3 center = transform_point(transform, bounds_center(bounds));
    Vec3 half = 0.5f * (bounds.high - bounds.low);
    Vec3 reach = vec3_abs(transform->x) * half[0] + vec3_abs(transform->y) * half[1] + vec3_abs(transform->z) * half[2];
    return (Bounds){center - reach, center + reach};
}

Transform transform_blend(const Transform *a, const Transform *b, float t) {
    return (Transform){vec3_lerp(a->x, b->x, t), vec3_lerp(a->y, b->y, t), vec3_lerp(a->z, b->z, t),
                       vec3_lerp(a->origin, b->origin, t)};
}

// The rotation in a QR decomposition; a mirroring stays in the other factor.
static Transform rotation_part(const Transform *transform) {
    Vec3 x = vec3_normalize_or(transform->x, vec3(1, 0, 0));
    Vec3 z = vec3_normalize_or(vec3_cross(x, transform->y), vec3(0, 0, 1));
    return (Transform){x, vec3_cross(z, x), z, vec3_splat(0)};
}

// The fraction `t` of a rotation.
static Transform partial_rotation(const Transform *r, float t) {
    Vec3 axis = vec3(r->y[2] - r->z[1], r->z[0] - r->x[2], r->x[1] - r->y[0]); // of length 2 sin(angle)
    float cosine = 0.5f * (r->x[0] + r->y[1] + r->z[2] - 1);
    float angle = atan2f(0.5f * vec3_length(axis), cosine);
    if (cosine < -0.999f) { // near half a turn, every column of R + I lies along the axis
        Vec3 columns[3] = {r->x + vec3(1, 0, 0), r->y + vec3(0, 1, 0), r->z + vec3(0, 0, 1)};
        Vec3 longest = vec3_splat(0);
        for (int i = 0; i < 3; i++) {
            longest = vec3_length(columns[i]) > vec3_length(longest) ? columns[i] : longest;
        }
        axis = vec3_facing(longest, axis);
    }
    return transform_rotate(degrees(angle * t), axis);
}

static Transform interpolate(const Transform *a, const Transform *b, float t) {
    Transform turn_a = rotation_part(a);
    Transform turn_b = rotation_part(b);
    Transform undo_a = transposed(turn_a.x, turn_a.y, turn_a.z);
    Transform undo_b = transposed(turn_b.x, turn_b.y, turn_b.z);
    Transform stretch_a = transform_compose(&undo_a, a);
    Transform stretch_b = transform_compose(&undo_b, b);
    Transform stretch = transform_blend(&stretch_a, &stretch_b, t);
    Transform between = transform_compose(&turn_b, &undo_a);
    Transform step = partial_rotation(&between, t);
    Transform turn = transform_compose(&step, &turn_a);
    Transform result = transform_compose(&turn, &stretch);
    result.origin = vec3_lerp(a->origin, b->origin, t);
    return result;
}

Transform motion_at(const Motion *motion, float time) {
    if (motion->key_count == 0) {
        return motion->still;
    }
    const MotionKey *key = motion->keys;
    const MotionKey *last = key + motion->key_count - 1;
    while (key < last && key[1].time <= time) {
        key++;
    }
    if (key == last || time <= key->time) {
        return key->transform;
    }
    return interpolate(&key[0].transform, &key[1].transform, (time - key[0].time) / (key[1].time - key[0].time));
}
