// materials/normals.h: what turns the shading normal. Each returns a unit normal on the outside.
#pragma once

#include "shaderlang/shader.h"

// In the order of the parameter "bumpframe".
typedef enum BumpFrame { BUMPS_TRUE, BUMPS_PBRT_V3, BUMPS_PBRT_V4 } BumpFrame;

typedef struct Bumps {
    BumpFrame frame;
    bool reads_weights;
} Bumps;

// As if the surface were raised by a height in world units, which is `height` at the point itself.
Float3 normal_bumped(const Surface *surface, Bumps bumps, const Shader *height_shader, Float height, Mask active)
    PER_WIDTH(normal_bumped);

// `color` is a texel of a tangent-space map: red along u, green along v, and 0.5 for no tilt.
Float3 normal_mapped(const Surface *surface, BumpFrame kind, Float3 color) PER_WIDTH(normal_mapped);

// Turns a normal just far enough that the mirror image of the view leaves the real surface, so that no black rims
// appear. `geom_above` is the geometric normal on the viewer's side, and `side` is -1 if that is the inside.
static inline Float3 normal_toward_view(Float3 normal, Float3 view, Float3 geom_above, Float side, Mask active) {
    Float3 reflected = reflect3(view, normal);
    Float lacking = vmin(0.9f * dot3(view, geom_above), 0.01f) - dot3(reflected, geom_above);
    Mask turns = active & (lacking > 0);
    if (!vany(turns)) {
        return normal;
    }
    reflected = normalize3_or(madd3(geom_above, lacking, reflected), geom_above);
    return select3(turns, mul3(normalize3_or(add3(view, reflected), geom_above), side), normal);
}
