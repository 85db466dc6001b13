// shapes/refine.h: makes a mesh fine enough to displace.
#pragma once

#include "geometry/mesh.h"

// Splits edges until none is longer than `longest` under `to_world`, and gives the mesh normals if it has none.
// False if that would pass the limit on a mesh's size.
MUST_USE bool mesh_refine(Mesh *mesh, const Transform *to_world, float longest, Arena *arena);
