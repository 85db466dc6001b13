#include "shapes/vertices.h"

#include "base/limits.h"

bool vertices_check_indices(const MeshRequest *request, size_t vertex_count) {
    const Param *indices = params_find(request->params, "indices");
    for (size_t i = 0; i < indices->count; i++) {
        if (indices->integers[i] < 0 || (size_t)indices->integers[i] >= vertex_count) {
            return diag_error(request->diag, indices->name_place, "'indices' names vertex %d, but 'P' has only %zu",
                              indices->integers[i], vertex_count);
        }
    }
    return true;
}

float *vertices_attribute(const MeshRequest *request, const char *name, size_t size, size_t vertex_count) {
    const Param *param = params_find(request->params, name);
    if (!param || param->count == 0) {
        return NULL;
    }
    if (param->count != size * vertex_count) {
        diag_warning(request->diag, param->name_place, "'%s' is for %zu vertices, but 'P' has %zu", name,
                     param->count / size, vertex_count);
    }
    return param->count >= size * vertex_count ? param->floats : NULL;
}

bool vertices_check_size(const MeshRequest *request, double vertex_count, double triangle_count) {
    if (vertex_count > LIMIT_MESH_ELEMENTS || triangle_count > LIMIT_MESH_ELEMENTS) {
        return diag_error(request->diag, request->params->place,
                          "this shape would have %.0f vertices and %.0f triangles; the limit is %d of each",
                          vertex_count, triangle_count, LIMIT_MESH_ELEMENTS);
    }
    return true;
}
