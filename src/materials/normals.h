// materials/normals.h: what turns the shading normal. Each returns a unit normal on the outside.
#pragma once

#include "shaderlang/shader.h"

// As if the surface were raised by a height in world units, which is `height` at the point itself.
Vec3 normal_bumped(const Surface *surface, Vec3 normal, const Shader *height_shader, float height);

// `color` is a texel of a tangent-space map: red along u, green along v, and 0.5 for no tilt.
Vec3 normal_mapped(const Surface *surface, Vec3 color);

// Turns a normal just far enough that the mirror image of the view leaves the real surface, so that no black rims
// appear. `geom_above` is the geometric normal on the viewer's side, and `side` is -1 if that is the inside.
static inline Vec3 normal_toward_view(Vec3 normal, Vec3 view, Vec3 geom_above, float side) {
    Vec3 reflected = vec3_reflect(view, normal);
    float lacking = minf(0.9f * vec3_dot(view, geom_above), 0.01f) - vec3_dot(reflected, geom_above);
    if (lacking <= 0) {
        return normal;
    }
    reflected = vec3_normalize_or(reflected + geom_above * lacking, geom_above);
    return vec3_normalize_or(view + reflected, geom_above) * side;
}
