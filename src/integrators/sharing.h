// integrators/sharing.h: lets like pixels of a tile share the light that their paths find after scattering once
// (path-space filtering: Keller, Dahm and Binder 2014). Private to this folder.
//
// That light is the noisiest in water, and changes slowly across the picture. Some of the pixels trace it, and each
// gets the sum in proportion to its own reflectance, or to how much water it looks through. Light straight from a lamp,
// the sun or a photon is never shared. The blocks shrink from pass to pass, so the picture converges.
#pragma once

#include "integrators/tracer.h"

enum { TILE = 16, RAGGED = 5, MOST_CLAIMS = 4 * TILE * TILE };

// Paths that would scatter alike.
typedef struct Share {
    Vec3 light[LIGHT_LAYERS];
    Vec3 strength; // summed over the paths that trace
    Bits4 mask;    // of their numbers
    uint64_t key;
    const void *matter; // the material or medium
    int members, tracers;
} Share;

typedef struct Claim {
    Vec3 strength;
    const Share *share;
    FilmSample *sample;
} Claim;

// The same for all tiles of a pass.
typedef struct SharePlan {
    Bits4 points[TILE * TILE];
    Pixel offsets[TILE * TILE]; // of a tile's pixels from its corner, in the order to trace them
    Pixel places[TILE * TILE];  // where in its tile a pixel counts as lying, by its own x and y modulo TILE
    Vec4 jitter;

    Pixel shift; // of the tiles, left and up

    float narrowing; // of the blocks, 1 at first
    float u_blocks;  // rounds their width

} SharePlan;

typedef struct Sharing {
    const SharePlan *plan;
    int share_count, claim_count;
    uint16_t slots[2 * MOST_CLAIMS];
    Share shares[MOST_CLAIMS];
    Claim claims[MOST_CLAIMS];
} Sharing;

// Square tiles, for passes that share nothing.
void share_plan_init(SharePlan *plan);

// Ragged tiles, whose pixels lie up to RAGGED beyond the square. `spread` is the angle between two pixels' rays.
void share_plan_set_pass(SharePlan *plan, uint32_t seed, uint32_t pass, float spread);

void sharing_begin(Sharing *sharing, const SharePlan *plan);

// These are for a path that has not yet scattered. `transmittance` is that of its whole ray.
Duty sharing_join_surface(Sharing *sharing, const Vertex *vertex, Vec4 u);
Duty sharing_join_medium(Sharing *sharing, const Path *path, Vec3 transmittance, Vec4 u);

// Adds each share's light to its members' samples.
void sharing_finish(const Sharing *sharing);
