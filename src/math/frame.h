// math/frame.h: three unit axes at right angles.
#pragma once

#include "math/vec.h"

typedef struct Frame {
    Vec3 x, y, z;
} Frame;

// Any frame about a unit `z` (Duff et al. 2017).
static inline Frame frame_about(Vec3 z) {
    float sign = copysignf(1, z[2]);
    float a = -1 / (sign + z[2]);
    float b = z[0] * z[1] * a;
    return (Frame){vec3(1 + sign * z[0] * z[0] * a, sign * b, -sign * z[0]), vec3(b, sign + z[1] * z[1] * a, -z[1]), z};
}

// The frame about a unit `z` whose x axis is nearest to `tangent`.
static inline Frame frame_along(Vec3 z, Vec3 tangent) {
    Vec3 x = tangent - z * vec3_dot(tangent, z);
    float length = vec3_length(x);
    if (!(length > 1e-12f)) {
        return frame_about(z);
    }
    x *= 1 / length;
    return (Frame){x, vec3_cross(z, x), z};
}

static inline Vec3 frame_to_local(const Frame *frame, Vec3 v) {
    return vec3(vec3_dot(v, frame->x), vec3_dot(v, frame->y), vec3_dot(v, frame->z));
}

static inline Vec3 frame_to_world(const Frame *frame, Vec3 v) {
    return frame->x * v[0] + frame->y * v[1] + frame->z * v[2];
}
