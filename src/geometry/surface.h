// geometry/surface.h: a point on a surface, with all that shading needs to know. In world space unless named otherwise.
#pragma once

#include "math/bounds.h"

// A shade tree may also run at a point in a medium, a vertex or a pixel; then what does not apply is zero.
typedef struct Surface {
    Vec3 position;
    Vec3 geom_normal; // unit, pointing outside
    Vec3 normal;      // unit, for shading; on the side of `geom_normal`
    Vec3 view;        // unit, toward where the ray came from

    // Set only if the geometry has `needs_detail`, or by `aggregate_surface_detail`.
    Vec3 object_position;
    Vec3 dpdu, dpdv;
    Vec3 object_dpdu, object_dpdv; // how `object_position` changes with uv, for bump
    Vec3 color;                    // of the vertices; white if the mesh has none
    Vec2 uv;
    float instance_random; // in [0, 1), the same all over one instance or shape

    float footprint; // the width of the ray's cone here, at right angles to the ray; 0 for a point sample
    float time;      // seconds
    float offset;    // how far along `geom_normal` a new ray must start to clear the surface
    Vec2 weights;    // on a triangle, those of corners 1 and 2
    const struct Geometry *geometry;
    uint32_t instance, primitive;
} Surface;

// The geometric normal on the side that the ray came from, or on the other if `crosses`.
static inline Vec3 surface_side(const Surface *surface, bool crosses) {
    return surface->geom_normal * copysignf(1, vec3_dot(surface->view, surface->geom_normal)) *
           (crosses ? -1.0f : 1.0f);
}

// A ray that starts just off the surface, on the side that the unit normal `side` points to.
static inline Ray surface_ray_from(const Surface *surface, Vec3 side, Vec3 direction) {
    return (Ray){surface->position + side * surface->offset, direction, INFINITY, surface->time};
}

// A ray that leaves the surface, on whichever side `direction` points to.
static inline Ray surface_ray(const Surface *surface, Vec3 direction) {
    return surface_ray_from(surface, surface->geom_normal * copysignf(1, vec3_dot(direction, surface->geom_normal)),
                            direction);
}

// Makes such a ray end at the point that lies `distance` along its direction from the surface itself.
static inline Ray surface_aim_ray(const Surface *surface, Ray ray, float distance) {
    ray.length = distance;
    if (distance < INFINITY) {
        Vec3 span = ray.direction * distance - (ray.origin - surface->position);
        ray.length = vec3_length(span);
        ray.direction = span * (1 / ray.length);
    }
    return ray;
}

static inline Ray surface_ray_to(const Surface *surface, Vec3 direction, float distance) {
    return surface_aim_ray(surface, surface_ray(surface, direction), distance);
}

// Whether `direction` leads to `side`, by the true surface or by the smooth one that its normals stand for. A bump may
// send light elsewhere, and it would then leak.
static inline bool surface_allows(const Surface *surface, Vec3 side, Vec3 direction) {
    return vec3_dot(direction, side) > 0 || vec3_dot(direction, surface->normal) * vec3_dot(side, surface->normal) > 0;
}
