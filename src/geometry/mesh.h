// geometry/mesh.h: triangle meshes.
#pragma once

#include "geometry/attributes.h"
#include "math/transform64.h"

// Every array lies in an arena. A triangle's front is the side of (p1 - p0) x (p2 - p0), unless there are normals.
typedef struct Mesh {
    uint32_t vertex_count, triangle_count;
    float *positions;  // 3 a vertex
    float *normals;    // 3 a vertex, or NULL
    float *uvs;        // 2 a vertex, or NULL
    float *colors;     // 3 a vertex, linear, or NULL
    uint32_t *indices; // 3 a triangle, each below `vertex_count`
    // 4 a vertex, or NULL. The bitangent is the normal cross the tangent, times the fourth. Where that is 0, both are
    // turned to face the way that u and v grow.
    float *tangents;
    VertexData *data;
    int data_count;
    Point64 origin;               // has been taken from positions that lie far out, to keep them precise
    bool is_analytic;             // it stands for a shape that pbrt does not cut into triangles
    uint32_t triangles_per_patch; // how many in a row are one shape to pbrt, and share an emitter's power; 0 means 1
} Mesh;

typedef enum MeshExtras { MESH_NORMALS = 1, MESH_UVS = 2, MESH_COLORS = 4 } MeshExtras;

// With zeroed arrays; `extras` is a set of MeshExtras.
MUST_USE Mesh *mesh_create(Arena *arena, uint32_t vertex_count, uint32_t triangle_count, unsigned extras);

// Has its own positions, normals and tangents, and shares the rest.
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

// Returns the zeroed values.
float *mesh_add_data(Mesh *mesh, const char *name, int size, Arena *arena);

// A mesh without triangles, whose vertex i is a copy of vertex `sources[i]`.
MUST_USE Mesh *mesh_gather(const Mesh *mesh, const uint32_t *sources, uint32_t count, Arena *arena);

// Whether most of the mesh is open sheets, which cannot hold a solid. A few holes do not make it so.
bool mesh_is_sheet(const Mesh *mesh, Arena *arena);

// For each vertex, the first one at the same position.
const uint32_t *mesh_find_twins(const Mesh *mesh, Arena *arena);

Bounds mesh_bounds(const Mesh *mesh);
void mesh_transform(Mesh *mesh, const Transform *transform);

// Sets the normals from the triangles, weighted by area. Vertices at the same position get the same normal.
void mesh_smooth_normals(Mesh *mesh, Arena *arena);
