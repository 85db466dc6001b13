// shapes/grid.h: meshes that are a grid of cells.
#pragma once

#include "geometry/mesh.h"

// Writes two triangles for each of `columns` by `rows` cells, whose vertices lie row by row from `first_vertex`.
// They face along columns x rows. Returns the end of what it wrote.
uint32_t *grid_triangles(uint32_t *indices, uint32_t first_vertex, uint32_t columns, uint32_t rows);

// A grid with its triangles, and uvs that span the unit square. `extras` is a set of MeshExtras.
MUST_USE Mesh *grid_create(Arena *arena, uint32_t columns, uint32_t rows, unsigned extras);
