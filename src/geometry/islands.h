// geometry/islands.h: the separate pieces that meshes are cut into on a texture.
#pragma once

#include "geometry/mesh.h"

// For each texel, row by row from the top, a number for its island; 0 between them. NULL if the meshes repeat the
// texture, or have no uvs.
const uint32_t *meshes_map_islands(const Mesh *const *meshes, size_t count, int width, int height, Arena *arena);
