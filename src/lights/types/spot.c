// A lamp that shines into a cone.
#include "lights/light_type.h"

typedef struct SpotLight {
    Light base;

    Transform to_light; // a scale that is not uniform makes the cone oval
    Vec3 axis_light, axis_world;
    float cos_inner, cos_outer;
    bool is_quartic, is_round;
} SpotLight;

static bool keeps_angles(const Transform *t) {
    float size2 = vec3_dot(t->x, t->x);
    Vec3 lengths2 = vec3(size2, vec3_dot(t->y, t->y), vec3_dot(t->z, t->z));
    Vec3 shears = vec3(vec3_dot(t->x, t->y), vec3_dot(t->y, t->z), vec3_dot(t->z, t->x));
    return vec3_largest(vec3_abs(lengths2 - size2) + vec3_abs(shears)) < 1e-5f * size2;
}

static Light *create(Load *load, const Params *params, const Transform *to_world) {
    SpotLight *light = ARENA_NEW(load->arena, SpotLight);
    if (!light_invert(load, params, to_world, &light->to_light) ||
        !light_aim(load, params, to_world, &light->axis_world)) {
        return NULL;
    }
    float outer = clampf(params_float(params, "coneangle"), 0, 180);
    float inner = clampf(outer - params_float(params, "conedeltaangle"), -outer, outer);
    light->axis_light = vec3_normalize(params_vec3(params, "to") - params_vec3(params, "from"));
    light->cos_outer = cosf(radians(outer));
    light->cos_inner = cosf(radians(inner));
    light->is_quartic = strcmp(params_string(params, "falloff"), "quartic") == 0;
    light->is_round = keeps_angles(to_world);
    float edge_mean = light->is_quartic ? 0.2f : 0.5f;
    float solid_angle = 2 * PI * (1 - light->cos_inner + edge_mean * (light->cos_inner - light->cos_outer));
    light->base.bulb = bulb_create(params, to_world, solid_angle);
    return &light->base;
}

static Float3 pattern(const Light *base, Float3 outward) {
    const SpotLight *light = (const SpotLight *)base;
    Float3 local = move_vector(&light->to_light, outward);
    Float cosine = dot3(local, light->axis_light) / length3(local);
    Float t = vsaturate((cosine - light->cos_outer) / (light->cos_inner - light->cos_outer));
    return splat3(light->is_quartic ? vsquare(t * t) : vease(t));
}

static LightBounds light_bounds(const Light *base) {
    const SpotLight *light = (const SpotLight *)base;
    LightBounds result = bulb_light_bounds(&base->bulb);
    if (light->is_round && light->cos_outer > 0) {
        result.axis = light->axis_world;
        result.cos_cutoff = light->cos_outer;
    }
    return result;
}

const LightType light_spot = {
    .info = {.name = "spot",
             .doc = "A lamp that shines into a cone, and cannot itself be seen.",
             .params =
                 (const ParamSpec[]){
                     BULB_PARAMS,
                     {.name = "to", .kind = PARAM_VECTOR, .fallback = "0 0 1", .doc = "The point that it aims at."},
                     {.name = "coneangle",
                      .kind = PARAM_FLOAT,
                      .fallback = "30",
                      .doc = "From the axis to the edge of the light, in degrees."},
                     {.name = "conedeltaangle",
                      .kind = PARAM_FLOAT,
                      .fallback = "5",
                      .doc = "Width of the soft edge, in degrees."},
                     {.name = "falloff",
                      .kind = PARAM_STRING,
                      .fallback = "smoothstep",
                      .choices = "smoothstep quartic",
                      .doc = "Curve of the soft edge: pbrt-v4's or pbrt-v3's."},
                     {0},
                 }},
    .create = create,
    .pattern = pattern,
    .light_bounds = light_bounds,
};
