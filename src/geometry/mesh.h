// geometry/mesh.h: triangle meshes.
#pragma once

#include "math/transform.h"

// Every array lies in an arena. A triangle's front is the side of (p1 - p0) x (p2 - p0), unless there are normals.
typedef struct Mesh {
    uint32_t vertex_count, triangle_count;
    float *positions;             // 3 a vertex
    float *normals;               // 3 a vertex, or NULL
    float *uvs;                   // 2 a vertex, or NULL
    float *colors;                // 3 a vertex, linear, or NULL
    uint32_t *indices;            // 3 a triangle, each below `vertex_count`
    uint32_t triangles_per_patch; // how many in a row are one shape to pbrt, and share an emitter's power; 0 means 1
} Mesh;

typedef enum MeshExtras { MESH_NORMALS = 1, MESH_UVS = 2, MESH_COLORS = 4 } MeshExtras;

// With zeroed arrays; `extras` is a set of MeshExtras.
MUST_USE Mesh *mesh_create(Arena *arena, uint32_t vertex_count, uint32_t triangle_count, unsigned extras);

// Has its own positions and normals, and shares the rest.
MUST_USE Mesh *mesh_clone(const Mesh *mesh, Arena *arena);

static inline Vec3 mesh_position(const Mesh *mesh, uint32_t vertex) {
    return vec3_load_padded(mesh->positions + 3 * (size_t)vertex);
}

static inline void mesh_corners(const Mesh *mesh, uint32_t triangle, Vec3 corners[3]) {
    const uint32_t *index = mesh->indices + 3 * (size_t)triangle;
    for (int i = 0; i < 3; i++) {
        corners[i] = mesh_position(mesh, index[i]);
    }
}

Bounds mesh_bounds(const Mesh *mesh);
void mesh_transform(Mesh *mesh, const Transform *transform);

// Sets the normals from the triangles, weighted by area. Vertices at the same position get the same normal.
void mesh_smooth_normals(Mesh *mesh, Arena *arena);
