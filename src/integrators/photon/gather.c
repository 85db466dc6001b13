// Density estimation at a point, on a surface or in a medium.
#include "integrators/photon/gather.h"

// The mean area that a plane cuts from a unit cube, when it passes through a uniform point at a uniform angle: half the
// mean inverse distance between two points of the cube.
static const float CUBE_SECTION = 0.941156f;
enum { MOST_AT_FIRST_VERTEX = 24, MOST_LATER = 8 };

// A crowded cell is sampled at even steps, which along the Z curve are spread evenly through it.
static NearPhotons gather_at_vertex(CausticEstimator *self, CausticQuery *query) {
    const PhotonMaps *maps = ((PhotonGather *)self)->maps;
    const PhotonMap *map = query->medium ? &maps->media : &maps->surfaces;
    if (map->count == 0) {
        return (NearPhotons){0};
    }
    CellSize size = query->medium ? maps->in_medium : query->is_first ? maps->on_surface : maps->on_later_surface;
    int level = photon_map_level(map, (size.fixed + size.scale * query->width) / map->cell);
    PhotonRange range = photon_map_find(map, query->ray.origin, level);
    if (range.count == 0) {
        return (NearPhotons){0};
    }
    uint32_t stride = 1 + (range.count - 1) / (query->is_first ? MOST_AT_FIRST_VERTEX : MOST_LATER);
    uint32_t first = stride > 1 ? rng_bits(&query->rng) % stride : 0;
    float side = map->cell * (float)(1 << level);
    return (NearPhotons){range.photons + first, (int)(range.count - first), (int)stride,
                         (float)stride / (side * side * (query->medium ? side : CUBE_SECTION))};
}

PhotonGather photon_gather_create(const PhotonMaps *maps) {
    return (PhotonGather){{gather_at_vertex, photon_gather_along_ray, .carries_light = true}, maps};
}
