// integrators/pilot.h: a short, seeded run of camera paths that finds where the picture gathers photons.
#pragma once

#include "integrators/photon_gather.h"

// Maps of gather points, stored as photons without power. Where they are dense, the picture wants photons dense.
typedef struct Importance {
    PhotonMap surfaces, media;
    float narrowest; // of the cones that gather, leaving out the narrowest few
} Importance;

typedef struct Pilot {
    PhotonBin *surfaces, *media;
} Pilot;

void pilot_find_importance(const Scene *scene, const Film *film, Arena *arena, Importance *importance);

// The mean share of a pixel's light that comes from these photons.
float pilot_photon_share(const Scene *scene, const Film *film, const PhotonMaps *photons, Arena *arena);

void pilot_note_vertex(Tracer *tracer, const Path *path, const Vertex *vertex);
void pilot_note_ray(Tracer *tracer, const Path *path);
