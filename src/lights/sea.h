// lights/sea.h: sunlight under `Shape "ocean"`. Private to this folder; see `RefractedSample` in light.h.
//
// The waves repeat, so the sun's rays are refracted through one tile, once, and binned at many depths. Any point under
// water then looks up how much light comes, and from where. Safe from any thread.
#pragma once

#include "lights/light.h"

typedef struct SeaLight {
    Aggregate aggregate; // whose height field is the ocean
    const Geometry *geometry;
    const Medium *water, *air;
    bool is_patchy; // what it lets through differs from place to place
    const struct SeaSun *suns;
    int sun_count; // of those above the horizon
    float unit;    // the length in the world of one unit of the waves

    Vec3 up;
    Vec3 brightest; // toward the brightest sun, as seen through a flat sea
} SeaLight;

// NULL unless there is an ocean, with a material that is smooth and clear somewhere.
MUST_USE const SeaLight *sea_light_create(const Aggregate *aggregate, Light *const *lights, size_t count, Arena *arena);

const SeaLight *lights_sea(const LightSet *lights); // or NULL

// The light of one sun at a point under water, as if no patch of the surface held any back. `u` and `v` choose a point
// of its disc.
RefractedSample sea_sample(const SeaLight *sea, int sun, Vec3 position, float u, float v);

// What foam, tints and holes leave of the light that comes in at this point of the surface. `u` is uniform.
Vec3 sea_patch_fraction(const SeaLight *sea, Vec3 entry, float time, float u);

// For points in the water itself there is a coarser, quicker table. The sample is that of a flat sea, and the pattern
// is the factor that the waves put on its irradiance, at `count` distances along a ray. `jitter` is uniform.
RefractedSample sea_sample_flat(const SeaLight *sea, int sun, Vec3 position);
void sea_pattern(const SeaLight *sea, int sun, const Ray *ray, const float *distances, int count, Vec3 jitter,
                 float *pattern);
