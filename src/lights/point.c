// lights/point.c: a lamp that shines equally in all directions.
#include "lights/bulb.h"

typedef struct PointLight {
    Light base;
    Bulb bulb;
} PointLight;

static Light *create(Load *load, const Params *params, const Transform *to_world) {
    PointLight *light = ARENA_NEW(load->arena, PointLight);
    light->bulb = bulb_create(params, to_world, 4 * PI);
    return &light->base;
}

static bool sample(const Light *light, const SampleContext *context, Vec2 u, LightSample *result) {
    return bulb_sample(&((const PointLight *)light)->bulb, context, u, result);
}

static LightBounds light_bounds(const Light *light) {
    return bulb_light_bounds(&((const PointLight *)light)->bulb);
}

const LightType light_point = {
    .info = {.name = "point",
             .doc = "A lamp that shines equally in all directions, and cannot itself be seen.",
             .params = (const ParamSpec[]){BULB_PARAMS, {0}}},
    .create = create,
    .sample = sample,
    .light_bounds = light_bounds,
};
