// geometry/surface.h: points on a surface, in lanes, with all that shading needs to know. In world space unless named
// otherwise.
#pragma once

#include "math/ray.h"

// A shade tree may also run at a point in a medium, a vertex or a pixel; then what does not apply is zero.
typedef struct Surface {
    Float3 position;
    Float3 geom_normal; // unit, pointing outside
    Float3 normal;      // unit, for shading; on the side of `geom_normal`
    Float3 view;        // unit, toward where the ray came from

    // Set only if the geometry has `needs_detail`, or by `aggregate_surface_detail`.
    Float3 object_position;
    Float3 dpdu, dpdv;
    Float3 object_dpdu, object_dpdv; // how `object_position` changes with uv, for bump
    Float3 color;                    // of the vertices; white if the mesh has none
    Float2 uv;
    Float instance_random; // in [0, 1), the same all over one instance or shape

    // For the index of a material that disperses light, and of a solid. Whoever traces sets them; 0 stands for white
    // light, and for vacuum.
    Float spectral_shift; // see math/wavelengths.h
    Float outer_index;

    Float footprint; // the width of the ray's cone here, at right angles to the ray; 0 for a point sample
    Float time;      // seconds
    Float offset;    // how far along `geom_normal` a new ray must start to clear the surface
    Float2 weights;  // on a triangle, those of corners 1 and 2
    Bits instance, primitive;
    const struct Geometry *geometry PER_LANE; // all of one group, in the inactive lanes too
    const struct Aggregate *aggregate;        // NULL at a vertex that is being deformed
} Surface;

// For what the lanes' geometries have in common.
static inline const struct Geometry *surface_geometry(const Surface *surface) {
    return LANE(surface->geometry, 0);
}

// The geometric normal on the side that the ray came from, or on the other if `crosses`.
static ALWAYS_INLINE Float3 surface_side(const Surface *surface, Mask crosses) {
    Float side = vcopysign(1, dot3(surface->view, surface->geom_normal));
    return mul3(surface->geom_normal, vselect(crosses, -side, side));
}

// A ray that starts just off the surface, on the side that the unit normal `side` points to.
static ALWAYS_INLINE Ray surface_ray_from(const Surface *surface, Float3 side, Float3 direction) {
    return endless_ray(madd3(side, surface->offset, surface->position), direction, surface->time);
}

// A ray that leaves the surface, on whichever side `direction` points to.
static inline Ray surface_ray(const Surface *surface, Float3 direction) {
    return surface_ray_from(surface, mul3(surface->geom_normal, vcopysign(1, dot3(direction, surface->geom_normal))),
                            direction);
}

// Makes such a ray end at the point that lies `distance` along its direction from the surface itself.
static ALWAYS_INLINE Ray surface_aim_ray(const Surface *surface, Ray ray, Float distance) {
    ray.length = distance;
    Mask ends = distance < INFINITY;
    if (vany(ends)) {
        Float3 span = sub3(mul3(ray.direction, distance), sub3(ray.origin, surface->position));
        ray.length = vselect(ends, length3(span), distance);
        ray.direction = select3(ends, mul3(span, 1 / ray.length), ray.direction);
    }
    return ray;
}

static inline Ray surface_ray_to(const Surface *surface, Float3 direction, Float distance) {
    return surface_aim_ray(surface, surface_ray(surface, direction), distance);
}

// Whether `direction` leads to `side`, by the true surface or by the smooth one that its normals stand for. A bump may
// send light elsewhere, and it would then leak.
static ALWAYS_INLINE Mask surface_allows(const Surface *surface, Float3 side, Float3 direction) {
    return (dot3(direction, side) > 0) | (dot3(direction, surface->normal) * dot3(side, surface->normal) > 0);
}
