// integrators/photon/map.h: the photons of one pass, in an octree.
//
// A query takes the photons in the one octree cell that holds its point, at whichever level suits it. Each pass turns,
// shifts and scales the cells at random, so over the passes the cube averages to a smooth, round kernel.
// Filling and building run in parallel and give the same map on any number of threads.
#pragma once

#include "base/arena.h"
#include "integrators/photon/photon.h"
#include "math/bounds.h"
#include "math/float3.h"
#include "math/random.h"

enum { PHOTON_CHUNK = 1024, PHOTON_LEAF = 24, PHOTON_MOST_LEVELS = 21 };

// Room for what one chunk of photon paths leaves. When it fills, it drops half at random and doubles the rest.
typedef struct PhotonBin {
    _Alignas(32) Bounds bounds;
    Photon *photons;
    uint32_t count, capacity;
    uint32_t start; // in the map
    float keep;     // the probability that a photon is stored
} PhotonBin;

// A cell of side 2^level whose photons lie in more than one of its octants, or are few.
typedef struct PhotonNode {
    Int4 corner; // and the level, in the fourth lane
    uint32_t first, count;
    uint32_t children; // the first of them; they follow in octant order
    uint32_t octants;  // a bit for each child; 0 for a leaf
} PhotonNode;

typedef struct PhotonMap {
    Vec3 axes[3]; // scaled so that the finest cells have side 1
    Vec3 anchor;  // a point of the world,
    Vec3 offset;  // and where it lies among the cells
    float cell;   // the side of the finest cells in the world
    int levels;
    uint32_t count;
    Photon *photons;
    int32_t *cells[3]; // of each photon, along each axis
    PhotonNode *nodes;

    PhotonBin *bins;
    uint32_t bin_count;
    struct Sorter *sorter;
} PhotonMap;

void photon_map_init(PhotonMap *map, uint32_t bin_count, uint32_t bin_capacity, Arena *arena);

void photon_bin_clear(PhotonBin *bin);
void photon_bin_add(PhotonBin *bin, const Photon *photon, Rng *rng);

// Builds the tree over all that the bins hold, on OpenMP's threads. No cell will be much finer than `finest`.
// `u` is uniform: the cells' random shift and scale, then their rotation.
void photon_map_build(PhotonMap *map, float finest, const Vec4 u[2]);

static inline Float3 photon_map_vector(const PhotonMap *map, Float3 v) {
    return float3(dot3(v, map->axes[0]), dot3(v, map->axes[1]), dot3(v, map->axes[2]));
}

static inline Float3 photon_map_point(const PhotonMap *map, Float3 position) {
    return add3(photon_map_vector(map, sub3(position, map->anchor)), map->offset);
}

// The level whose cells are nearest in size to `side`, given in finest cells.
static inline Int photon_map_level(const PhotonMap *map, Float side) {
    return iclamp(((Int)float_bits(side * 1.41421356f) >> 23) - 127, 0, map->levels);
}

// The cells of four photons along one axis.
static inline Int4 photon_cells(const PhotonMap *map, int axis, uint32_t first) {
    Int4 cells;
    memcpy(&cells, map->cells[axis] + first, sizeof cells);
    return cells;
}

static inline Int4 photon_cell(const Photon *photon) {
    return __builtin_convertvector(vec3_load(photon->position), Int4);
}

typedef struct PhotonRange {
    uint32_t first, count;
} PhotonRange;

// The photons in the cell of the given level that holds a point of the map.
PhotonRange photon_map_find(const PhotonMap *map, Vec3 point, int level);
