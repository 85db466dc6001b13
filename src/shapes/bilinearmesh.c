// Shape "bilinearmesh": patches of four corners, cut as finely as their twist needs.
#include "shapes/grid.h"
#include "shapes/vertices.h"

enum { MOST_STEPS = 16 };
static const float TOLERANCE = 0.002f; // of a patch's diagonal

typedef struct Patches {
    const float *positions, *normals, *uvs;
    const int32_t *corners; // (0, 0), (1, 0), (0, 1), (1, 1)
} Patches;

static Vec3 blend(const float *values, size_t size, const int32_t *corners, float u, float v) {
    Vec3 at[4];
    for (int i = 0; i < 4; i++) {
        at[i] = vec3_load_padded(values + size * corners[i]);
    }
    return (at[0] * (1 - u) + at[1] * u) * (1 - v) + (at[2] * (1 - u) + at[3] * u) * v;
}

// Two triangles are off by a quarter of the twist, and the error falls with the square of the steps.
static uint32_t steps_for(const Patches *patches, const int32_t *corners) {
    Vec3 p[4];
    for (int i = 0; i < 4; i++) {
        p[i] = vec3_load(patches->positions + 3 * (size_t)corners[i]);
    }
    float error = vec3_length(p[0] + p[3] - p[1] - p[2]) / 4;
    float size = maxf(vec3_length(p[3] - p[0]), vec3_length(p[2] - p[1]));
    return (uint32_t)clampf(ceilf(sqrtf(error / (TOLERANCE * size))), 1, MOST_STEPS);
}

static Vec3 normal_at(const Patches *patches, const int32_t *corners, float u, float v) {
    if (patches->normals) {
        return blend(patches->normals, 3, corners, u, v);
    }
    const float *p = patches->positions;
    Vec3 along_u = blend(p, 3, corners, 1, v) - blend(p, 3, corners, 0, v);
    Vec3 along_v = blend(p, 3, corners, u, 1) - blend(p, 3, corners, u, 0);
    Vec3 diagonal = blend(p, 3, corners, 1, 1) - blend(p, 3, corners, 0, 0);
    Vec3 overall = vec3_cross(diagonal, blend(p, 3, corners, 0, 1) - blend(p, 3, corners, 1, 0));
    return vec3_normalize_or(vec3_cross(along_u, along_v), vec3_normalize_or(overall, vec3(0, 0, 1)));
}

// Returns the vertex after its last.
static size_t write_vertices(const Patches *patches, const int32_t *corners, uint32_t steps, Mesh *mesh,
                             size_t vertex) {
    for (uint32_t row = 0; row <= steps; row++) {
        for (uint32_t column = 0; column <= steps; column++, vertex++) {
            float u = (float)column / (float)steps;
            float v = (float)row / (float)steps;
            vec3_store(mesh->positions + 3 * vertex, blend(patches->positions, 3, corners, u, v));
            vec3_store(mesh->normals + 3 * vertex, normal_at(patches, corners, u, v));
            Vec3 uv = patches->uvs ? blend(patches->uvs, 2, corners, u, v) : vec3(u, v, 0);
            mesh->uvs[2 * vertex] = uv[0];
            mesh->uvs[2 * vertex + 1] = uv[1];
        }
    }
    return vertex;
}

static Mesh *make_mesh(MeshRequest *request) {
    const Param *positions = params_find(request->params, "P");
    const Param *indices = params_find(request->params, "indices");
    size_t corner_count = positions->count / 3;
    if (indices->is_fallback && corner_count != 4) {
        diag_error(request->diag, request->params->place, "a bilinear mesh needs 'indices' unless it is one patch");
        return NULL;
    }
    if (!vertices_check_indices(request, corner_count)) {
        return NULL;
    }
    Patches patches = {positions->floats, vertices_attribute(request, "N", 3, corner_count),
                       vertices_attribute(request, "uv", 2, corner_count), indices->integers};
    size_t vertex_count = 0;
    size_t triangle_count = 0;
    for (size_t i = 0; i < indices->count; i += 4) {
        size_t steps = steps_for(&patches, patches.corners + i);
        vertex_count += (steps + 1) * (steps + 1);
        triangle_count += 2 * steps * steps;
    }
    if (!vertices_check_size(request, (double)vertex_count, (double)triangle_count)) {
        return NULL;
    }
    Mesh *mesh = mesh_create(request->arena, vertex_count, triangle_count, MESH_NORMALS | MESH_UVS);
    mesh->triangles_per_patch = triangle_count / MAX(indices->count / 4, 1); // exact unless they differ in curvature
    uint32_t *triangles = mesh->indices;
    for (size_t i = 0, vertex = 0; i < indices->count; i += 4) {
        uint32_t steps = steps_for(&patches, patches.corners + i);
        triangles = grid_triangles(triangles, vertex, steps, steps);
        vertex = write_vertices(&patches, patches.corners + i, steps, mesh, vertex);
    }
    return mesh;
}

const ShapeType shape_bilinearmesh = {
    .info.name = "bilinearmesh",
    .info.doc = "Patches of four corners, which need not be flat.",
    .info.params =
        (const ParamSpec[]){
            {"P", PARAM_FLOATS, .required = true, .group = 3, .doc = "The vertices' positions."},
            {"indices", PARAM_INTS, "0 1 2 3", .group = 4,
             .doc = "Four vertices for each patch: at uv (0, 0), (1, 0), (0, 1) and (1, 1)."},
            {"N", PARAM_FLOATS, .group = 3, .doc = "A normal for each vertex."},
            {"uv", PARAM_FLOATS, .group = 2, .doc = "Texture coordinates for each vertex."},
            {"faceIndices", PARAM_INTS},
            {0},
        },
    .make_mesh = make_mesh,
};
