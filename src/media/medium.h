// media/medium.h: fog, water and smoke. Once made, safe from any thread; tracing never allocates.
#pragma once

#include "base/registry.h"
#include "math/ray.h"
#include "math/stream.h"
#include "media/phase.h"
#include "shaderlang/shader.h"

extern const Registry medium_registry;

typedef struct Medium {
    Phase phase;
    Vec3 sigma_a, sigma_s; // where the density is 1
    Vec3 emission;         // the radiance of whatever absorbs; zero only if nothing glows
    bool is_additive;      // see scene/regions.h
    float skipped;         // the fraction of the rays that the camera sees which do not look for its scattered light
    int id;                // counts through a load's media from 1; 0 stands for vacuum
    // The density is 1 everywhere unless one of these is set.
    const Shader *density; // a program, which counts within `extent`
    Bounds extent;
    const struct Grid *grid;
    // A sum of media has the sums of their coefficients, and the phase function of the one that scatters most. It lists
    // them only if that is not all that there is to know.
    const struct Medium *const *parts;
    int part_count;
    bool has_varying_parts, mixes_phases;
    // Or NULL. It scatters less often and more widely, and once light has scattered a few times, the two look alike.
    const struct Medium *similar;
    int true_scatters; // of a path, before it goes on in that
} Medium;

static inline bool medium_varies(const Medium *medium) {
    return medium->density || medium->grid || medium->has_varying_parts;
}

static inline int medium_id(const Medium *medium) {
    return medium ? medium->id : 0;
}

// What a medium is like at a point. `emitted` is radiance per unit length.
typedef struct MediumPoint {
    Float3 sigma_a, sigma_s, emitted;
} MediumPoint;

typedef struct MediumType {
    TypeInfo info;
    // The phase function is already set. Reports its own failure.
    bool (*prepare)(Medium *medium, Load *load, const Params *params, const Transform *to_world);
} MediumType;

// Binds `params`, without their "type", and makes the medium in the load's arena, or reports and returns NULL.
MUST_USE const Medium *medium_create(Load *load, const char *type, Params *params, const Transform *to_world);

// One that does nothing yet, for the caller to fill in.
MUST_USE Medium *medium_create_clear(Load *load);

MediumPoint medium_at(const Medium *medium, Float3 position, Float time, Mask active) PER_WIDTH(medium_at);

// The phase function of a medium that `mixes_phases`, and a draw by the mean of its channels.
Float3 medium_mixed_phase(const Medium *medium, const Ray *ray, Float3 direction, Mask active)
    PER_WIDTH(medium_mixed_phase);
Float3 medium_sample_mixed_phase(const Medium *medium, const Ray *ray, Float2 u, Float choice, Mask active)
    PER_WIDTH(medium_sample_mixed_phase);

// For light that goes along the ray, and turns at its origin to `direction`.
static ALWAYS_INLINE Float3 medium_phase(const Medium *medium, const Ray *ray, Float3 direction, Mask active) {
    return medium->mixes_phases ? medium_mixed_phase(medium, ray, direction, active)
                                : splat3(phase_eval(&medium->phase, dot3(ray->direction, direction)));
}

static ALWAYS_INLINE Float3 medium_sample_phase(const Medium *medium, const Ray *ray, Float2 u, Stream *stream,
                                                Mask active) {
    return medium->mixes_phases ? medium_sample_mixed_phase(medium, ray, u, stream_float(stream, active), active)
                                : phase_sample(&medium->phase, ray->direction, u.x, u.y);
}

// An unbiased estimate of the fraction of light that crosses the whole ray; exact where the medium is uniform. Here and
// below, `seed` is random.
Float3 medium_transmittance(const Medium *medium, const Ray *ray, Bits seed, Mask active)
    PER_WIDTH(medium_transmittance);

typedef struct DistanceSample {
    Float3 weight;  // to multiply the path by, with the scattering coefficient if it scattered
    Float3 emitted; // radiance picked up on the way
    Float distance;
    Mask scattered; // if not, it reached the end of the ray
} DistanceSample;

// A small lamp, and the stretch of a ray that it may shine on.
typedef struct LampSpan {
    Float3 position;
    Float enter, leave; // there is no lamp unless `enter` is the lesser
} LampSpan;

// How a distance is to be drawn.
typedef struct Flight {
    // The colour channels are followed together, and each guides the choice in proportion to this, so none gets a wild
    // weight.
    Float3 throughput;
    Float u; // uniform; it chooses the first distance
    Bits seed;
    // For callers that reckon the ray's end themselves: only a flight that `scattered` means anything, and in a uniform
    // medium every flight does.
    bool must_scatter;
    const LampSpan *lamp; // in a uniform medium, half of the flights end near it. May be NULL
} Flight;

// Follows the ray until it scatters or ends.
DistanceSample medium_sample_distance(const Medium *medium, const Ray *ray, const Flight *flight, Mask active)
    PER_WIDTH(medium_sample_distance);
