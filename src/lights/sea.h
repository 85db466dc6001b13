// lights/sea.h: sunlight under `Shape "ocean"`, as a light.
//
// The waves repeat, so the sun's rays are refracted through one tile, once, and binned at many depths. Any point under
// water then looks up how much light comes, and from where. Safe from any thread.
#pragma once

#include "lights/light.h"

typedef struct SeaLight {
    const Part *part; // the ocean
    const struct SeaSun *suns;
    int sun_count; // of those above the horizon
    float unit;    // the length in the world of one unit of the waves
    float mesh;    // about how far apart the lines of the caustic net are, in the world
    Vec3 up;
    Vec3 brightest; // toward the brightest sun, as seen through a flat sea
} SeaLight;

// NULL unless `ocean` is a part with a smooth, clear material.
MUST_USE const SeaLight *sea_light_create(const Part *ocean, Light *const *lights, size_t count, Arena *arena);

// Whether the point lies under the waves.
bool sea_covers(const SeaLight *sea, Vec3 position);

typedef struct SeaSample {
    Vec3 direction;     // toward the surface
    float distance;     // to it
    Vec3 air_direction; // on from there to the sun
    Vec3 irradiance;    // at right angles to `direction`, with no loss in the water
} SeaSample;

// The light of one sun at a point under water. `u` and `v` choose a point of its disc.
SeaSample sea_sample(const SeaLight *sea, int sun, Vec3 position, float u, float v);

// For points in the water itself there is a coarser, quicker table. The sample is that of a flat sea, and the pattern
// is the factor that the waves put on its irradiance, at `count` distances along a ray. `jitter` is uniform.
SeaSample sea_sample_flat(const SeaLight *sea, int sun, Vec3 position);
void sea_pattern(const SeaLight *sea, int sun, const Ray *ray, const float *distances, int count, Vec3 jitter,
                 float *pattern);
