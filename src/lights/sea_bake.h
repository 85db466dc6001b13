// lights/sea_bake.h: the tables of one sun's light under the waves. In the ocean's own space.
//
// Slice k lies at depth `half_depth` k / (SEA_SLICES - k), so slices crowd where the caustics are sharp, and the last
// stands for all that is deeper. Each is shifted along the flat sea's ray, so that features line up between slices.
#pragma once

#include "geometry/height_field.h"

enum { SEA_SLICES = 40, SEA_COARSE_SIZE = 256 };
#define SEA_FLUX_STEP (1.0f / 1024)
#define SEA_COARSE_STEP (1.0f / 32)
#define SEA_TILT_STEP (1.0f / 256)

// The lower half is the flux through a level surface, over the flat sea's. The two signed bytes above are the tilts:
// the means of the rays' x / y and z / y, less the flat sea's.
typedef int32_t SeaTexel;

typedef struct SeaSlice {
    SeaTexel *texels;
    int size;
} SeaSlice;

typedef struct SeaSun {
    Vec3 air_direction, direction; // toward the sun, above and below a flat sea
    Vec3 flux;                     // through a level surface under a flat sea
    float radius;                  // of the sun's disc as seen under water, in radians
    float half_depth;
    SeaSlice slices[SEA_SLICES]; // without texels if the sea is flat
    uint8_t *coarse;             // flux alone, SEA_COARSE_SIZE squared for each slice
} SeaSun;

// Sets `half_depth` and the tables of a sun whose other members are set.
void sea_bake(SeaSun *sun, const HeightField *field, float eta, Arena *arena);
