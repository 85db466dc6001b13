// Shape "sphere". A whole one is traced exactly; one with parts cut away becomes a mesh.
#include "shapes/lathe.h"

// The heights of the lower and upper cuts, as fractions of the radius.
static Vec2 cuts(const Params *params) {
    float radius = params_float(params, "radius");
    float low = params_given(params, "zmin") ? clampf(params_float(params, "zmin") / radius, -1, 1) : -1;
    float high = params_given(params, "zmax") ? clampf(params_float(params, "zmax") / radius, -1, 1) : 1;
    return (Vec2){minf(low, high), maxf(low, high)};
}

bool sphere_is_whole(const Params *params) {
    Vec2 cut = cuts(params);
    return cut.x <= -1 && cut.y >= 1 && params_float(params, "phimax") >= 360;
}

static ProfilePoint meridian(const Params *params, float fraction) {
    Vec2 cut = cuts(params);
    float latitude = asinf(cut.x) * (1 - fraction) + asinf(cut.y) * fraction;
    float height = sinf(latitude);
    float width = maxf(cosf(latitude), 0);
    return (ProfilePoint){vec3(width, 0, height) * params_float(params, "radius"), vec3(-height, 0, width), fraction};
}

static Mesh *make_mesh(MeshRequest *request) {
    return lathe_profile(request, meridian, LATHE_CURVED_ROWS);
}

const ShapeType shape_sphere = {
    .info.name = "sphere",
    .info.doc = "A sphere about the origin. A whole one is traced exactly; a cut or deformed one becomes a mesh.",
    .info.params =
        (const ParamSpec[]){
            {"radius", PARAM_FLOAT, "1", .min = 0, .max = INFINITY, .doc = "Its radius."},
            {"zmin", PARAM_FLOAT, .doc = "What lies below this is cut away."},
            {"zmax", PARAM_FLOAT, .doc = "What lies above this is cut away."},
            LATHE_PHIMAX_PARAM,
            {0},
        },
    .make_mesh = make_mesh,
    .is_quadric = true,
};
