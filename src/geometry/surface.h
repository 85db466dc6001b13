// geometry/surface.h: a point on a surface, with all that shading needs to know. In world space unless named otherwise.
#pragma once

#include "math/bounds.h"

// A shade tree may also run at a point in a medium, a vertex or a pixel; then what does not apply is zero.
typedef struct Surface {
    Vec3 position;
    Vec3 geom_normal; // unit, pointing outside
    Vec3 normal;      // unit, for shading; on the side of `geom_normal`
    Vec3 view;        // unit, toward where the ray came from

    // Set only if the part has `needs_detail`, or by `geometry_surface_detail`.
    Vec3 object_position;
    Vec3 dpdu, dpdv;
    Vec3 object_dpdu, object_dpdv; // how `object_position` changes with uv, for bump
    Vec3 color;                    // of the vertices; white if the mesh has none
    Vec2 uv;
    float instance_random; // in [0, 1), the same all over one instance or shape

    float footprint; // the width of the ray's cone here, at right angles to the ray; 0 for a point sample
    float time;      // seconds
    float offset;    // how far along `geom_normal` a new ray must start to clear the surface
    const struct Part *part;
    uint32_t instance, primitive;
} Surface;

// A ray that leaves the surface, on whichever side `direction` points to.
static inline Ray surface_ray(const Surface *surface, Vec3 direction) {
    float offset = copysignf(surface->offset, vec3_dot(direction, surface->geom_normal));
    return (Ray){surface->position + surface->geom_normal * offset, direction, INFINITY, surface->time};
}

// The same, ending at the point that lies `distance` along `direction` from the surface itself.
static inline Ray surface_ray_to(const Surface *surface, Vec3 direction, float distance) {
    Ray ray = surface_ray(surface, direction);
    ray.length = distance;
    if (distance < INFINITY) {
        Vec3 span = direction * distance - (ray.origin - surface->position);
        ray.length = vec3_length(span);
        ray.direction = span * (1 / ray.length);
    }
    return ray;
}

// Whether a ray that leaves along `direction` goes to the other side than the one it came from.
static inline bool surface_is_crossed(const Surface *surface, Vec3 direction) {
    return vec3_dot(direction, surface->geom_normal) * vec3_dot(surface->view, surface->geom_normal) < 0;
}
