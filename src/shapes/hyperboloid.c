// Shape "hyperboloid".
#include "shapes/lathe.h"

static Mesh *make_mesh(MeshRequest *request) {
    return lathe_line(request, params_vec3(request->params, "p1"), params_vec3(request->params, "p2"),
                      LATHE_CURVED_ROWS);
}

const ShapeType shape_hyperboloid = {
    .info.name = "hyperboloid",
    .info.doc = "The surface that a line sweeps as it turns about the z axis.",
    .info.params =
        (const ParamSpec[]){
            {"p1", PARAM_VECTOR, "0 0 0", .doc = "One end of the line."},
            {"p2", PARAM_VECTOR, "1 1 1", .doc = "The other end."},
            LATHE_PHIMAX_PARAM,
            {0},
        },
    .make_mesh = make_mesh,
    .is_quadric = true,
};
