// Shape "disk".
#include "shapes/lathe.h"

static Mesh *make_mesh(MeshRequest *request) {
    float height = params_float(request->params, "height");
    Vec3 rim = vec3(params_float(request->params, "radius"), 0, height);
    Vec3 hole = vec3(params_float(request->params, "innerradius"), 0, height);
    return lathe_line(request, rim, hole, 1);
}

const ShapeType shape_disk = {
    .info.name = "disk",
    .info.doc = "A disk or ring about the z axis, facing +z.",
    .info.params =
        (const ParamSpec[]){
            {"radius", PARAM_FLOAT, "1", .min = 0, .max = INFINITY, .doc = "Its radius."},
            {"innerradius", PARAM_FLOAT, "0", .min = 0, .max = INFINITY, .doc = "The radius of its hole."},
            {"height", PARAM_FLOAT, "0", .doc = "Where it lies on the z axis."},
            LATHE_PHIMAX_PARAM,
            {0},
        },
    .make_mesh = make_mesh,
    .is_quadric = true,
};
