// lights/light_type.h: what a kind of light provides. Private to this folder.
#pragma once

#include "image/image.h"
#include "lights/bulb.h"
#include "lights/list.h"
#include "lights/tree.h"
#include "math/color.h"

// The first member of every light.
struct Light {
    Bulb bulb; // of a lamp
    const struct LightType *type;
    size_t kind; // its type's place in LIGHTS
    const Medium *medium;
    float importance;
    LightTraits traits;
    const Aggregate *openings;     // of a confined sun; else NULL
    const struct Profile *profile; // multiplies a lamp's pattern; or NULL
    Light *companion;              // another light that the same directive made, or NULL
};

// A light is either a lamp, which is a bulb behind a pattern, or lies at infinity.
typedef struct LightType {
    TypeInfo info;
    // `params` are bound. On failure, reports and returns NULL. It may return a light of another type, with `type` set.
    Light *(*create)(Load *load, const Params *params, const Transform *to_world);
    // Optional: the light as it is in one frame. Shaders may run by now.
    const Light *(*prepare)(const Light *light, float time, Arena *arena);

    // A lamp's. The pattern, which may be NULL, multiplies the light that leaves along a unit direction.
    LightBounds (*light_bounds)(const Light *light);
    Float3 (*pattern)(const Light *light, Float3 outward);

    // Those of a light at infinity: roughly the luminous irradiance that it gives; a sample, as if it were the only
    // light, with a `pdf` of 0 where there is none; and what a ray sees of it.
    float (*irradiance)(const Light *light);
    LightSample (*sample)(const Light *light, const SampleContext *context, Float2 u, Mask active);
    LightHit (*escape)(const Light *light, Float3 direction, const SampleContext *from, Mask weighed);
    Sun (*as_sun)(const Light *light); // only if it is one
} LightType;

#define DECLARE_LIGHT(name) extern const LightType light_##name PER_WIDTH(light_##name);
LIGHTS(DECLARE_LIGHT)

// By kind. A light's own `type` is for one lane.
extern const LightType *const light_types[] PER_WIDTH(light_types);

struct Emitter {
    Vec3 radiance;          // multiplies the shader's
    const Shader *pattern;  // or NULL
    const Shader *disguise; // or NULL; see `emitter_with_disguise`
    float power;            // of each patch of a shape, or 0 to take the radiance as it is
    float importance;
    LightTraits traits;
    bool two_sided;
};

#define LIGHT_GROUP_PARAM                                                                                              \
    { "group", PARAM_STRING, "default", "Its layer with `--light-groups`: letters, digits, `-` and `_`." }

// From that row and VISIBILITY_PARAMS. On failure, reports and returns false.
MUST_USE bool light_read_traits(Load *load, const Params *params, LightTraits *traits);

// The factor that brings a light whose unit intensity spreads over `solid_angle` to its `power`; 1 if it states none.
static inline float light_power_factor(const Params *params, float solid_angle) {
    float power = params_float(params, "power");
    return power > 0 && solid_angle > 0 ? power / solid_angle : 1;
}

static ALWAYS_INLINE LightSample light_sample_select(Mask mask, const LightSample *yes, const LightSample *no) {
    return (LightSample){select3(mask, yes->direction, no->direction),
                         select3(mask, yes->radiance, no->radiance),
                         vselect(mask, yes->distance, no->distance),
                         vselect(mask, yes->pdf, no->pdf),
                         (mask & yes->is_delta) | (vnot(mask) & no->is_delta),
                         (mask & yes->is_sun) | (vnot(mask) & no->is_sun),
                         iselect(mask, yes->source, no->source)};
}

// For a light that has a size, but that no ray can hit: its samples must carry all of it.
static inline void light_make_unhittable(LightSample *sample, Mask active) {
    active &= sample->pdf > 0;
    sample->radiance = mul3(sample->radiance, vselect(active, 1 / sample->pdf, 1));
    sample->pdf = vselect(active, 1, sample->pdf);
    sample->is_delta |= active;
}

// An `infinite` light of a picture in latitude and longitude.
Light *light_from_picture(Load *load, Image picture, const Transform *to_world, Vec3 tint)
    PER_WIDTH(light_from_picture);

// The map from world directions to the light's own, or false after reporting that there is none.
MUST_USE bool light_invert(Load *load, const Params *params, const Transform *to_world, Transform *to_light);

// The unit direction from the parameter `from` to `to`, in world space, or false after reporting that there is none.
MUST_USE bool light_aim(Load *load, const Params *params, const Transform *to_world, Vec3 *direction);

// Reads the picture that `filename` or `mapname` names, without its negative and non-finite values.
// If neither is given, the image is left as it is, and that is an error only if it is `required`.
MUST_USE bool light_read_picture(Load *load, const Params *params, bool required, Image *image);
