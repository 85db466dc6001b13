// geometry/queries.h: what only some programs and materials ask of a surface, and so is worked out when they do.
//
// Each also takes a point that lies on no geometry, such as one in a medium. All but the last need the detail.
#pragma once

#include "geometry/aggregate.h"

// The instance's value, else the shape's, else that of the mesh's vertices, else `fallback`.
Float3 surface_attribute(const Surface *surface, uint64_t key, Float3 fallback, Mask active)
    PER_WIDTH(surface_attribute);

// Moves the point on its triangle as its uv moves, for the sake of `surface_attribute`.
void surface_shift_weights(Surface *surface, Float du, Float dv, Mask active) PER_WIDTH(surface_shift_weights);

// The directions of a normal map's red and green: the mesh's own, else those of u and v. Of any length.
void surface_tangents(const Surface *surface, Float3 *tangent, Float3 *bitangent) PER_WIDTH(surface_tangents);

// In the space of `object_position`.
Float3 surface_object_normal(const Surface *surface) PER_WIDTH(surface_object_normal);

// The mean curvature, which is positive where the surface bulges toward its normal.
Float surface_curvature(const Surface *surface, Mask active) PER_WIDTH(surface_curvature);

// The cosine-weighted fraction of the viewer's side that is open within `radius`, or of the other side if that is
// negative.
Float surface_openness(const Surface *surface, Float radius, Mask active) PER_WIDTH(surface_openness);

// The world's y of the waves at the place of their level that is nearest to `point`.
Float ocean_height_at(const Geometry *ocean, Float3 point) PER_WIDTH(ocean_height_at);
