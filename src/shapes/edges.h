// shapes/edges.h: the edges of a mesh, and splitting them.
#pragma once

#include "geometry/mesh.h"

typedef struct Edges {
    uint32_t count;
    uint32_t *ends;      // 2 vertices an edge
    uint32_t *of_corner; // 3 a triangle: the edge from each corner to the next
} Edges;

Edges edges_find(const Mesh *mesh, Arena *arena);

// A mesh with a vertex at the middle of each edge that is `chosen`, or of every edge if that is NULL. The old vertices
// come first, then the new in the order of their edges. It has no cracks that the old one had not.
MUST_USE Mesh *edges_split(const Mesh *mesh, const Edges *edges, const bool *chosen, Arena *arena);
