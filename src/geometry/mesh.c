#include "geometry/mesh.h"

#include "math/random.h"

Mesh *mesh_create(Arena *arena, uint32_t vertex_count, uint32_t triangle_count, unsigned extras) {
    Mesh *mesh = ARENA_NEW(arena, Mesh);
    size_t vertices = vertex_count;
    *mesh = (Mesh){
        .vertex_count = vertex_count,
        .triangle_count = triangle_count,
        .positions = ARENA_ARRAY(arena, float, 3 * vertices),
        .normals = extras & MESH_NORMALS ? ARENA_ARRAY(arena, float, 3 * vertices) : NULL,
        .uvs = extras & MESH_UVS ? ARENA_ARRAY(arena, float, 2 * vertices) : NULL,
        .colors = extras & MESH_COLORS ? ARENA_ARRAY(arena, float, 3 * vertices) : NULL,
        .indices = ARENA_ARRAY(arena, uint32_t, 3 * (size_t)triangle_count),
    };
    return mesh;
}

Mesh *mesh_clone(const Mesh *mesh, Arena *arena) {
    Mesh *clone = arena_copy(arena, mesh, sizeof *mesh);
    size_t bytes = 3 * sizeof(float) * mesh->vertex_count;
    clone->positions = arena_copy(arena, mesh->positions, bytes);
    clone->normals = mesh->normals ? arena_copy(arena, mesh->normals, bytes) : NULL;
    return clone;
}

Bounds mesh_bounds(const Mesh *mesh) {
    Bounds bounds = bounds_empty();
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        Vec3 position = mesh_position(mesh, i);
        bounds = vec3_is_finite(position) ? bounds_with(bounds, position) : bounds;
    }
    return bounds;
}

void mesh_transform(Mesh *mesh, const Transform *transform) {
    Transform identity = transform_identity();
    if (transform_equal(transform, &identity)) {
        return;
    }
    Transform inverse;
    transform_invert(transform, &inverse);
    for (size_t i = 0; i < 3 * (size_t)mesh->vertex_count; i += 3) {
        vec3_store(mesh->positions + i, transform_point(transform, vec3_load(mesh->positions + i)));
        if (mesh->normals) {
            Vec3 normal = transform_normal(&inverse, vec3_load(mesh->normals + i));
            vec3_store(mesh->normals + i, vec3_normalize_or(normal, vec3_splat(0)));
        }
    }
}

// For each vertex, the first one at the same position.
static const uint32_t *find_twins(const Mesh *mesh, Arena *scratch) {
    size_t slot_count = 2 * (size_t)mesh->vertex_count + 1;
    uint32_t *slots = ARENA_ARRAY(scratch, uint32_t, slot_count); // a vertex plus one
    uint32_t *twins = ARENA_ARRAY(scratch, uint32_t, mesh->vertex_count);
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        Vec3 position = mesh_position(mesh, i) + 0.0f; // makes -0 hash as 0
        size_t slot = hash_vec3(position) % slot_count;
        while (slots[slot] && mask_any((Int4)(mesh_position(mesh, slots[slot] - 1) + 0.0f) != (Int4)position)) {
            slot = (slot + 1) % slot_count;
        }
        slots[slot] = slots[slot] ? slots[slot] : i + 1;
        twins[i] = slots[slot] - 1;
    }
    return twins;
}

void mesh_smooth_normals(Mesh *mesh, Arena *arena) {
    if (!mesh->normals) {
        mesh->normals = ARENA_ARRAY(arena, float, 3 * (size_t)mesh->vertex_count);
    }
    Arena *scratch = arena_create(arena);
    const uint32_t *twins = find_twins(mesh, scratch);
    Vec3 *sums = ARENA_ARRAY(scratch, Vec3, mesh->vertex_count);
    for (uint32_t t = 0; t < mesh->triangle_count; t++) {
        Vec3 corners[3];
        mesh_corners(mesh, t, corners);
        Vec3 normal = vec3_cross(corners[1] - corners[0], corners[2] - corners[0]);
        for (int i = 0; i < 3; i++) {
            sums[twins[mesh->indices[3 * (size_t)t + i]]] += normal;
        }
    }
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        vec3_store(mesh->normals + 3 * (size_t)i, vec3_normalize_or(sums[twins[i]], vec3_splat(0)));
    }
    arena_destroy(scratch);
}
