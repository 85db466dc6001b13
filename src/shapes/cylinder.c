// Shape "cylinder".
#include "shapes/lathe.h"

static Mesh *make_mesh(MeshRequest *request) {
    float radius = params_float(request->params, "radius");
    float one_end = params_float(request->params, "zmin");
    float other_end = params_float(request->params, "zmax");
    return lathe_line(request, vec3(radius, 0, minf(one_end, other_end)), vec3(radius, 0, maxf(one_end, other_end)), 1);
}

const ShapeType shape_cylinder = {
    .info.name = "cylinder",
    .info.doc = "A tube about the z axis, open at both ends.",
    .info.params =
        (const ParamSpec[]){
            {"radius", PARAM_FLOAT, "1", .min = 0, .max = INFINITY, .doc = "Its radius."},
            {"zmin", PARAM_FLOAT, "-1", .doc = "Its lower end."},
            {"zmax", PARAM_FLOAT, "1", .doc = "Its upper end."},
            LATHE_PHIMAX_PARAM,
            {0},
        },
    .make_mesh = make_mesh,
    .is_quadric = true,
};
