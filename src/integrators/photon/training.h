// integrators/photon/training.h: a short, seeded run of camera paths that finds where the picture gathers photons.
#pragma once

#include "integrators/photon/gather.h"

// Maps of gather points, stored as photons without power. Where they are dense, the picture wants photons dense.
typedef struct Importance {
    PhotonMap surfaces, media;
    PhotonMap casters;              // the points of mirrors and glass that gather points see, and so may be lit from
    float narrowest, typical_width; // of the cones that gather; the first leaves out the narrowest few
    float typical_density[2];       // about a gather point, on surfaces and in media
} Importance;

// Also sets the hints' `direct_probability`.
void training_find_importance(const Scene *scene, const Film *film, Arena *arena, Importance *importance, Hints *hints);

// The mean fraction of a pixel's light that comes from these photons: at its first non-delta vertex, and in all.
typedef struct PhotonContribution {
    float first, all;
    float steps_per_beam; // through the map of photons in media
} PhotonContribution;

PhotonContribution training_photon_contribution(const Scene *scene, const Film *film, const PhotonMaps *photons,
                                                Arena *arena);
