#include "integrators/photon/photons.h"

#include "math/widths.h"

#include <omp.h>

// The side of a kernel in the first pass: some widths of the path's cone, plus a fixed part. A medium reaches right up
// to the camera, where kernels as narrow as the cones would give specks.
static const float SURFACE_WIDTHS = 2;
static const float RAY_WIDTHS = 2, RAY_TYPICAL_WIDTHS = 1;
static const float MEDIUM_WIDTHS = 5, MEDIUM_DISTANCES = 0.1f;
static const float SIDE_PER_RADIUS = 1.83f; // a cube this wide cuts the same mean area as a disc

void photons_make_room(Photons *photons, int count, float on_surfaces, float in_media, Arena *arena) {
    uint32_t bins = (uint32_t)(count + PHOTON_CHUNK - 1) / PHOTON_CHUNK;
    photons->shot = (int)bins * PHOTON_CHUNK;
    // Bins differ, since each has the paths from one part of one light.
    photon_map_init(&photons->surfaces, bins, (uint32_t)((1.5f * on_surfaces + 0.5f) * PHOTON_CHUNK), arena);
    uint32_t capacity = photons->scene->has_media ? (uint32_t)((1.5f * in_media + 0.5f) * PHOTON_CHUNK) : 2;
    photon_map_init(&photons->media, bins, capacity, arena);
    photon_map_init(&photons->beams, bins, capacity, arena);
}

// The side falls with a power of the pass number at which bias and variance go to 0 equally fast. On surfaces and rays
// the bias is blur, which goes as its square; in a medium it is largest beside walls, where it goes as the side itself.
static KernelSize shrunk(KernelSize first, uint32_t pass, int dimensions) {
    float shrink = powf((float)pass + 1, dimensions == 2 ? -1.0f / 6 : -1.0f / 5);
    return (KernelSize){first.fixed * shrink, first.scale * shrink};
}

// A `radius` takes the place of the cones.
static void size_kernels(Photons *photons, uint32_t pass) {
    float given = SIDE_PER_RADIUS * photons->scene->settings.photon_radius / SURFACE_WIDTHS;
    float typical = given > 0 ? given : photons->typical_width, of_cone = given > 0 ? 0 : 1;
    photons->on_surface = shrunk((KernelSize){SURFACE_WIDTHS * given, SURFACE_WIDTHS * of_cone}, pass, 2);
    photons->on_ray =
        shrunk((KernelSize){RAY_TYPICAL_WIDTHS * typical + RAY_WIDTHS * given, RAY_WIDTHS * of_cone}, pass, 2);
    float wide = given > 0 ? 0 : MEDIUM_DISTANCES * photons->typical_distance;
    photons->in_medium = shrunk((KernelSize){wide + MEDIUM_WIDTHS * given, MEDIUM_WIDTHS * of_cone}, pass, 3);
}

bool photons_shoot(Photons *photons, uint32_t seed, uint32_t pass, Wave *const *waves, Halt halt, uint64_t *rays) {
    photons->seed = hash_pair(seed, pass);
    size_kernels(photons, pass);
    __typeof__(photons_trace) *trace = AT_CHOSEN_WIDTH(photons_trace);
    uint64_t traced = 0;
#pragma omp parallel for schedule(dynamic) reduction(+ : traced)
    for (int bin = 0; bin < photons->shot / PHOTON_CHUNK; bin++) {
        geometry_prepare_thread();
        traced += halt_is_due(halt) ? 0 : trace(photons, bin, waves[omp_get_thread_num()]);
    }
    if (halt_is_due(halt)) {
        return false;
    }
    *rays += traced;
    float finest = photons->on_surface.fixed + photons->on_surface.scale * photons->narrowest;
    Vec4 placement[2] = {unit_from_bits4(sobol_point(pass, seed)), unit_from_bits4(sobol_point(pass, ~seed))};
    photon_map_build(&photons->surfaces, finest, placement);
    photon_map_build(&photons->media, photons->in_medium.fixed, placement);
    photon_map_build(&photons->beams, photons->on_ray.fixed, placement);
    return true;
}
