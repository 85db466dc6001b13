#include "integrators/photon/map.h"

#include "integrators/photon/sorter.h"
#include "math/frame.h"
#include "math/morton.h"
#include "math/warp.h"

enum { TASK_PHOTONS = 4096 };

void photon_map_init(PhotonMap *map, uint32_t bin_count, uint32_t bin_capacity, Arena *arena) {
    bin_capacity += bin_capacity % 2; // it is thinned in pairs
    size_t capacity = (size_t)bin_count * bin_capacity;
    *map = (PhotonMap){
        .photons = ARENA_ARRAY(arena, Photon, capacity),
        .nodes = ARENA_ARRAY(arena, PhotonNode, 2 * capacity + 1), // every inner node has two children or more
        .bins = ARENA_ARRAY(arena, PhotonBin, bin_count),
        .bin_count = bin_count,
        .sorter = sorter_create(capacity, arena),
    };
    for (int axis = 0; axis < 3; axis++) {
        map->cells[axis] = ARENA_ARRAY(arena, int32_t, capacity);
    }
    Photon *room = ARENA_ARRAY(arena, Photon, capacity);
    for (uint32_t i = 0; i < bin_count; i++) {
        map->bins[i] = (PhotonBin){.photons = room + (size_t)i * bin_capacity, .capacity = bin_capacity};
        photon_bin_clear(&map->bins[i]);
    }
}

void photon_bin_clear(PhotonBin *bin) {
    bin->bounds = bounds_empty();
    bin->count = 0;
    bin->keep = 1;
}

static void scale_power(Photon *photon, float factor) {
    vec3_store(photon->power, vec3_load(photon->power) * factor);
}

static void thin(PhotonBin *bin, Rng *rng) {
    bin->count /= 2;
    bin->keep /= 2;
    for (uint32_t i = 0; i < bin->count; i++) {
        bin->photons[i] = bin->photons[2 * i + (rng_bits(rng) & 1)];
        scale_power(&bin->photons[i], 2);
    }
}

void photon_bin_add(PhotonBin *bin, const Photon *photon, Rng *rng) {
    if (bin->count == bin->capacity) {
        thin(bin, rng);
    }
    Vec3 position = vec3_load(photon->position);
    if ((bin->keep == 1 || rng_float(rng) < bin->keep) && vec3_is_finite(position + vec3_load(photon->power))) {
        bin->photons[bin->count] = *photon;
        scale_power(&bin->photons[bin->count++], 1 / bin->keep);
        bin->bounds = bounds_with(bin->bounds, position);
    }
}

// The root is twice as wide as the photons, so that any shift of up to their width still holds them.
static void place_cells(PhotonMap *map, Bounds bounds, float finest, const Vec4 u[2]) {
    float width = maxf(2.02f * bounds_radius(bounds), maxf(finest, 1e-20f));
    float root = 2 * width * exp2f(u[0][3]);
    map->levels = (int)clampf(ceilf(log2f(root / finest)), 1, PHOTON_MOST_LEVELS);
    map->cell = ldexpf(root, -map->levels);
    Frame tilted = frame_about(warp_sphere(u[1][0], u[1][1]));
    Vec2 spin = warp_circle(u[1][2]);
    Vec3 x = tilted.x * spin.x + tilted.y * spin.y;
    map->axes[0] = x / map->cell;
    map->axes[1] = vec3_cross(tilted.z, x) / map->cell;
    map->axes[2] = tilted.z / map->cell;
    map->anchor = bounds_center(bounds);
    map->offset = (0.25f + 0.5f * u[0]) * (float)(1 << map->levels);
}

static void make_keys(const PhotonMap *map, const PhotonBin *bin, uint32_t first_slot) {
    float last_cell = (float)((1 << map->levels) - 1);
    for (uint32_t i = 0; i < bin->count; i++) {
        Photon *photon = &bin->photons[i];
        Vec3 point = vec3_clamp(photon_map_point(map, vec3_load(photon->position)), 0, last_cell);
        vec3_store(photon->position, point);
        Int4 cell = __builtin_convertvector(point, Int4);
        map->sorter->items[bin->start + i] = (SortItem){morton_encode3(cell[0], cell[1], cell[2]), first_slot + i};
    }
}

// The end of the run of keys that agree with the first down to bit `shift`.
static uint32_t run_end(const SortItem *items, uint32_t first, uint32_t end, int shift) {
    uint64_t last_key = items[first].key | ((UINT64_C(1) << shift) - 1);
    for (uint32_t size = end - first; size > 1; size -= size / 2) {
        first += items[first + size / 2].key <= last_key ? size / 2 : 0;
    }
    return first + 1;
}

