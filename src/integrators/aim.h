// integrators/aim.h: how many photons start at each place on the casters. Private to this folder.
#pragma once

#include "integrators/casters.h"
#include "integrators/pilot.h"

// The casters' interval in `count` pieces. Piece i runs from `places[i]` and gets the photons from `shares[i]`.
typedef struct Aim {
    double *places, *shares; // `count` + 1 of each, from 0 to 1
    uint32_t count;
} Aim;

// Evenly over the interval.
Aim aim_uniform(Arena *arena);

// Learns, from a few rounds of trial photons, which places light what the picture needs. Every place keeps some chance.
// False if no trial photon arrived anywhere.
MUST_USE bool aim_learn(const Scene *scene, const Casters *casters, const Importance *importance, Arena *arena,
                        Aim *aim);

typedef struct AimedPhoton {
    double place, width;
} AimedPhoton;

// Photon `index` of `count`, stratified, with `u` uniform. `piece` is where to search from: 0, or what the call for a
// lower index left there.
AimedPhoton aim_photon(const Aim *aim, uint32_t index, uint32_t count, float u, uint32_t *piece);
