// A lamp whose intensity in each direction comes from a picture.
#include "lights/environment_map.h"
#include "lights/light_type.h"

typedef struct GoniometricLight {
    Light base;
    Transform to_light;

    EnvironmentMap pattern;
    float mean; // luminance of the pattern
} GoniometricLight;

static Light *create(Load *load, const Params *params, const Transform *to_world) {
    GoniometricLight *light = ARENA_NEW(load->arena, GoniometricLight);
    if (!light_invert(load, params, to_world, &light->to_light) ||
        !environment_map_read(load, params, &light->pattern)) {
        return NULL;
    }

    light->mean = light->pattern.image.pixels ? environment_map_measure(&light->pattern).mean : 1;
    Vec3 intensity = params_vec3(params, "I") * params_vec3(params, "scale");
    light->base.bulb = bulb_at(to_world->origin, intensity * light_power_factor(params, 4 * PI * light->mean));
    return &light->base;
}

static Float3 pattern(const Light *base, Float3 outward) {
    const GoniometricLight *light = (const GoniometricLight *)base;
    if (!light->pattern.image.pixels) {
        return splat3(1.0f);
    }
    Float3 local = normalize3(move_vector(&light->to_light, outward));
    Float3 pole_on_y = float3(vx(local), vz(local), vy(local));
    return xyz(environment_map_texel(&light->pattern, environment_map_point(&light->pattern, pole_on_y)));
}

static LightBounds light_bounds(const Light *base) {
    const GoniometricLight *light = (const GoniometricLight *)base;
    return glow_at(base->bulb.position, color_luminance(base->bulb.intensity) * light->mean);
}

const LightType light_goniometric = {
    .info =
        {.name = "goniometric",
         .doc = "A lamp at the origin whose intensity in each direction comes from a picture, with its pole on +y.",
         .params =
             (const ParamSpec[]){
                 ENVIRONMENT_MAP_PARAMS,
                 {.name = "I", .kind = PARAM_COLOR, .fallback = "1", .doc = "Intensity where the picture is white."},
                 POWER_PARAM,
                 {0},
             }},
    .create = create,
    .pattern = pattern,
    .light_bounds = light_bounds,
};
