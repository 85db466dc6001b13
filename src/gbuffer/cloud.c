#include "gbuffer/cloud.h"

#include <stdlib.h>

// A key has a cell's x, y and z, then a third of a cell along each, then the axis that the patch faces.
enum { AXIS_BITS = 18, PARTS = 3, INNER_BITS = 8, MOST_PATCHES = 1 << 18, MOST_TRIANGLES = 1 << 20 };

// A dense mesh is first smoothed over a few of its edges. A coarse one's edges are its features, so it starts finer.
static const float DENSE_EDGES = 2.5f, COARSE_EDGES = 0.3f, FINEST_OF_SIZE = 1.0f / 24;

static uint64_t cell_key(Int4 cell) {
    return (((uint64_t)cell[0] << AXIS_BITS | (uint64_t)cell[1]) << AXIS_BITS | (uint64_t)cell[2]) << INNER_BITS;
}

static Int4 part_of(const CloudLevel *level, Vec3 position) {
    return __builtin_convertvector(
        vec3_clamp((position - level->corner) * (PARTS / level->radius), PARTS, PARTS * ((1 << AXIS_BITS) - 2)), Int4);
}

static int compare_patches(const void *a, const void *b) {
    return (((const Patch *)a)->key > ((const Patch *)b)->key) - (((const Patch *)a)->key < ((const Patch *)b)->key);
}

// Takes the patches, and merges those that share a key.
static CloudLevel make_level(Patch *patches, size_t count, float radius, Vec3 low) {
    CloudLevel level = {radius, low - radius, patches};
    for (Patch *patch = patches; patch < patches + count; patch++) {
        Int4 part = part_of(&level, patch->position), inner = part % PARTS;
        Vec3 size = vec3_abs(patch->normal);
        int axis = size[0] == vec3_largest(size) ? 0 : size[1] == vec3_largest(size) ? 1 : 2;
        patch->key = cell_key(part / PARTS) | (uint64_t)(((inner[0] * PARTS + inner[1]) * PARTS + inner[2]) * 6 +
                                                         2 * axis + (patch->normal[axis] < 0));
    }
    qsort(patches, count, sizeof *patches, compare_patches);
    for (size_t i = 0; i < count; i++) {
        Patch *last =
            level.count > 0 && patches[level.count - 1].key == patches[i].key ? &patches[level.count - 1] : NULL;
        if (!last) {
            patches[level.count++] = patches[i];
            continue;
        }
        float area = last->normal[3] + patches[i].normal[3], fraction = patches[i].normal[3] / area;
        last->position = vec3_lerp(last->position, patches[i].position, fraction);
        last->normal = vec3_lerp(last->normal, patches[i].normal, fraction);
        last->normal[3] = area;
    }
    return level;
}

static Vec3 twice_area(const Vec3 corners[3]) {
    return vec3_cross(corners[1] - corners[0], corners[2] - corners[0]);
}

static float finest_radius(const Mesh *mesh, float size) {
    double area = 0;
    for (uint32_t i = 0; i < mesh->triangle_count; i++) {
        Vec3 corners[3];
        mesh_corners(mesh, i, corners);
        area += vec3_length(twice_area(corners)) / 2;
    }
    float edge = 1.5f * (float)sqrt(area / MAX(mesh->triangle_count, 1));
    float radius = mesh->normals ? minf(DENSE_EDGES * edge, FINEST_OF_SIZE * 2 * size)
                                 : minf(COARSE_EDGES * edge, FINEST_OF_SIZE * size);
    return maxf(maxf(radius, PARTS * (float)sqrt(2 * area / MOST_PATCHES)), size / (1 << (AXIS_BITS - 2)));
}

