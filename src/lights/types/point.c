// A lamp that shines equally in all directions.
#include "lights/light_type.h"

static Light *create(Load *load, const Params *params, const Transform *to_world) {
    Light *light = ARENA_NEW(load->arena, Light);
    light->bulb = bulb_create(params, to_world, 4 * PI);
    return light;
}

static LightBounds light_bounds(const Light *light) {
    return bulb_light_bounds(&light->bulb);
}

const LightType light_point = {
    .info = {.name = "point",
             .doc = "A lamp that shines equally in all directions, and cannot itself be seen.",
             .params = (const ParamSpec[]){BULB_PARAMS, {0}}},
    .create = create,

    .light_bounds = light_bounds,
};
