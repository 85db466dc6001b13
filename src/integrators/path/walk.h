// integrators/path/walk.h: subsurface scattering by a random walk through a material's interior (Chiang, Kutz and
// Burley 2016). Walks differ so much in length that each is taken alone.
#pragma once

#include "scene/scene.h"

typedef struct Walk {
    SingleRay ray;   // its first step, and in the end its last
    Vec3 throughput; // the path's
    Medium medium;
    const Material *material;
    uint32_t seed;
    _Alignas(16) unsigned char hit[32]; // where it came out: a Hit's row
} Walk;

// False if it never comes out. Counts its rays.
bool walk_beneath(const Aggregate *aggregate, Walk *walk, uint64_t *rays);
