// Shape "heightfield".
#include "shapes/grid.h"
#include "shapes/vertices.h"

static Mesh *make_mesh(MeshRequest *request) {
    size_t across = params_int(request->params, "nu");
    size_t along = params_int(request->params, "nv");
    const Param *heights = params_find(request->params, "Pz");
    if (heights->count != across * along) {
        diag_error(request->diag, heights->name_place, "'Pz' has %zu heights, but 'nu' times 'nv' is %zu",
                   heights->count, across * along);
        return NULL;
    }
    if (!vertices_check_size(request, (double)heights->count, 2.0 * (double)heights->count)) {
        return NULL;
    }
    Mesh *mesh = grid_create(request->arena, across - 1, along - 1, 0);
    for (size_t i = 0; i < heights->count; i++) {
        vec3_store(mesh->positions + 3 * i, vec3(mesh->uvs[2 * i], mesh->uvs[2 * i + 1], heights->floats[i]));
    }
    return mesh;
}

const ShapeType shape_heightfield = {
    .info.name = "heightfield",
    .info.doc = "A grid of heights over the unit square of x and y.",
    .info.params =
        (const ParamSpec[]){
            {"nu", PARAM_INT, .required = true, .min = 2, .max = INFINITY, .doc = "Heights along x."},
            {"nv", PARAM_INT, .required = true, .min = 2, .max = INFINITY, .doc = "Heights along y."},
            {"Pz", PARAM_FLOATS, .required = true, .doc = "The heights, row by row."},
            {0},
        },
    .make_mesh = make_mesh,
};
