// math/frame.h: three unit axes at right angles, in lanes.
#pragma once

#include "math/float3.h"

typedef struct Frame {
    Float3 x, y, z;
} Frame;

// Any frame about a unit `z` (Duff et al. 2017).
static ALWAYS_INLINE Frame frame_about(Float3 z) {
    Float sign = vcopysign(1, vz(z));
    Float a = -1 / (sign + vz(z));
    Float b = vx(z) * vy(z) * a;
    return (Frame){float3(1 + sign * vx(z) * vx(z) * a, sign * b, -sign * vx(z)),
                   float3(b, sign + vy(z) * vy(z) * a, -vy(z)), z};
}

// The frame about a unit `z` whose x axis is nearest to `tangent`.
static inline Frame frame_along(Float3 z, Float3 tangent) {
    Float3 x = sub3(tangent, mul3(z, dot3(tangent, z)));
    Float length = length3(x);
    x = mul3(x, 1 / length);
    if (!vall(length > 1e-12f)) {
        x = select3(length > 1e-12f, x, frame_about(z).x);
    }
    return (Frame){x, cross3(z, x), z};
}

static ALWAYS_INLINE Float3 frame_to_local(const Frame *frame, Float3 v) {
    return float3(dot3(v, frame->x), dot3(v, frame->y), dot3(v, frame->z));
}

static ALWAYS_INLINE Float3 frame_to_world(const Frame *frame, Float3 v) {
    return madd3(frame->x, vx(v), madd3(frame->y, vy(v), mul3(frame->z, vz(v))));
}
