// Shape "paraboloid".
#include "shapes/lathe.h"

// Steps are even in the radius, because the curve bends most at its tip.
static ProfilePoint parabola(const Params *params, float fraction) {
    float radius = params_float(params, "radius");
    float low = maxf(minf(params_float(params, "zmin"), params_float(params, "zmax")), 0);
    float high = maxf(params_float(params, "zmin"), params_float(params, "zmax"));
    float width = lerp(sqrtf(saturate(low / high)), 1, fraction);
    float z = high * square(width);
    return (ProfilePoint){vec3(radius * width, 0, z), vec3(radius, 0, 2 * high * width),
                          saturate((z - low) / (high - low))};
}

static Mesh *make_mesh(MeshRequest *request) {
    return lathe_profile(request, parabola, LATHE_CURVED_ROWS);
}

const ShapeType shape_paraboloid = {
    .info.name = "paraboloid",
    .info.doc = "A bowl about the z axis, with its tip at the origin.",
    .info.params =
        (const ParamSpec[]){
            {"radius", PARAM_FLOAT, "1", .min = 0, .max = INFINITY, .doc = "Its radius at `zmax`."},
            {"zmin", PARAM_FLOAT, "0", .doc = "What lies below this is cut away."},
            {"zmax", PARAM_FLOAT, "1", .doc = "The height of its rim."},
            LATHE_PHIMAX_PARAM,
            {0},
        },
    .make_mesh = make_mesh,
    .is_quadric = true,
};
