// integrators/photon/trace.h: follows one photon from a light through mirrors and glass. Private to this folder.
#pragma once

#include "integrators/photon/casters.h"
#include "integrators/photon/map.h"

enum { PHOTONS_PER_BEAM = 2 }; // stored along each stretch of medium that a photon crosses

typedef struct PhotonTracer {
    const Scene *scene;
    const Casters *casters;
    PhotonBin *surfaces, *media;
    float footprint; // detail in the light that is finer than this does not matter
    Rng rng;
    uint64_t rays;
} PhotonTracer;

// The photon starts at `place` on the casters, and stands for `width` of their interval.
void photon_trace(PhotonTracer *tracer, double place, double width);
