// media/medium.h: fog, water and smoke. Once made, safe from any thread; tracing never allocates.
#pragma once

#include "base/registry.h"
#include "math/random.h"
#include "math/transform.h"
#include "media/phase.h"
#include "shaderlang/load.h"

extern const Registry medium_registry;

typedef struct Medium {
    const struct MediumType *type;
    Phase phase;
    Vec3 sigma_a, sigma_s; // where the density is 1
    Vec3 emission;         // the radiance of whatever absorbs; zero only if nothing glows
    const void *data;      // the type's own; NULL if the density is 1 everywhere
} Medium;

// What a medium is like at one point. `emitted` is radiance per unit length.
typedef struct MediumPoint {
    Vec3 sigma_a, sigma_s, emitted;
} MediumPoint;

// A piece of a ray, over which extinction lies between `low` and `high` times the medium's `sigma_a + sigma_s`.
typedef struct Stretch {
    float start, end;
    float low, high;
} Stretch;

typedef struct MediumType {
    TypeInfo info;
    // The phase function is already set. Reports its own failure.
    bool (*prepare)(Medium *medium, Load *load, const Params *params, const Transform *to_world);
    // These two are called only if there is `data`. `last` is the stretch before, zeroed at first.
    MediumPoint (*at)(const Medium *medium, Vec3 position, float time);
    Stretch (*next_stretch)(const Medium *medium, const Ray *ray, Stretch last);
} MediumType;

// Binds `params`, without their "type", and makes the medium in the load's arena, or reports and returns NULL.
MUST_USE const Medium *medium_create(Load *load, const char *type, Params *params, const Transform *to_world);

static inline MediumPoint medium_at_density(const Medium *medium, float density) {
    return (MediumPoint){medium->sigma_a * density, medium->sigma_s * density,
                         medium->sigma_a * medium->emission * density};
}

static inline MediumPoint medium_at(const Medium *medium, Vec3 position, float time) {
    return medium->data ? medium->type->at(medium, position, time) : medium_at_density(medium, 1);
}

// An unbiased estimate of the fraction of light that crosses the whole ray; exact where the medium is uniform.
Vec3 medium_transmittance(const Medium *medium, const Ray *ray, Rng *rng);

typedef struct DistanceSample {
    Vec3 weight;  // to multiply the path by, with the scattering coefficient if it scattered
    Vec3 emitted; // radiance picked up on the way
    float distance;
    bool scattered; // if not, it reached the end of the ray
} DistanceSample;

// Follows the ray until it scatters or ends. The colour channels are followed together, and each guides the choice in
// proportion to `throughput`, so none gets a wild weight. `u` is uniform, and chooses the first distance.
DistanceSample medium_sample_distance(const Medium *medium, const Ray *ray, Vec3 throughput, float u, Rng *rng);

// The same for callers that reckon the ray's end themselves: only a flight that `scattered` means anything, and in a
// uniform medium every flight does.
DistanceSample medium_sample_scatter(const Medium *medium, const Ray *ray, Vec3 throughput, float u, Rng *rng);

// A small lamp, and the stretch of a ray that it may shine on.
typedef struct LampSpan {
    Vec3 position;
    float enter, leave;
} LampSpan;

// Either of the above, for a uniform medium, with half of the flights ending near the lamp.
DistanceSample medium_sample_equiangular(const Medium *medium, const Ray *ray, Vec3 throughput, LampSpan lamp,
                                         bool must_scatter, float u);
