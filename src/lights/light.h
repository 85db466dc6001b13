// lights/light.h: light sources, and the choice among them.
//
// Here they are sampled from a point that they may shine on; emission.h starts photons from them.
// Once built, everything here is safe from any thread and never allocates.
#pragma once

#include "base/registry.h"
#include "lights/appearance.h"

extern const Registry light_registry;   // LightSource
extern const Registry emitter_registry; // AreaLightSource

typedef struct Light Light;
typedef struct LightSet LightSet;

// These bind `params` and make their result in the load's arena, or report and return NULL.
MUST_USE Light *light_create(Load *load, const char *type, Params *params, const Transform *to_world,
                             const Medium *medium);
MUST_USE const Emitter *emitter_create(Load *load, const char *type, Params *params);
MUST_USE const Emitter *emitter_from_node(Load *load, Node radiance, bool two_sided);

// Lights the scene evenly with `radiance`, which may be zero, but looks like `seen` to the camera and in mirrors.
// A lamp's picture then keeps its detail however bright the lamp is, and costs shadow rays nothing.

MUST_USE const Emitter *emitter_with_disguise(Load *load, Vec3 radiance, Node seen, bool two_sided);

typedef struct LightTraits {
    int32_t group;   // 0 for the default one; else 1 more than its place in the load's `light_groups`
    unsigned hidden; // HiddenFrom flags
} LightTraits;

LightTraits light_traits(const Light *light);
LightTraits appearance_light_traits(const Appearance *glowing);

Light *light_companion(const Light *light); // such as the sun of a sky; or NULL

bool light_is_infinite(const Light *light);     // a sun or a sky
const Medium *light_medium(const Light *light); // as it was stated
bool emitter_needs_detail(const Emitter *emitter);
bool emitter_states_power(const Emitter *emitter);

// Says which region a light is in; see scene/regions.h. `stated` may be NULL, and so may `on`, the shape that glows.
typedef struct RegionFinder {
    int32_t (*at)(const void *scene, const Medium *stated, Vec3 position,
                  const Geometry *on); // or NULL, for the stated medium
    const void *scene;
} RegionFinder;

// Gathers `lights` and every glowing geometry of every instance, in `arena`. Called for each frame, after the images
// load.
MUST_USE const LightSet *lights_build(Light *const *lights, size_t count, const Aggregate *aggregate,
                                      RegionFinder finder, Arena *arena);

// Points that may be lit.
typedef struct SampleContext {
    Float3 position;
    Float3 normal; // unit, on the only side from which light counts; zero if it counts from all sides
    Float time;
    Mask gets_refracted; // suns reach it by refraction; see below
    Mask is_sheltered;   // no shadow ray reaches a light at infinity, so none is chosen
} SampleContext;

// `on` is a geometry of the group that the points lie on, or NULL.
SampleContext lights_context(const LightSet *lights, const Geometry *on, Float3 position, Float3 normal, Float time)
    PER_WIDTH(lights_context);

enum { NO_SOURCE = INT32_MAX }; // for a light that is never sampled

typedef struct LightSample {
    Float3 direction; // unit, toward the light
    Float3 radiance;  // arriving, if nothing is in the way; irradiance if `is_delta`
    Float distance;   // a little short of the light's own surface; INFINITY for a sun or sky
    Float pdf;        // by solid angle, times the probability of this light; that probability alone if `is_delta`
    Mask is_delta;    // no ray can hit it
    Mask is_sun;      // a distant light, of any angle
    Int source;       // which light it is
} LightSample;

// False where `lights_sample` has no light to choose.
Mask lights_may_reach(const LightSet *lights, const SampleContext *context) PER_WIDTH(lights_may_reach);

// The x and y of `u` choose the point, and z the light. False where it brings no light.
Mask lights_sample(const LightSet *lights, const SampleContext *context, Float3 u, Mask active, LightSample *sample)
    PER_WIDTH(lights_sample);

// A point for `lights_learn_visibility`.
typedef struct LitPoint {
    Vec3 position, normal; // as in its SampleContext
    bool is_sheltered;
    const void *user;
} LitPoint;

// The fraction of a light that gets to a point. Called from OpenMP's threads.
typedef float (*VisibilityTest)(const void *scene, const LitPoint *point, Vec3 direction, float distance,
                                uint32_t seed);

// A copy of the lights that has learned which of them reach such points, for `lights_resample`. The points are
// reordered.
MUST_USE const LightSet *lights_learn_visibility(const LightSet *lights, LitPoint *points, size_t count,
                                                 VisibilityTest test, const void *scene, Arena *arena);

