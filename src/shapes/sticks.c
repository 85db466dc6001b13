#include "shapes/sticks.h"

#include "base/limits.h"
#include "math/frame.h"

// Each is an octahedron: two triangular ends, one turned against the other.
enum { VERTICES = 6, TRIANGLES = 8 };
static const uint32_t triangles[3 * TRIANGLES] = {0, 4, 2, 1, 3, 5, 0, 2, 1, 1, 2, 3,
                                                  2, 4, 3, 3, 4, 5, 4, 0, 5, 5, 0, 1};

// Grains that lie on a surface should about cover it, and a few should still be small.
static float radius_for(const Mesh *mesh, size_t count, bool are_grains) {
    float size = bounds_radius(mesh_bounds(mesh));
    return (size > 0 ? size : 1) * minf(1.4f / sqrtf((float)count), are_grains ? 0.06f : 0.02f);
}

Mesh *sticks_create(const Mesh *mesh, const uint32_t *pairs, size_t count, Arena *arena) {
    if (count > LIMIT_MESH_ELEMENTS / TRIANGLES) {
        return NULL;
    }
    float radius = radius_for(mesh, count, !pairs || (count > 0 && pairs[0] == pairs[1]));
    Mesh *sticks = mesh_create(arena, VERTICES * count, TRIANGLES * count, mesh->colors ? MESH_COLORS : 0);
    for (size_t stick = 0; stick < count; stick++) {
        const uint32_t ends[2] = {pairs ? pairs[2 * stick] : stick, pairs ? pairs[2 * stick + 1] : stick};
        Vec3 along = mesh_position(mesh, ends[1]) - mesh_position(mesh, ends[0]);
        Frame axes = frame_about(vec3_normalize_or(along, vec3(0, 1, 0)));
        for (size_t i = 0; i < VERTICES; i++) {
            float angle = 2 * PI * (float)i / VERTICES;
            Vec3 offset = frame_to_world(&axes, vec3(cosf(angle), sinf(angle), i % 2 ? 0.7f : -0.7f));
            size_t vertex = VERTICES * stick + i;
            vec3_store(sticks->positions + 3 * vertex, mesh_position(mesh, ends[i % 2]) + offset * radius);
            if (mesh->colors) {
                vec3_store(sticks->colors + 3 * vertex, vec3_load(mesh->colors + 3 * (size_t)ends[i % 2]));
            }
        }
        for (size_t i = 0; i < COUNT_OF(triangles); i++) {
            sticks->indices[COUNT_OF(triangles) * stick + i] = VERTICES * stick + triangles[i];
        }
    }
    return sticks;
}
