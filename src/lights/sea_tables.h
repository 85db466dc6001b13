// lights/sea_tables.h: the tables of one sun's light under the waves. In the ocean's own space.
//
// Slice k lies at depth `half_depth` k / (SEA_SLICES - k), so slices crowd where the caustics are sharp, and the last
// stands for all that is deeper. Each is shifted along the flat sea's ray, so that features line up between slices.
//
// Every slice has a coarse table. A fine one is baked when a ray first comes that is narrow enough to show it, which in
// most pictures is at a few depths only. It is the same whichever thread bakes it.
#pragma once

#include "lights/light.h"

enum { SEA_SLICES = 40, SEA_COARSE_SIZE = 256, SEA_LATTICE = 1024, MOST_BAKERS = 8 };

#define SEA_FLUX_STEP (1.0f / 512)
#define SEA_COARSE_STEP (1.0f / 32)
#define SEA_TILT_STEP (1.0f / 192)
#define SEA_SPREAD_STEP (1.0f / 96)

// From the lowest bit up: the flux through a level surface, over the flat sea's; the spread; and the two signed tilts.
// The tilts are the means of the rays' x / y and z / y, less the flat sea's, and the spread is the rays' rms distance
// from those. Past the waves' focus a point is lit from several places on the surface, and the spread is what softens
// its shadows.
typedef int32_t SeaTexel;
enum { SEA_MOST_FLUX = 0x7fff, SEA_SPREAD_SHIFT = 15, SEA_MOST_SPREAD = 7, SEA_TILT_SHIFT = 18, SEA_TILT_BITS = 7 };

typedef enum TableState { TABLE_EMPTY, TABLE_BAKING, TABLE_READY } TableState;

typedef struct SeaTable {
    SeaTexel *texels; // reserved from the start, and untouched until it is baked
    int size;
    _Atomic TableState state;
    float depth, blur; // in tiles; the sun's disc blurs the light by that standard deviation
} SeaTable;

// The refracted rays of a square lattice over the tile, row by row. The next row after the last is the first again, and
// so is the next column.
typedef struct SunRays {
    int side;
    float *crossing[2]; // where each meets y = 0, in tiles
    float *tilt[2], *flux;
    float scale; // of the flux
} SunRays;

typedef struct SeaSun SeaSun;

// What the threads share while they bake.
typedef struct SeaBakery {
    SeaTable tables[2 * SEA_SLICES]; // the coarse ones, then the fine
    SunRays rays[2];                 // likewise
    Vec4 *sums[MOST_BAKERS];
    _Atomic unsigned sums_in_use; // a bit for each
    void (*bake)(const SunRays *rays, const SeaTable *table, Vec4 *sums);
} SeaBakery;

struct SeaSun {
    const Light *light;
    Vec3 air_direction, direction; // toward the sun, above and below a flat sea
    Vec3 flux;                     // through a level surface under a flat sea
    float radius;                  // of the sun's disc as seen under water, in radians
    float half_depth;
    SeaBakery *bakery; // NULL if the sea is flat
    uint8_t *coarse;   // flux alone, SEA_COARSE_SIZE squared for each slice
};

// Sets the last three members of a sun whose others are set.
void sea_tables_create(SeaSun *sun, const HeightField *field, float eta, Cache *cache, Arena *arena);

// Returns once the fine tables of these slices, a bit for each, are ready. Safe from any thread.
void sea_tables_need(SeaBakery *bakery, uint64_t slices);

// These two are in sea_bake.c. The first fills one row of rays, and returns the area that its facets show to the sun,
// in cells. The second needs room for a table's sums with a border of 1.
float sea_refract_row(const SeaSun *sun, const HeightField *field, float eta, const SunRays *rays, int z)
    PER_WIDTH(sea_refract_row);
void sea_bake(const SunRays *rays, const SeaTable *table, Vec4 *sums) PER_WIDTH(sea_bake);

static inline size_t sun_rays_stride(const SunRays *rays) {
    return (size_t)rays->side + 16;
}
