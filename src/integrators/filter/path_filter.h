// integrators/filter/path_filter.h: path-space filtering (Keller, Dahm and Binder 2014). Private to integrators/.
//
// The light that paths find after scattering once is the noisiest in water, and changes slowly across the image. So
// within a tile, first scatters that are alike form a cell, and each member gets the cell's light in proportion to its
// own throughput. Light straight from a lamp, the sun or a photon is never filtered. The cells shrink from pass to
// pass, so the image converges; until then light is blurred, and crosses thin walls.
#pragma once

#include "integrators/path/scatter_log.h"

enum { TILE = 16, RAGGED = 5 };

// The same for all tiles of a pass.
typedef struct TilePlan {
    Pixel offsets[TILE * TILE]; // of a tile's pixels from its corner, in the order to trace them
    Pixel places[TILE * TILE];  // where in its tile a pixel counts as lying, by its own x and y modulo TILE
    Vec4 jitter;
    Pixel shift;     // of the tiles, left and up
    float narrowing; // of the blocks, 1 at first
    float u_blocks;  // rounds their width
} TilePlan;

// Square tiles, for passes that are not filtered.
void tile_plan_init(TilePlan *plan);

// Ragged tiles, whose pixels lie up to RAGGED beyond the square. `spread` is the angle between two pixels' rays.
void tile_plan_set_pass(TilePlan *plan, uint32_t seed, uint32_t pass, float spread);

// Adds the light in one tile's log to the samples. Returns how many entries it dropped, for not being finite.
int path_filter_apply(const TilePlan *plan, const ScatterLog *log);
