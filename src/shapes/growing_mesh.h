// shapes/growing_mesh.h: joins many small meshes into one.
#pragma once

#include "geometry/mesh.h"

// Empty when zeroed. `mesh` stays where it is, but its arrays move.
typedef struct GrowingMesh {
    Mesh *mesh;
    size_t vertex_capacity, triangle_capacity;
} GrowingMesh;

// With a copy of `first`.
GrowingMesh growing_mesh_start(const Mesh *first, Arena *arena);

// Copies `more` in. False, changing nothing, if it has other attributes or the mesh is empty or full.
MUST_USE bool growing_mesh_append(GrowingMesh *growing, const Mesh *more, Arena *arena);
