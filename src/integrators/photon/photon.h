// integrators/photon/photon.h: a stored photon. It fills a cache line, and is read four numbers at a time.
#pragma once

#include "math/vec.h"

typedef struct Photon {
    float position[3]; // once in a map, in that map's cells
    uint32_t number;   // of its path in the pass
    float power[3];    // on a surface, flux; in a medium, flux times the length of beam that it stands for
    float density;     // this, `paths` and `later` are its PhotonSums
    float arrival[3];  // the unit direction that it came from
    float paths;
    float later;
    uint32_t normal; // of the surface, on the side that it came from: three signed bytes
    int32_t depth;   // scattering events so far
    int32_t kind;    // twice its light group, plus 1 if those were all specular
} Photon;
