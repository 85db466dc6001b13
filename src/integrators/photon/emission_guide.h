// integrators/photon/emission_guide.h: how many photons start at each place on the casters. Private to this folder.
#pragma once

#include "integrators/photon/casters.h"
#include "integrators/photon/training.h"

// The casters' interval in `count` pieces. Piece i runs from `places[i]` and gets the photons from `cdf[i]`.
typedef struct EmissionGuide {
    double *places, *cdf; // `count` + 1 of each, from 0 to 1
    uint32_t count;
} EmissionGuide;

// Evenly over the interval.
EmissionGuide emission_guide_uniform(Arena *arena);

// Learns, from a few rounds of trial photons, which places light what the picture needs. Every place keeps some
// probability. False if no trial photon arrived anywhere.
MUST_USE bool emission_guide_learn(const Scene *scene, const Casters *casters, const Importance *importance,
                                   Arena *arena, EmissionGuide *guide);

typedef struct GuidedPhoton {
    double place, width;
} GuidedPhoton;

// Photon `index` of `count`, stratified, with `u` uniform. `piece` is where to search from: 0, or what the call for a
// lower index left there.
GuidedPhoton emission_guide_photon(const EmissionGuide *guide, uint32_t index, uint32_t count, float u,
                                   uint32_t *piece);
