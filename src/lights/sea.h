// lights/sea.h: sunlight under `Shape "ocean"`. Private to this folder; see `RefractedSample` in light.h.
//
// The waves repeat, so the sun's rays are refracted through one tile, once, and binned at many depths. Any point under
// water then looks up how much light comes, and from where. Safe from any thread.
#pragma once

#include "lights/light.h"
#include "math/wavelengths.h"

typedef struct SeaLight {
    Aggregate aggregate; // whose height field is the ocean
    const Geometry *geometry;
    const Medium *water, *air;
    bool is_patchy; // what it lets through differs from place to place
    bool has_holes; // cut by its alpha, or by solids
    float eta, dispersion;
    const Wavelengths *wavelengths; // NULL without dispersion
    const struct SeaSun *suns;
    int sun_count; // of those above the horizon
    float unit;    // the length in the world of one unit of the waves

    Vec3 up;
    Vec3 brightest; // toward the brightest sun, as seen through a flat sea
} SeaLight;

// NULL unless there is an ocean, with a material that is smooth and clear somewhere.
MUST_USE const SeaLight *sea_light_create(const Aggregate *aggregate, Light *const *lights, size_t count, Arena *arena);

// The light of one sun at points under water, as if no patch of the surface held any back. `u` chooses a point of its
// disc, and wavelengths. Detail finer than `footprint` may be left out, and a `contrast` below 1 blends the pattern
// with its mean.
RefractedSample sea_sample(const SeaLight *sea, int sun, Float3 position, Float footprint, Float contrast,
                           Float spectral_shift, Float3 u, Mask active) PER_WIDTH(sea_sample);

// The fraction of light that the material lets straight through at these points of the surface, over that which bare
// water would: what foam, tints and holes leave. `u` is uniform.
Float3 sea_clear_fraction(const SeaLight *sea, Float3 entry, Float time, Float u, Mask active)
    PER_WIDTH(sea_clear_fraction);

// For points in the water itself there is a coarser, quicker table. The sample is that of a flat sea, and the pattern
// is the factor that the waves put on its irradiance, at `count` distances along a ray. `jitter` is uniform.
RefractedSample sea_sample_flat(const SeaLight *sea, int sun, Float3 position) PER_WIDTH(sea_sample_flat);
void sea_pattern(const SeaLight *sea, int sun, const Ray *ray, const Float *distances, int count, Float3 jitter,
                 Float *pattern) PER_WIDTH(sea_pattern);
