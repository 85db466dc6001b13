#include "lights/bulb.h"

#include "math/warp.h"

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

bool bulb_sample(const Bulb *bulb, const SampleContext *context, Vec2 u, LightSample *sample) {
    // The brightness goes by the centre, so that a radius adds noise to shadows' edges alone.
    Vec3 offset = bulb->position - context->position;
    float distance2 = vec3_dot(offset, offset);
    float fade = 1 - square(distance2 / square(bulb->range)); // as glTF's KHR_lights_punctual advises
    Vec3 position = bulb->position;
    if (bulb->radius > 0) {
        position += bulb->radius * warp_sphere(u.x, u.y);
    }
    float spread = distance2 + square(bulb->core) + square(bulb->radius);
    if (!(fade > 0) || !light_sample_position(position, context, sample)) {
        return false;
    }
    sample->radiance = bulb->intensity * (fade / spread);
    return true;
}

LightBounds bulb_light_bounds(const Bulb *bulb) {
    LightBounds light_bounds = glow_at(bulb->position, color_luminance(bulb->intensity));
    light_bounds.bounds = (Bounds){bulb->position - bulb->radius, bulb->position + bulb->radius};
    light_bounds.core = bulb->core;
    light_bounds.range = bulb->range;
    return light_bounds;
}
