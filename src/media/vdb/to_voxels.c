#include "base/limits.h"
#include "media/vdb/files.h"

typedef struct CubeMap {
    Int4 low, size; // in blocks
    const SparseCube *cubes;
    uint32_t *numbers; // for each block, 1 more than its cube's place; or 0
} CubeMap;

static Int4 first_block(const SparseCube *cube) {
    return (Int4){cube->origin[0], cube->origin[1], cube->origin[2]} >> 3;
}

static size_t place_of(const CubeMap *map, Int4 block) {
    return ((size_t)block[2] * map->size[1] + block[1]) * map->size[0] + block[0];
}

static bool read_cubes(const void *data, Int4 block, float brick[BRICK_POINTS]) {
    const CubeMap *map = data;
    const SparseCube *near[8];
    bool has_any = false;
    for (int i = 0; i < 8; i++) {
        Int4 beside = block + (Int4){i & 1, i >> 1 & 1, i >> 2};
        uint32_t number = mask_all(beside < map->size) ? map->numbers[place_of(map, beside)] : 0;
        near[i] = number ? &map->cubes[number - 1] : NULL;
        has_any |= number != 0;
    }
    for (int i = 0; i < BRICK_POINTS && has_any; i++) {
        int x = i % BRICK_SIDE, y = i / BRICK_SIDE % BRICK_SIDE, z = i / (BRICK_SIDE * BRICK_SIDE);
        const SparseCube *cube = near[x / 8 + y / 8 * 2 + z / 8 * 4];
        float value = cube ? cube->value : 0;
        if (cube && cube->values) {
            memcpy(&value, (const char *)cube->values + sizeof value * (x % 8 * 64 + y % 8 * 8 + z % 8), sizeof value);
        }
        brick[i] = value > 0 && value < 1e30f ? value : 0;
    }
    return has_any;
}

// It starts a block early, where the first values fade in. False if that is past the limit.
static bool measure(const SparseGrid *grid, CubeMap *map) {
    Int4 low = {0}, high = {0};
    double covered = 0;
    for (size_t i = 0; i < grid->cube_count; i++) {
        const SparseCube *cube = &grid->cubes[i];
        Int4 first = first_block(cube), end = first + cube->side / BLOCK_CELLS;
        for (int axis = 0; axis < 3; axis++) {
            low[axis] = i == 0 ? first[axis] : MIN(low[axis], first[axis]);
            high[axis] = i == 0 ? end[axis] : MAX(high[axis], end[axis]);
        }
        covered += pow((double)cube->side / BLOCK_CELLS, 3);
    }
    *map = (CubeMap){low - 1, high - low + 1, grid->cubes};
    return fmax((double)map->size[0] * map->size[1] * map->size[2], covered) <= LIMIT_VOLUME_BLOCKS;
}

static void mark(CubeMap *map, uint32_t number) {
    const SparseCube *cube = &map->cubes[number];
    int side = cube->side / BLOCK_CELLS;
    for (int i = 0; i < side * side * side; i++) {
        map->numbers[place_of(map, first_block(cube) - map->low + (Int4){i % side, i / side % side, i / side / side})] =
            number + 1;
    }
}

static Transform lattice_to_medium(const SparseGrid *grid, Int4 low) {
    Vec3 columns[4] = {0};
    for (int i = 0; i < 3; i++) {
        double origin = grid->to_medium[3][i];
        for (int axis = 0; axis < 3; axis++) {
            columns[axis][i] = (float)grid->to_medium[axis][i];
            origin += grid->to_medium[axis][i] * low[axis] * BLOCK_CELLS;
        }
        columns[3][i] = (float)origin;
    }
    return (Transform){columns[0], columns[1], columns[2], columns[3]};
}

bool sparse_to_voxels(const SparseGrid *grid, const Transform *to_world, Load *load, Place place,
                      const Voxels **result) {
    CubeMap map;
    if (!measure(grid, &map)) {
        return diag_error(load->diag, place, "the grid's box has more than %d blocks of 512 voxels",
                          LIMIT_VOLUME_BLOCKS);
    }
    Voxels *voxels = ARENA_NEW(load->arena, Voxels);
    voxels->size = map.size;
    voxels->box = (Bounds){vec3_splat(BLOCK_CELLS - 1), __builtin_convertvector(map.size * (int)BLOCK_CELLS, Vec3)};
    Transform to_medium = lattice_to_medium(grid, map.low), lattice_to_world = transform_compose(to_world, &to_medium);
    if (!transform_invert(&lattice_to_world, &voxels->to_lattice) || !vec3_is_finite(voxels->to_lattice.origin)) {
        return diag_error(load->diag, place, "the grid's voxels have no volume");
    }
    Arena *scratch = arena_create(load->arena);
    map.numbers = ARENA_ARRAY(scratch, uint32_t, (size_t)map.size[0] * map.size[1] * map.size[2]);
    for (uint32_t i = 0; i < grid->cube_count; i++) {
        mark(&map, i);
    }
    voxels_fill(voxels, read_cubes, &map, load->arena);
    arena_destroy(scratch);
    *result = voxels;
    return true;
}
