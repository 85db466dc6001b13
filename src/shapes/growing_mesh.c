#include "shapes/growing_mesh.h"

enum { FULL_TRIANGLES = 1 << 20 }; // bounds what doubling can waste

static void append_attribute(float **values, const float *more, size_t size, const GrowingMesh *growing, size_t added,
                             size_t new_capacity, Arena *arena) {
    if (!more) {
        return;
    }
    size_t vertex_bytes = size * sizeof(float);
    if (new_capacity > growing->vertex_capacity) {
        *values = arena_resize(arena, *values, growing->vertex_capacity * vertex_bytes, new_capacity * vertex_bytes);
    }
    memcpy(*values + size * growing->mesh->vertex_count, more, added * vertex_bytes);
}

static size_t capacity_for(size_t needed, size_t capacity) {
    return needed > capacity ? MAX(needed, 2 * capacity) : capacity;
}

static void append(GrowingMesh *growing, const Mesh *more, Arena *arena) {
    Mesh *mesh = growing->mesh;
    size_t vertices = capacity_for((size_t)mesh->vertex_count + more->vertex_count, growing->vertex_capacity);
    append_attribute(&mesh->positions, more->positions, 3, growing, more->vertex_count, vertices, arena);
    append_attribute(&mesh->normals, more->normals, 3, growing, more->vertex_count, vertices, arena);
    append_attribute(&mesh->uvs, more->uvs, 2, growing, more->vertex_count, vertices, arena);
    append_attribute(&mesh->colors, more->colors, 3, growing, more->vertex_count, vertices, arena);

    size_t triangles = capacity_for((size_t)mesh->triangle_count + more->triangle_count, growing->triangle_capacity);
    if (triangles > growing->triangle_capacity) {
        size_t bytes = 3 * sizeof(uint32_t);
        mesh->indices = arena_resize(arena, mesh->indices, growing->triangle_capacity * bytes, triangles * bytes);
    }
    uint32_t *indices = mesh->indices + 3 * (size_t)mesh->triangle_count;
    for (size_t i = 0; i < 3 * (size_t)more->triangle_count; i++) {
        indices[i] = mesh->vertex_count + more->indices[i];
    }
    mesh->vertex_count += more->vertex_count;
    mesh->triangle_count += more->triangle_count;
    growing->vertex_capacity = vertices;
    growing->triangle_capacity = triangles;
}

GrowingMesh growing_mesh_start(const Mesh *first, Arena *arena) {
    GrowingMesh growing = {.mesh = ARENA_NEW(arena, Mesh)};
    append(&growing, first, arena);
    return growing;
}

bool growing_mesh_append(GrowingMesh *growing, const Mesh *more, Arena *arena) {
    const Mesh *mesh = growing->mesh;
    if (!mesh || (size_t)mesh->triangle_count + more->triangle_count > FULL_TRIANGLES ||
        !mesh->normals != !more->normals || !mesh->uvs != !more->uvs || !mesh->colors != !more->colors) {
        return false;
    }
    append(growing, more, arena);
    return true;
}