// Points of Roberts' R2 sequence, folded into each triangle.
static Patch *scatter(const Mesh *mesh, float spacing, Arena *arena, size_t *count) {
    ARRAY(Patch) patches = {0};
    uint32_t stride = 1 + mesh->triangle_count / MOST_TRIANGLES;
    for (uint32_t i = 0; i < mesh->triangle_count; i += stride) {
        Vec3 corners[3], normals[3];
        mesh_corners(mesh, i, corners);
        float area = vec3_length(twice_area(corners)) / 2;
        for (int k = 0; k < 3; k++) {
            normals[k] = mesh->normals ? vec3_load(mesh->normals + 3 * (size_t)mesh->indices[3 * (size_t)i + k])
                                       : twice_area(corners);
        }
        int points = area > 0 && area < INFINITY ? 1 + (int)(2 * area / square(spacing)) : 0;
        for (int k = 0; k < points; k++) {
            float u = (float)fmod(1.0 / 3 + k * 0.7548776662, 1), v = (float)fmod(1.0 / 3 + k * 0.5698402910, 1);
            Vec3 weights = u + v > 1 ? vec3(u + v - 1, 1 - u, 1 - v) : vec3(1 - u - v, u, v);
            Patch patch = {
                weights[0] * corners[0] + weights[1] * corners[1] + weights[2] * corners[2],
                vec3_normalize_or(weights[0] * normals[0] + weights[1] * normals[1] + weights[2] * normals[2],
                                  vec3(0, 0, 1))};
            patch.normal[3] = area / (float)points;
            ARRAY_PUSH(arena, &patches, patch);
        }
    }
    *count = patches.count;
    return patches.items;
}

Cloud cloud_create(const Mesh *mesh, Arena *arena) {
    Bounds bounds = mesh_bounds(mesh);
    float radius = maxf(finest_radius(mesh, bounds_radius(bounds)), 1e-18f);
    size_t count;
    Patch *patches = scatter(mesh, radius / PARTS, arena, &count);
    Cloud cloud = {0};
    for (int i = 0; i < RELIEF_SCALES && count > 0; i++) {
        cloud.levels[i] = make_level(patches, count, radius * (float)(1 << i), bounds.low);
        count = cloud.levels[i].count;
        patches = arena_copy(arena, patches, count * sizeof *patches);
    }
    return cloud;
}

static uint32_t first_from(const CloudLevel *level, uint64_t key) {
    uint32_t low = 0;
    for (uint32_t high = level->count; low < high;) {
        uint32_t middle = (low + high) / 2;
        *(level->patches[middle].key < key ? &low : &high) = middle + (level->patches[middle].key < key);
    }
    return low;
}

static void look_about(const CloudLevel *level, Vec3 position, Nearby *nearby) {
    Int4 cell = part_of(level, position) / PARTS;
    for (int i = 0; i < 9 && (nearby->level != level || nearby->cell != cell_key(cell)); i++) {
        Int4 column = cell + (Int4){i % 3 - 1, i / 3 - 1, -1};
        nearby->runs[i].first = first_from(level, cell_key(column));
        nearby->runs[i].end = first_from(level, cell_key(column) + (3 << INNER_BITS));
    }
    nearby->level = level;
    nearby->cell = cell_key(cell);
}

// A mean would lean toward where the patches happen to be dense, and the gain would show that. A straight fit does not,
// and leaves a sphere as it is.
Vec3 cloud_normal(const CloudLevel *level, Vec3 position, Vec3 normal, Nearby *nearby) {
    const float steadiness = 1e-3f, least_facing = -0.3f;
    look_about(level, position, nearby);
    Frame frame = frame_about(normal);
    Vec3 places = {0}, squares = {0}, sums[3] = {0}; // the first are u, v, 1; the second uu, uv, vv
    for (int run = 0; run < 9; run++) {
        for (const Patch *patch = level->patches + nearby->runs[run].first;
             patch < level->patches + nearby->runs[run].end; patch++) {
            Vec3 offset = (patch->position - position) / level->radius;
            float room = 1 - vec3_dot(offset, offset);
            if (room > 0) {
                float weight =
                    patch->normal[3] * square(room) * saturate(2 * (vec3_dot(patch->normal, normal) - least_facing));
                float u = vec3_dot(offset, frame.x), v = vec3_dot(offset, frame.y);
                places += weight * vec3(u, v, 1);
                squares += weight * vec3(u * u, u * v, v * v);
                sums[0] += weight * u * patch->normal;
                sums[1] += weight * v * patch->normal;
                sums[2] += weight * patch->normal;
            }
        }
    }
    float total = places[2], u = places[0] / total, v = places[1] / total;
    if (!(total > 0)) {
        return normal;
    }
    Vec3 spread = squares / total - vec3(u * u - steadiness, u * v, v * v - steadiness), mean = sums[2] / total;
    Vec3 by_u = sums[0] / total - u * mean, by_v = sums[1] / total - v * mean;
    Vec3 drift = (by_u * (spread[2] * u - spread[1] * v) + by_v * (spread[0] * v - spread[1] * u)) /
                 (spread[0] * spread[2] - square(spread[1]));
    return vec3_normalize_or(mean - drift, normal);
}
