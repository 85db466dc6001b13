// lights/light_type.h: what a kind of light provides. Private to this folder.
#pragma once

#include "image/image.h"
#include "lights/light.h"
#include "lights/tree.h"
#include "math/color.h"

// The first member of every light.
struct Light {
    const struct LightType *type;
    const Medium *medium;
    float importance;
    const Aggregate *openings; // of a confined sun; else NULL
};

typedef struct LightType {
    TypeInfo info;

    // `params` are bound. On failure, reports and returns NULL.
    Light *(*create)(Load *load, const Params *params, const Transform *to_world);

    // Optional: the light as it is in one frame. Shaders may run by now.
    const Light *(*prepare)(const Light *light, float time, Arena *arena);

    // Fills all but the medium, as if this were the only light.
    bool (*sample)(const Light *light, const SampleContext *context, Vec2 u, LightSample *sample);

    // Only for a light that has a place.
    LightBounds (*light_bounds)(const Light *light);

    // Only for a light at infinity: roughly the luminous irradiance that it gives, and what a ray sees of it.
    float (*strength)(const Light *light);
    LightHit (*escape)(const Light *light, Vec3 direction, const SampleContext *from);
} LightType;

struct Emitter {
    Vec3 radiance;          // multiplies the shader's
    const Shader *pattern;  // or NULL
    const Shader *disguise; // or NULL; see `emitter_with_disguise`
    float power;            // of each patch of a shape, or 0 to take the radiance as it is
    float importance;
    bool two_sided;
};

// The factor that brings a light whose unit intensity spreads over `solid_angle` to its `power`; 1 if it states none.
static inline float light_power_factor(const Params *params, float solid_angle) {
    float power = params_float(params, "power");
    return power > 0 && solid_angle > 0 ? power / solid_angle : 1;
}

// The sample of a lamp at `position` with an intensity of 1, to be scaled by the caller.
static inline bool light_sample_position(Vec3 position, const SampleContext *context, LightSample *sample) {
    const float shortfall = 1e-4f; // so that a lamp which lies on a surface still shines
    Vec3 offset = position - context->position;
    float distance2 = vec3_dot(offset, offset);
    float distance = sqrtf(distance2);
    *sample = (LightSample){.direction = offset * (1 / distance),
                            .radiance = vec3_splat(1 / distance2),
                            .distance = distance * (1 - shortfall),
                            .pdf = 1,
                            .is_delta = true};
    return distance2 > 0;
}

// For a light that has a size, but that no ray can hit: its samples must carry all of it.
static inline void light_make_unhittable(LightSample *sample) {
    sample->radiance /= sample->pdf;
    sample->pdf = 1;
    sample->is_delta = true;
}

// The map from world directions to the light's own, or false after reporting that there is none.
MUST_USE bool light_invert(Load *load, const Params *params, const Transform *to_world, Transform *to_light);

// The unit direction from the parameter `from` to `to`, in world space, or false after reporting that there is none.
MUST_USE bool light_aim(Load *load, const Params *params, const Transform *to_world, Vec3 *direction);

// Reads the picture that `filename` or `mapname` names, without its negative and non-finite values.
// If neither is given, the image is left as it is, and that is an error only if it is `required`.
MUST_USE bool light_read_picture(Load *load, const Params *params, bool required, Image *image);
