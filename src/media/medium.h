// media/medium.h: fog, water and smoke. Once made, safe from any thread; tracing never allocates.
#pragma once

#include "base/load.h"
#include "base/registry.h"
#include "math/random.h"
#include "math/transform.h"
#include "media/phase.h"

extern const Registry medium_registry;

typedef struct Medium Medium;

// Binds `params`, without their "type", and makes the medium in the load's arena, or reports and returns NULL.
MUST_USE const Medium *medium_create(Load *load, const char *type, Params *params, const Transform *to_world);

// An unbiased estimate of the share of light that crosses the whole ray; exact where the medium is uniform.
Vec3 medium_transmittance(const Medium *medium, const Ray *ray, Rng *rng);
