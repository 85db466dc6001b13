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
    clone->tangents = mesh->tangents ? arena_copy(arena, mesh->tangents, bytes / 3 * 4) : NULL;
    return clone;
}

float *mesh_add_data(Mesh *mesh, const char *name, int size, Arena *arena) {
    VertexData *data = ARENA_ARRAY(arena, VertexData, mesh->data_count + 1);
    for (int i = 0; i < mesh->data_count; i++) {
        data[i] = mesh->data[i];
    }
    mesh->data = data;
    data[mesh->data_count] =
        (VertexData){attribute_key(name), size, ARENA_ARRAY(arena, float, (size_t)size * mesh->vertex_count)};
    return data[mesh->data_count++].values;
}

static float *gathered(const float *values, size_t size, const uint32_t *sources, size_t count, Arena *arena) {
    float *result = values ? ARENA_ARRAY(arena, float, size *count) : NULL;
    for (size_t i = 0; values && i < count; i++) {
        memcpy(result + size * i, values + size * sources[i], size * sizeof *values);
    }
    return result;
}

Mesh *mesh_gather(const Mesh *mesh, const uint32_t *sources, uint32_t count, Arena *arena) {
    Mesh *result = ARENA_NEW(arena, Mesh);
    *result = (Mesh){.vertex_count = count,
                     .positions = gathered(mesh->positions, 3, sources, count, arena),
                     .normals = gathered(mesh->normals, 3, sources, count, arena),
                     .uvs = gathered(mesh->uvs, 2, sources, count, arena),
                     .colors = gathered(mesh->colors, 3, sources, count, arena),
                     .tangents = gathered(mesh->tangents, 4, sources, count, arena),
                     .data = ARENA_ARRAY(arena, VertexData, mesh->data_count),
                     .data_count = mesh->data_count,
                     .origin = mesh->origin};
    for (int i = 0; i < mesh->data_count; i++) {
        result->data[i] = mesh->data[i];
        result->data[i].values = gathered(mesh->data[i].values, mesh->data[i].size, sources, count, arena);
    }
    return result;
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
    float handedness = copysignf(1, transform_determinant(transform));
    for (size_t i = 0; mesh->tangents && i < 4 * (size_t)mesh->vertex_count; i += 4) {
        vec3_store(mesh->tangents + i,
                   vec3_normalize_or(transform_vector(transform, vec3_load(mesh->tangents + i)), vec3_splat(0)));
        mesh->tangents[i + 3] *= handedness;
    }
}

const uint32_t *mesh_find_twins(const Mesh *mesh, Arena *arena) {
    size_t slot_count = 2 * (size_t)mesh->vertex_count + 1;
    uint32_t *slots = ARENA_ARRAY(arena, uint32_t, slot_count); // a vertex plus one
    uint32_t *twins = ARENA_ARRAY(arena, uint32_t, mesh->vertex_count);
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
    const uint32_t *twins = mesh_find_twins(mesh, scratch);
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

static uint32_t piece_of(uint32_t *joined, uint32_t vertex) {
    while (joined[vertex] != vertex) {
        vertex = joined[vertex] = joined[joined[vertex]];
    }
    return vertex;
}

// The areas of a connected piece, as vectors, add up to 0 if it is closed, half its area if it is a hemisphere, and all
// of it if it is flat.
bool mesh_is_sheet(const Mesh *mesh, Arena *arena) {
    Arena *scratch = arena_create(arena);
    const float least_openness = 0.4f;
    uint32_t *joined = arena_copy(scratch, mesh_find_twins(mesh, scratch), mesh->vertex_count * sizeof *joined);
    for (size_t i = 0; i < 3 * (size_t)mesh->triangle_count; i++) {
        joined[piece_of(joined, mesh->indices[i])] = piece_of(joined, mesh->indices[i - i % 3]);
    }
    Vec3 *sums = ARENA_ARRAY(scratch, Vec3, mesh->vertex_count);
    double area = 0, open = 0;
    for (const uint32_t *at = mesh->indices; at < mesh->indices + 3 * (size_t)mesh->triangle_count; at += 3) {
        Vec3 first = vec3_load(mesh->positions + 3 * (size_t)at[0]),
             across = vec3_cross(vec3_load(mesh->positions + 3 * (size_t)at[1]) - first,
                                 vec3_load(mesh->positions + 3 * (size_t)at[2]) - first);
        sums[piece_of(joined, at[0])] += across;
        area += vec3_length(across);
    }
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        open += vec3_length(sums[i]);
    }
    arena_destroy(scratch);
    return open > least_openness * area;
}
