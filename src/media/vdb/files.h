// media/vdb/files.h: reads grids from OpenVDB and NanoVDB files. On failure, each reports and returns false.
#pragma once

#include "media/vdb/sparse.h"
#include "media/voxels.h"
#include "shaderlang/load.h"

// A grid that the file does not have is no failure. What `grid` points to lives in `arena`.
MUST_USE bool nanovdb_read(const char *path, const char *name, Arena *arena, Diag *diag, Place place, SparseGrid *grid);
MUST_USE bool openvdb_read(const char *path, const char *name, Arena *arena, Diag *diag, Place place, SparseGrid *grid);

// Values that are negative or not finite become 0.
MUST_USE bool sparse_to_voxels(const SparseGrid *grid, const Transform *to_world, Load *load, Place place,
                               const Voxels **voxels);
