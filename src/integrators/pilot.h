// integrators/pilot.h: a short, seeded run of camera paths that finds where the picture gathers photons.
#pragma once

#include "integrators/photon_gather.h"

// Maps of gather points, stored as photons without power. Where they are dense, the picture wants photons dense.
typedef struct Importance {
    PhotonMap surfaces, media;
    PhotonMap casters;              // the points of mirrors and glass that gather points see, and so may be lit from
    float narrowest, typical_width; // of the cones that gather; the first leaves out the narrowest few
    float typical_density[2];       // about a gather point, on surfaces and in media
} Importance;

// What one batch of the pilot's paths has found.
typedef struct Pilot {
    PhotonBin *surfaces, *media, *casters;
    uint32_t shadows_tried[2], shadows_clear[2]; // outside and inside a medium
} Pilot;

// Also sets the hints' `direct_chance`.
void pilot_find_importance(const Scene *scene, const Film *film, Arena *arena, Importance *importance, Hints *hints);

// The mean share of a pixel's light that comes from these photons: at its first rough vertex, and in all.
typedef struct PhotonShare {
    float first, all;
    float steps_per_beam; // through the map of photons in media
} PhotonShare;

PhotonShare pilot_photon_share(const Scene *scene, const Film *film, const PhotonMaps *photons, Arena *arena);

void pilot_note_vertex(Pilot *pilot, const Vertex *vertex);
void pilot_note_ray(Pilot *pilot, Path *path);
void pilot_note_caster(Pilot *pilot, Path *path, Vec3 position);

static inline void pilot_note_shadow(Pilot *pilot, bool in_medium, bool is_clear) {
    pilot->shadows_tried[in_medium]++;
    pilot->shadows_clear[in_medium] += is_clear;
}
