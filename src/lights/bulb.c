#include "lights/bulb.h"

#include "lights/light_type.h"

Bulb bulb_create(const Params *params, const Transform *to_world, float solid_angle) {
    float range = params_float(params, "range");
    return (Bulb){
        .position = transform_point(to_world, params_vec3(params, "from")),
        .intensity = params_vec3(params, "I") * params_vec3(params, "scale") * light_power_factor(params, solid_angle),
        .radius = params_float(params, "radius"),
        .core = params_float(params, "core"),
        .range = range > 0 ? range : INFINITY,
    };
}

LightBounds bulb_light_bounds(const Bulb *bulb) {
    LightBounds light_bounds = glow_at(bulb->position, color_luminance(bulb->intensity));
    light_bounds.bounds = (Bounds){bulb->position - bulb->radius, bulb->position + bulb->radius};
    light_bounds.core = bulb->core;
    light_bounds.range = bulb->range;
    return light_bounds;
}