// Puts the nodes below `node` at `free_node` and on, and returns where they end.
static uint32_t build_node(PhotonMap *map, PhotonNode *node, uint32_t free_node, uint32_t first, uint32_t end) {
    const SortItem *items = map->sorter->items;
    uint64_t differing = items[first].key ^ items[end - 1].key;
    int level = differing ? (63 - __builtin_clzll(differing)) / 3 + 1 : 0;
    *node =
        (PhotonNode){.corner = photon_cell(&map->photons[first]) & -(1 << level), .first = first, .count = end - first};
    node->corner[3] = level;
    if (level == 0 || node->count <= PHOTON_LEAF) {
        return free_node;
    }
    int shift = 3 * (level - 1);
    uint32_t starts[9] = {first};
    uint32_t child_count = 0;
    for (; starts[child_count] < end; child_count++) {
        node->octants |= 1U << (items[starts[child_count]].key >> shift & 7);
        starts[child_count + 1] = run_end(items, starts[child_count], end, shift);
    }
    node->children = free_node;
    free_node += child_count;
    for (uint32_t i = 0; i < child_count; i++) {
        PhotonNode *child = &map->nodes[node->children + i];
        uint32_t from = starts[i];
        uint32_t to = starts[i + 1];
        if (node->count > TASK_PHOTONS) {
#pragma omp task
            build_node(map, child, free_node, from, to);
            free_node += 2 * (to - from - 1); // room for the most nodes that can lie below it
        } else {
            free_node = build_node(map, child, free_node, from, to);
        }
    }
    return free_node;
}

void photon_map_build(PhotonMap *map, float finest, const Vec4 u[2]) {
    Bounds bounds = bounds_empty();
    map->count = 0;
    for (uint32_t i = 0; i < map->bin_count; i++) {
        map->bins[i].start = map->count;
        map->count += map->bins[i].count;
        bounds = bounds_union(bounds, map->bins[i].bounds);
    }
    if (map->count == 0) {
        return;
    }
    place_cells(map, bounds, finest, u);
#pragma omp parallel
    {
#pragma omp for schedule(dynamic, 4)
        for (uint32_t i = 0; i < map->bin_count; i++) {
            make_keys(map, &map->bins[i], i * map->bins[i].capacity);
        }
        sorter_sort(map->sorter, map->count, 3 * map->levels);
#pragma omp for
        for (uint32_t i = 0; i < map->count; i++) {
            map->photons[i] = map->bins[0].photons[map->sorter->items[i].value];
            for (int axis = 0; axis < 3; axis++) {
                map->cells[axis][i] = (int32_t)map->photons[i].position[axis];
            }
        }
#pragma omp single
        build_node(map, &map->nodes[0], 1, 0, map->count);
    }
}

static bool same_cell(Int4 a, Int4 b, int level) {
    return mask_all((a ^ b) >> level == 0);
}

PhotonRange photon_map_find(const PhotonMap *map, Vec3 point, int level) {
    if (map->count == 0 || !mask_all((point >= 0) & (point < (float)(1 << map->levels)))) {
        return (PhotonRange){0};
    }
    Int4 cell = __builtin_convertvector(point, Int4);
    const PhotonNode *node = map->nodes;
    while (node->octants && node->corner[3] > level) {
        uint32_t octant = 1U << (mask_bits(cell << (32 - node->corner[3])) & 7);
        if (!(node->octants & octant)) {
            return (PhotonRange){0};
        }
        node = &map->nodes[node->children + __builtin_popcount(node->octants & (octant - 1))];
    }
    uint32_t first = node->first;
    if (node->corner[3] <= level) {
        return (PhotonRange){first, same_cell(node->corner, cell, level) ? node->count : 0};
    }
    uint32_t inside = 0; // a bit for each of the leaf's photons; those in the cell lie together
    for (uint32_t i = 0; i < node->count; i += 4) {
        Int4 differing = (photon_cells(map, 0, node->first + i) ^ cell[0]) |
                         (photon_cells(map, 1, node->first + i) ^ cell[1]) |
                         (photon_cells(map, 2, node->first + i) ^ cell[2]);
        inside |= (uint32_t)mask_bits(differing >> level == 0) << i;
    }
    inside &= (1U << node->count) - 1;
    return (PhotonRange){first + (inside ? (uint32_t)__builtin_ctz(inside) : 0), (uint32_t)__builtin_popcount(inside)};
}
