// Shape "cone".
#include "shapes/lathe.h"

enum { ROWS = 8 }; // with one, the normals would twist along each long triangle

static Mesh *make_mesh(MeshRequest *request) {
    Vec3 rim = vec3(params_float(request->params, "radius"), 0, 0);
    return lathe_line(request, rim, vec3(0, 0, params_float(request->params, "height")), ROWS);
}

const ShapeType shape_cone = {
    .info.name = "cone",
    .info.doc = "A cone about the z axis, with its open base at z = 0.",
    .info.params =
        (const ParamSpec[]){
            {"radius", PARAM_FLOAT, "1", .min = 0, .max = INFINITY, .doc = "The radius of its base."},
            {"height", PARAM_FLOAT, "1", .doc = "Where its tip lies on the z axis."},
            LATHE_PHIMAX_PARAM,
            {0},
        },
    .make_mesh = make_mesh,
    .is_quadric = true,
};
