// shapes/corners.h: values that belong to the corners of a mesh's triangles, and so may differ about one vertex.
#pragma once

#include "geometry/mesh.h"

// Each has 3 values a triangle, of 2, 3 and 3 floats; or is NULL.
typedef struct Corners {
    const float *uvs, *normals, *colors;
} Corners;

// The same triangles, with these values at their vertices, which are split where the values differ. Unused ones go.
MUST_USE Mesh *mesh_with_corners(const Mesh *mesh, Corners corners, Arena *arena);

// At each corner, the mean of the normals of the triangles that meet there and turn by less than the angle. If there
// are `groups`, one for each triangle, only those of the same group count, and group 0 stays flat.
MUST_USE float *corners_smooth_normals(const Mesh *mesh, float crease_degrees, const uint32_t *groups, Arena *arena);

// Gives a mesh that has uvs smooth tangents, as the tools that bake normal maps do.
void mesh_smooth_tangents(Mesh *mesh, Arena *arena);

// The mean curvature at each vertex, from how the normals turn. A mesh without them keeps its sharp edges.
MUST_USE const float *mesh_curvatures(const Mesh *mesh, Arena *arena);

#define CREASE_DEGREES 40.0f
