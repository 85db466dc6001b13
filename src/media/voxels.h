// media/voxels.h: a number at each point of a lattice, stored only where it varies, with bounds on each block of 8^3
// cells.
#pragma once

#include "math/ray.h"

// A brick holds the corners of a block's cells, so that no look-up needs two. x runs fastest.
enum { BLOCK_CELLS = 8, BRICK_SIDE = BLOCK_CELLS + 1, BRICK_POINTS = BRICK_SIDE * BRICK_SIDE * BRICK_SIDE };

typedef struct VoxelBlock {
    float low, high;
    int32_t brick; // 0 where the two are equal
    int32_t spare;
} VoxelBlock;

typedef struct Voxels {
    Transform to_lattice; // from the world
    Bounds box;           // in the lattice; all is 0 outside it
    Int4 size;            // in blocks
    const VoxelBlock *blocks;
    const float *bricks;
    float highest;
} Voxels;

// Sets the numbers of a block, which are finite and not negative. It may return false instead if all are 0. Called from
// OpenMP's threads.
typedef bool BrickSource(const void *data, Int4 block, float brick[BRICK_POINTS]);

// Sets the blocks and bricks of voxels whose other members are set.
void voxels_fill(Voxels *voxels, BrickSource *source, const void *data, Arena *arena);

// The eight corners of one cell for each lane.
typedef struct VoxelCell {
    Float4 rows[4]; // x and y are the corners along x; the rows go by y, then z
} VoxelCell;

static ALWAYS_INLINE Float3 voxels_cell_of(const Voxels *voxels, Float3 point) {
    Vec3 last = __builtin_convertvector(voxels->size * (int)BLOCK_CELLS - 1, Vec3);
    point = clamp3(point, 0.0f, last);
    return MAP3(vfloor, point);
}

// As a VoxelBlock.
static ALWAYS_INLINE Float4 voxels_block(const Voxels *voxels, Float3 cell) {
    Int index = ((to_int(vz(cell)) >> 3) * voxels->size[1] + (to_int(vy(cell)) >> 3)) * voxels->size[0] +
                (to_int(vx(cell)) >> 3);
    return GATHER4(i, voxels->blocks + LANE(index, i));
}

static ALWAYS_INLINE VoxelCell voxels_corners(const Voxels *voxels, Float4 block, Float3 cell) {
    Int brick = (Int)float_bits(vz(block));
    Int within =
        ((to_int(vz(cell)) & 7) * (int)BRICK_SIDE + (to_int(vy(cell)) & 7)) * (int)BRICK_SIDE + (to_int(vx(cell)) & 7);
    const void *const firsts[LANES] = {
        LANE_LIST(i, voxels->bricks + (size_t)LANE(brick, i) * BRICK_POINTS + LANE(within, i))};
    const size_t row = BRICK_SIDE * sizeof(float), plane = BRICK_SIDE * row;
    return (VoxelCell){{gather_quads(firsts, 0), gather_quads(firsts, row), gather_quads(firsts, plane),
                        gather_quads(firsts, plane + row)}};
}

static ALWAYS_INLINE Float voxels_blend(const VoxelCell *cell, Float3 within) {
    Float along[4];
    for (int i = 0; i < 4; i++) {
        along[i] = vlerp(vx(cell->rows[i]), vy(cell->rows[i]), vx(within));
    }
    return vlerp(vlerp(along[0], along[1], vy(within)), vlerp(along[2], along[3], vy(within)), vz(within));
}

// Trilinear.
static inline Float voxels_at(const Voxels *voxels, Float3 position) {
    Float3 point = move_point(&voxels->to_lattice, position);
    Float3 cell = voxels_cell_of(voxels, point);
    Float4 block = voxels_block(voxels, cell);
    VoxelCell corners = voxels_corners(voxels, block, cell);
    Float value = vselect(vx(block) == vy(block), vx(block), voxels_blend(&corners, sub3(point, cell)));
    return vselect(box_holds(voxels->box, point), value, 0);
}
