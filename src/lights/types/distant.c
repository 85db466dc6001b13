// The sun: parallel light, or a disc at infinity.
#include "lights/light_type.h"
#include "math/frame.h"
#include "math/warp.h"

typedef struct DistantLight {
    Light base;
    Sun sun;

    Vec3 radiance;
    float cap; // 1 - cos(radius)
} DistantLight;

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

    if (light->sun.radius > 0) {
        light->cap = 2 * square(sinf(radius / 2));
        light->radiance = light->sun.irradiance / (PI * square(sinf(radius)));
    }
    return &light->base;
}

static void stop_at_opening(const Aggregate *openings, const SampleContext *context, Mask active, LightSample *sample) {
    const float shortfall = 1e-3f;
    Ray ray = ray_where(active, endless_ray(context->position, sample->direction, context->time));
    Hit hit;
    sample->pdf = vselect(aggregate_intersect(openings, &ray, &hit), sample->pdf, 0);
    sample->distance = hit.distance * (1 - shortfall);
    light_make_unhittable(sample, active);
}

static LightSample sample(const Light *base, const SampleContext *context, Float2 u, Mask active) {
    const DistantLight *light = (const DistantLight *)base;
    LightSample result = {splat3(light->sun.direction),
                          splat3(light->sun.irradiance),
                          splat(INFINITY),
                          splat(1),
                          .is_delta = mask_if(light->cap == 0),
                          .is_sun = ALL_LANES};
    if (light->cap > 0) {
        Frame frame = frame_about(result.direction);
        result.direction = frame_to_world(&frame, warp_cone(splat(light->cap), u.x, u.y));
        result.radiance = splat3(light->radiance);
        result.pdf = splat(1 / (2 * PI * light->cap));
    }
    if (base->openings) {
        stop_at_opening(base->openings, context, active, &result);
    }
    return result;
}

static LightHit escape(const Light *base, Float3 direction, const SampleContext *from, Mask weighed) {
    (void)from;
    const DistantLight *light = (const DistantLight *)base;
    Float3 chord = sub3(direction, light->sun.direction); // keeps the precision that a cosine near 1 loses
    Mask meets = dot3(chord, chord) < 2 * light->cap;
    return (LightHit){select3(meets, light->radiance, 0.0f), vselect(meets & weighed, 1 / (2 * PI * light->cap), 0),
                      .is_sun = true};
}

static float estimate_irradiance(const Light *base) {
    return color_luminance(((const DistantLight *)base)->sun.irradiance);
}

static Sun as_sun(const Light *base) {
    return ((const DistantLight *)base)->sun;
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
    .irradiance = estimate_irradiance,
    .escape = escape,
    .as_sun = as_sun,
};
