// shapes/polygon.h: cuts polygons into triangles.
#pragma once

#include "geometry/mesh.h"

// Writes the `count` - 2 triangles of a polygon, which may be concave, keeping its winding.
// `corners` are at least three vertices of `mesh`, and are used up.
void polygon_triangulate(const Mesh *mesh, uint32_t *corners, size_t count, uint32_t *triangles);
