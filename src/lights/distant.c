// lights/distant.c: the sun: parallel light, or a disc at infinity.
#include "lights/light_type.h"
#include "math/frame.h"
#include "math/warp.h"

typedef struct DistantLight {
    Light base;
    Sun sun;
    Frame frame;
    Vec3 radiance;
    float cap; // 1 - cos(radius)
} DistantLight;

extern const LightType light_distant;

static const float SMALLEST_RADIUS = 1e-4f; // radians; single precision cannot tell whether a ray hits a smaller disc

static Light *create(Load *load, const Params *params, const Transform *to_world) {
    Vec3 travel;
    if (!light_aim(load, params, to_world, &travel)) {
        return NULL;
    }
    float illuminance = params_float(params, "illuminance");
    float radius = radians(params_float(params, "angle")) / 2;
    DistantLight *light = ARENA_NEW(load->arena, DistantLight);
    light->sun = (Sun){
        .direction = -travel,
        .irradiance = params_vec3(params, "L") * params_vec3(params, "scale") * (illuminance > 0 ? illuminance : 1),
        .radius = radius < SMALLEST_RADIUS ? 0 : radius,
    };
    light->frame = frame_about(-travel);
    if (light->sun.radius > 0) {
        light->cap = 2 * square(sinf(radius / 2));
        light->radiance = light->sun.irradiance / (PI * square(sinf(radius)));
    }
    return &light->base;
}

static bool stop_at_opening(const Aggregate *openings, const SampleContext *context, LightSample *sample) {
    const float shortfall = 1e-3f;
    Hit hit;
    if (!aggregate_intersect(openings, &(Ray){context->position, sample->direction, INFINITY, context->time}, &hit)) {
        return false;
    }
    sample->distance = hit.distance * (1 - shortfall);
    light_make_unhittable(sample);
    return true;
}

static bool sample(const Light *base, const SampleContext *context, Vec2 u, LightSample *result) {
    const DistantLight *light = (const DistantLight *)base;
    *result = (LightSample){.distance = INFINITY, .is_sun = true, .is_delta = light->cap == 0};
    if (result->is_delta) {
        result->direction = light->sun.direction;
        result->radiance = light->sun.irradiance;
        result->pdf = 1;
    } else {
        result->direction = frame_to_world(&light->frame, warp_cone(light->cap, u.x, u.y));
        result->radiance = light->radiance;
        result->pdf = 1 / (2 * PI * light->cap);
    }
    return !base->openings || stop_at_opening(base->openings, context, result);
}

static LightHit escape(const Light *base, Vec3 direction, const SampleContext *from) {
    const DistantLight *light = (const DistantLight *)base;
    Vec3 chord = direction - light->sun.direction; // keeps the precision that a cosine near 1 loses
    if (!(vec3_dot(chord, chord) < 2 * light->cap)) {
        return (LightHit){.is_sun = true};
    }
    return (LightHit){.radiance = light->radiance, .pdf = from ? 1 / (2 * PI * light->cap) : 0, .is_sun = true};
}

static float strength(const Light *base) {
    return color_luminance(((const DistantLight *)base)->sun.irradiance);
}

void light_confine_sun(Light *sun, const Aggregate *openings) {
    assert(sun->type == &light_distant);
    sun->openings = openings;
}

bool light_as_sun(const Light *light, Sun *sun) {
    if (light->type != &light_distant) {
        return false;
    }
    *sun = ((const DistantLight *)light)->sun;
    return true;
}

const LightType light_distant = {
    .info =
        {.name = "distant",
         .doc = "A sun: light from one direction, or from a disc at infinity.",
         .params =
             (const ParamSpec[]){
                 {.name = "L", .kind = PARAM_COLOR, .fallback = "1", .doc = "Irradiance on a surface that faces it."},
                 {.name = "from", .kind = PARAM_VECTOR, .fallback = "0 0 0", .doc = "The light travels from here..."},
                 {.name = "to", .kind = PARAM_VECTOR, .fallback = "0 0 1", .doc = "...toward here."},
                 {.name = "illuminance",
                  .kind = PARAM_FLOAT,
                  .fallback = "0",
                  .doc = "If positive, multiplies the light."},
                 {.name = "angle",
                  .kind = PARAM_FLOAT,
                  .fallback = "0",
                  .max = 180,
                  .doc = "The disc's diameter in degrees, at the same irradiance. The real sun's is 0.53."},
                 {0},
             }},
    .create = create,
    .sample = sample,
    .strength = strength,
    .escape = escape,
};
