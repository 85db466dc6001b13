// integrators/photon/gather.h: caustic radiance, from the photons near a path. Private to integrators/.
#pragma once

#include "integrators/path/caustic_estimator.h"
#include "integrators/photon/map.h"

// A gather takes a cell of side `fixed + scale * w`, where w is the width of the path's cone.
typedef struct CellSize {
    float fixed, scale;
} CellSize;

typedef struct PhotonMaps {
    PhotonMap surfaces, media;
    CellSize on_surface, on_later_surface, on_ray, in_medium;
    int ray_pieces; // a ray is cut into so many, and gathers along one
} PhotonMaps;

// One thread's gathering.
typedef struct PhotonGather {
    CausticEstimator estimator;
    const PhotonMaps *maps;
    uint64_t beams, beam_steps;
} PhotonGather;

PhotonGather photon_gather_create(const PhotonMaps *maps);

// The estimator's `along_ray`, in beam.c. `u` chooses the piece.
Vec3 photon_gather_along_ray(CausticEstimator *self, CausticQuery *path, float u);
