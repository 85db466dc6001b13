// media/vdb/sparse.h: one grid of a VDB file, as its leaves and tiles. C and C++ both read this.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct SparseCube {
    int32_t origin[3], side; // multiples of 8
    float value;             // of a tile
    const void *values;      // or of a leaf: 512 floats, z running fastest, which may be unaligned
} SparseCube;

typedef struct SparseGrid {
    bool is_found, is_float, is_level_set;
    double to_medium[4][3]; // from its indices: the images of the axes, and of the origin
    const SparseCube *cubes;
    size_t cube_count;
    const char *names; // of all the file's grids, for messages
} SparseGrid;

// In the module that holds OpenVDB.
typedef struct VdbBridge {
    // Sets `*error` to NULL, or to why the file cannot be read. All lasts until the result, which may be NULL, is
    // released.
    void *(*read)(const char *path, const char *name, SparseGrid *grid, const char **error);
    void (*release)(void *handle);
} VdbBridge;
