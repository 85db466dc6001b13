// integrators/path/caustic_estimator.h: a second way to find light that has passed mirrors and glass.
//
// It is the first member of one thread's state. Photon gathering is one; the training pass is another, which finds no
// light but notes where it is asked.
#pragma once

#include "integrators/path/path.h"
#include "integrators/photon/photon.h"

// What it is told of one path.
typedef struct CausticQuery {
    SingleRay ray; // for a vertex, only its origin counts
    Vec3 throughput;
    const Medium *medium; // NULL on a surface
    float width, spread;  // of the path's cone
    float roulette_scale;
    int spare_depth; // how many more scattering events the light may have had
    bool is_first;   // the path has had no non-delta vertex
    Rng rng;
} CausticQuery;

// Each `stride`th of `count` photons, whose power is to be multiplied by `scale`.
typedef struct NearPhotons {
    const Photon *photons;
    int count, stride;
    float scale;
} NearPhotons;

struct CausticEstimator {
    NearPhotons (*at_vertex)(CausticEstimator *self, CausticQuery *query);
    // The radiance that the medium scatters along the path's whole ray.
    Vec3 (*along_ray)(CausticEstimator *self, CausticQuery *query, float u);
    // Optional: told of each specular vertex after a non-delta one.
    void (*saw_specular)(CausticEstimator *self, CausticQuery *query);
    bool carries_light; // it answers for `photon_weight` of each caustic path, and the path takes the rest
    uint32_t shadows_tried[2], shadows_clear[2]; // straight ones, outside and inside a medium
};