// Whether there is anything to choose between.
bool lights_are_several(const LightSet *lights);

// What the samples from one set of points share.
typedef struct LightWeights {
    Int cell;
    Float listed[8]; // the irradiance from the cell's own lights
    Float total;     // of the weights of those, and of the lights at infinity
    Float clearness; // the root of the fraction of all light that gets through; 1 if that is not known
} LightWeights;

void lights_weigh(const LightSet *lights, const SampleContext *context, Mask active, LightWeights *weights)
    PER_WIDTH(lights_weigh);

// As `lights_sample`, by what has been learned, if anything; the w of `u` is used too. // The sample's `pdf` is right
// to divide by, but may be random. `*hit_pdf` is that of its LightHit.
Mask lights_resample(const LightSet *lights, const SampleContext *context, const LightWeights *weights, Float4 u,
                     Mask active, LightSample *sample, Float *hit_pdf) PER_WIDTH(lights_resample);

// In which a sample's light sets out.
int32_t lights_region(const LightSet *lights, int32_t source);

// Of a sample's or a hit's `source`, and of a sun of the refracted samples.
LightTraits lights_traits(const LightSet *lights, int32_t source);
LightTraits lights_refracted_traits(const LightSet *lights, int sun);

// Chooses among the narrow beams that the ray crosses, which points on the ray would seldom find. False where there are
// none.
Mask lights_cross_beam(const LightSet *lights, const Ray *ray, Float u, LampSpan *span) PER_WIDTH(lights_cross_beam);

// The light that a ray found, and the density by which `lights_resample` weighs the same from the ray's start.
typedef struct LightHit {
    Float3 radiance;
    Float pdf; // 0 unless it is `weighed`
    bool is_sun;
    Int source; // as in a LightSample
} LightHit;

// For a surface whose geometry has an emitter. `from` counts only in the lanes that are `weighed`; in the others, the
// light looks as it does to the camera.
LightHit lights_at_surface(const LightSet *lights, const Surface *surface, const SampleContext *from, Mask weighed)
    PER_WIDTH(lights_at_surface);

// For a ray that left the scene: one result for each sky, and each sun that has a size.
int lights_infinite_count(const LightSet *lights);
LightHit lights_at_infinity(const LightSet *lights, int index, Float3 direction, const SampleContext *from,
                            Mask weighed) PER_WIDTH(lights_at_infinity);

// Sunlight that an ocean refracts is a light of its own, for each sun. Its shadow ray bends once, and passes the
// surface that bends it.
typedef struct RefractedSample {
    Float3 direction;   // toward the surface
    Float distance;     // to it
    Float3 irradiance;  // at right angles to `direction`, with no loss on the way
    Vec3 air_direction; // on from the surface to the sun
    const Medium *water, *air;
} RefractedSample;

int lights_refracted_count(const LightSet *lights);

// Whether these samples answer for the sunlight that this geometry transmits.
bool lights_refract_at(const LightSet *lights, const Geometry *geometry);

// Toward the brightest of them, on average.
Vec3 lights_refracted_direction(const LightSet *lights);

// For the lanes of a context that `gets_refracted`. On a surface, the x and y of `u` choose a point of the sun's disc,
// and the caustic pattern may lack what is finer than `footprint`. In a medium that is NULL, and the pattern is coarse.
// It fades to its mean where the light will be spread, on its way to the camera, over a `blur` as wide as the waves.
// Unless the path has a `spectral_shift`, the z of `u` chooses a wavelength for each channel.
RefractedSample lights_sample_refracted(const LightSet *lights, int sun, const SampleContext *context,
                                        const Float *footprint, Float blur, Float spectral_shift, Float4 u, Mask active)
    PER_WIDTH(lights_sample_refracted);

// Chooses a `distance` along a ray in `medium` at which to scatter this light, and divides the sample by its density.
// `u` should be well spread, and `jitter` is uniform.
RefractedSample lights_sample_shaft(const LightSet *lights, int sun, const Ray *ray, const Medium *medium, Float2 u,
                                    Float4 jitter, Mask active, Float *distance) PER_WIDTH(lights_sample_shaft);

typedef struct Sun {
    Vec3 direction;  // unit, toward it
    Vec3 irradiance; // at right angles to that
    float radius;    // of its disc, in radians; may be 0
} Sun;

// Makes a distant light shine from the surfaces in `openings`, which stand for the sky, and from nowhere else: nothing
// beyond them casts a shadow. No ray can hit it then. `openings` must outlive the light.
void light_confine_sun(Light *sun, const Aggregate *openings);

// Whether the light is a distant one; if so, describes it.
bool light_as_sun(const Light *light, Sun *sun);
