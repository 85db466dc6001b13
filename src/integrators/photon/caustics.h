// integrators/photon/caustics.h: progressive caustic photons, shot anew for each pass (Knaus and Zwicker 2011).
#pragma once

#include "integrators/integrator.h"
#include "integrators/photon/gather.h"

typedef struct Caustics Caustics;

// Chooses the photons' guide and number, and sets the hints. NULL if no photon would bring light to the film.
MUST_USE Caustics *caustics_create(const Scene *scene, const Film *film, Arena *arena, Hints *hints);

// The maps of one pass, valid until the next call. Runs on OpenMP's threads and allocates nothing.
// NULL if it is halted.
const PhotonMaps *caustics_shoot(Caustics *caustics, uint32_t pass, Halt halt, TraceCounts *counts);
