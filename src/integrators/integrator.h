// integrators/integrator.h: traces numbered passes, each one sample a pixel.
//
// A pass depends only on the scene, the seed and its number: not on other passes, nor on the number of threads.
#pragma once

#include "base/halt.h"
#include "camera/film.h"
#include "scene/scene.h"

typedef struct Integrator Integrator;

typedef struct TraceCounts {
    uint64_t samples, rays, photons;
    uint64_t dropped; // samples that were not finite, and count as black
} TraceCounts;

// Follows the scene's settings, and guides any photons to what the film's part of the picture needs.
// It lives in `arena`, and allocates nothing afterwards. If it is halted, it is untrained: it then traces no photons.
MUST_USE Integrator *integrator_create(const Scene *scene, const Film *film, Halt halt, Arena *arena);

// Adds one pass to the film, and its work to `counts`, on OpenMP's threads. If it is halted, it changes neither and
// returns false.
MUST_USE bool integrator_pass(Integrator *integrator, uint32_t pass, Halt halt, Film *film, TraceCounts *counts);
