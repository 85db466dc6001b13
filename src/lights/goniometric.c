// lights/goniometric.c: a lamp whose intensity in each direction comes from a picture.
#include "lights/environment_map.h"
#include "lights/light_type.h"

typedef struct GoniometricLight {
    Light base;
    Transform to_light;
    Vec3 position, intensity;
    EnvironmentMap pattern;
    float mean; // luminance of the pattern
} GoniometricLight;

static Light *create(Load *load, const Params *params, const Transform *to_world) {
    GoniometricLight *light = ARENA_NEW(load->arena, GoniometricLight);
    if (!light_invert(load, params, to_world, &light->to_light) ||
        !environment_map_read(load, params, &light->pattern)) {
        return NULL;
    }
    light->position = to_world->origin;
    light->mean = light->pattern.image.pixels ? environment_map_measure(&light->pattern).mean : 1;
    light->intensity =
        params_vec3(params, "I") * params_vec3(params, "scale") * light_power_factor(params, 4 * PI * light->mean);
    return &light->base;
}

static bool sample(const Light *base, const SampleContext *context, Vec2 u, LightSample *result) {
    (void)u;
    const GoniometricLight *light = (const GoniometricLight *)base;
    if (!light_sample_position(light->position, context, result)) {
        return false;
    }
    result->radiance *= light->intensity;
    if (light->pattern.image.pixels) {
        Vec3 outward = vec3_normalize(transform_vector(&light->to_light, -result->direction));
        Vec3 pole_on_y = vec3(outward[0], outward[2], outward[1]);
        result->radiance *= environment_map_color(&light->pattern, environment_map_point(&light->pattern, pole_on_y));
    }
    return true;
}

static LightBounds light_bounds(const Light *base) {
    const GoniometricLight *light = (const GoniometricLight *)base;
    return glow_at(light->position, color_luminance(light->intensity) * light->mean);
}

const LightType light_goniometric = {
    .info =
        {.name = "goniometric",
         .doc = "A lamp at the origin whose intensity in each direction comes from a picture, with its pole on +y.",
         .params =
             (const ParamSpec[]){
                 ENVIRONMENT_MAP_PARAMS,
                 {.name = "I", .kind = PARAM_COLOR, .fallback = "1", .doc = "Intensity where the picture is white."},
                 {.name = "power",
                  .kind = PARAM_FLOAT,
                  .fallback = "0",
                  .doc = "If positive, scales the light to give off this much in all."},
                 {0},
             }},
    .create = create,
    .sample = sample,
    .light_bounds = light_bounds,
};
