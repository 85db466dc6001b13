// Shape "trianglemesh": triangles listed in the scene file.
#include "shapes/vertices.h"

// A larger mesh keeps the arrays that were parsed. A smaller one is copied, so that the rest of its list can go.
enum { LARGEST_COPIED = 1 << 14 };

static void *keep(const MeshRequest *request, void *numbers, size_t count) {
    return !numbers || request->keeps_scratch ? numbers : arena_copy(request->arena, numbers, count * sizeof(float));
}

static Mesh *make_mesh(MeshRequest *request) {
    const Param *positions = params_find(request->params, "P");
    const Param *indices = params_find(request->params, "indices");
    size_t vertex_count = positions->count / 3;
    if (indices->is_fallback && vertex_count != 3) {
        diag_error(request->diag, request->params->place, "a mesh needs 'indices' unless it is one triangle");
        return NULL;
    }
    size_t triangle_count = indices->count / 3;
    if (!vertices_check_size(request, (double)vertex_count, (double)triangle_count) ||
        !vertices_check_indices(request, vertex_count)) {
        return NULL;
    }
    request->keeps_scratch = vertex_count > LARGEST_COPIED;
    Mesh *mesh = ARENA_NEW(request->arena, Mesh);
    *mesh = (Mesh){
        .vertex_count = vertex_count,
        .triangle_count = triangle_count,
        .positions = keep(request, positions->floats, positions->count),
        .normals = keep(request, vertices_attribute(request, "N", 3, vertex_count), 3 * vertex_count),
        .uvs = keep(request, vertices_attribute(request, "uv", 2, vertex_count), 2 * vertex_count),
        .indices = keep(request, indices->integers, indices->count),
    };
    return mesh;
}

const ShapeType shape_trianglemesh = {
    .info.name = "trianglemesh",
    .info.doc = "Triangles listed in the scene file.",
    .info.params =
        (const ParamSpec[]){
            {"P", PARAM_FLOATS, .required = true, .group = 3, .doc = "The vertices' positions."},
            {"indices", PARAM_INTS, "0 1 2", .group = 3, .doc = "Three vertices for each triangle."},
            {"N", PARAM_FLOATS, .group = 3, .doc = "A normal for each vertex. Without them the mesh is faceted."},
            {"uv", PARAM_FLOATS, .group = 2, .doc = "Texture coordinates for each vertex."},
            {"S", PARAM_FLOATS},
            {"faceIndices", PARAM_INTS},
            {0},
        },
    .make_mesh = make_mesh,
};
