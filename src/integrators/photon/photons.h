// integrators/photon/photons.h: the photons of one pass. Each pass shoots its own, and merges with them over a smaller
// kernel than the last (Knaus and Zwicker 2011). Private to integrators/.
#pragma once

#include "base/halt.h"
#include "integrators/path/path.h"
#include "integrators/photon/guide.h"
#include "integrators/photon/map.h"
#include "integrators/photon/weights.h"
#include "lights/emission.h"

// The side of a merge's kernel, for a path whose cone is w wide, is `fixed + scale * w`.
typedef struct KernelSize {
    float fixed, scale;
} KernelSize;

struct Photons {
    // These are set by training, and then stay.
    const Scene *scene;
    const Charts *charts;
    Guide guide;
    Bounds region;          // where they are stored. A stray one far away would make all of a map's cells coarse
    float count;            // of paths in a pass, as the weights take it
    float narrowest;        // of the cones that merge, leaving out a few
    float typical_width;    // of them
    float typical_distance; // from the camera
    int32_t region_beyond;  // the id of that at infinity

    // While training, fewer paths are shot than `count`, and the kernels are wider than the weights take them to be.
    int shot;
    float blur;        // no kernel's side is less than this fraction of its distance from the camera
    GuideMark *starts; // where each path began, with the guide's density there; or NULL

    KernelSize on_surface, on_ray, in_medium;
    PhotonMap surfaces, media, beams; // the last has the sharp ones of the second again
    uint32_t seed;
};

// See weights.h. It is that of a typical later kernel.
static inline float photons_thinness(const Photons *photons, const Medium *medium) {
    if (!medium) {
        return 1;
    }
    float side = 2 * photons->in_medium.fixed;
    float first = photons->on_ray.fixed + photons->on_ray.scale * photons->typical_width;
    return minf(side * vec3_mean(medium->sigma_a + medium->sigma_s) * square(side / first) / LATER_GAIN, 1);
}

// Whether a photon's light may still have fine detail. In a medium, only such light is gathered along the camera's
// rays. The rest is smooth, and would show there as specks; the paths' first vertices take it from a wide kernel.
static ALWAYS_INLINE Mask photon_is_sharp(Float paths, Float later) {
    const float widest_lobe = 0.1f; // in steradians
    return paths + later < square(widest_lobe);
}

// The ocean's table lights water and matte surfaces well enough, so the sun's photons go on only from the others.
static inline bool takes_sea_photons(const Surface *surface) {
    return appearance_of(surface_geometry(surface))->material->is_shiny;
}

// For about `count` paths, each of which stores so many photons on surfaces and in media.
void photons_make_room(Photons *photons, int count, float on_surfaces, float in_media, Arena *arena);

// Fills the maps, on OpenMP's threads, and adds the rays to `*rays`. Allocates nothing. False if it is halted.
MUST_USE bool photons_shoot(Photons *photons, uint32_t seed, uint32_t pass, Wave *const *waves, Halt halt,
                            uint64_t *rays);

// Follows the paths of one of the maps' bins, and returns the number of rays. Call it through AT_CHOSEN_WIDTH.
uint64_t photons_trace(const Photons *photons, int bin, Wave *wave) PER_WIDTH(photons_trace);
