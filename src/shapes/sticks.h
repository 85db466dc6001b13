// shapes/sticks.h: gives lines and points a thickness, so that a model with no surfaces can be seen.
#pragma once

#include "geometry/mesh.h"

// A thin stick between each of `count` pairs of the mesh's vertices, or a grain where the two are the same. With
// `pairs` NULL, a grain at each of the first `count` vertices. Keeps their colours. NULL if past the limit on size.
MUST_USE Mesh *sticks_create(const Mesh *mesh, const uint32_t *pairs, size_t count, Arena *arena);
