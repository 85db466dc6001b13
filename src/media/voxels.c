#include "media/voxels.h"

static Int4 block_at(const Voxels *voxels, int index) {
    return (Int4){index % voxels->size[0], index / voxels->size[0] % voxels->size[1],
                  index / voxels->size[0] / voxels->size[1]};
}

static VoxelBlock bound(BrickSource *source, const void *data, Int4 block) {
    float brick[BRICK_POINTS];
    if (!source(data, block, brick)) {
        return (VoxelBlock){0};
    }
    VoxelBlock bounds = {brick[0], brick[0]};
    for (int i = 1; i < BRICK_POINTS; i++) {
        bounds.low = minf(brick[i], bounds.low);
        bounds.high = maxf(brick[i], bounds.high);
    }
    return bounds;
}

void voxels_fill(Voxels *voxels, BrickSource *source, const void *data, Arena *arena) {
    int count = voxels->size[0] * voxels->size[1] * voxels->size[2];
    VoxelBlock *blocks = ARENA_ARRAY(arena, VoxelBlock, count);
#pragma omp parallel for schedule(dynamic, 256) if (count > 256)
    for (int i = 0; i < count; i++) {
        blocks[i] = bound(source, data, block_at(voxels, i));
    }
    int32_t brick_count = 1;
    for (int i = 0; i < count; i++) {
        blocks[i].brick = blocks[i].low < blocks[i].high ? brick_count++ : 0;
        voxels->highest = maxf(blocks[i].high, voxels->highest);
    }
    float *bricks = ARENA_ARRAY(arena, float, (size_t)brick_count *BRICK_POINTS);
#pragma omp parallel for schedule(dynamic, 256) if (count > 256)
    for (int i = 0; i < count; i++) {
        if (blocks[i].brick) {
            source(data, block_at(voxels, i), bricks + (size_t)blocks[i].brick * BRICK_POINTS);
        }
    }
    voxels->blocks = blocks;
    voxels->bricks = bricks;
}
