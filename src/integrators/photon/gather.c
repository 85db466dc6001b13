// Density estimation at a point, on a surface or in a medium.
#include "integrators/photon/gather.h"

// The mean area that a plane cuts from a unit cube, when it passes through a uniform point at a uniform angle: half the
// mean inverse distance between two points of the cube.
static const float CUBE_SECTION = 0.941156f;
static const float LEAST_COSINE = 0.05f; // keeps a grazing photon under a bent shading normal from flaring
static const float SAME_SURFACE = 0.6f;  // the least cosine between normals: light does not turn a corner
enum { MOST_AT_FIRST_VERTEX = 24, MOST_LATER = 8 };

// A crowded cell is sampled at even steps, which along the Z curve are spread evenly through it.
static Vec3 sum_photons(const Vertex *vertex, int spare_depth, PhotonRange range) {
    Path *path = vertex->path;
    uint32_t stride = 1 + (range.count - 1) / (path->non_delta_count == 0 ? MOST_AT_FIRST_VERTEX : MOST_LATER);

    Vec3 sum = vec3_splat(0);
    for (uint32_t i = stride > 1 ? rng_bits(&path->sampler.rng) % stride : 0; i < range.count; i += stride) {
        const Photon *photon = &range.photons[i];
        Vec3 arrival = vec3_normalize(photon_direction(photon->arrival));
        float cosine = 1;
        if (vertex->on_surface) {
            Vec3 normal = vertex->surface.geom_normal;
            float signed_cosine = vec3_dot(arrival, normal);
            if (vec3_dot(photon_direction(photon->normal), normal) * copysignf(1, signed_cosine) < SAME_SURFACE) {
                continue;
            }
            cosine = maxf(fabsf(signed_cosine), LEAST_COSINE);
        }
        if (photon->depth <= spare_depth) {
            BsdfValue scatter = vertex_eval(vertex, arrival);
            sum += vec3_load_padded(photon->power) * scatter.value *
                   (photon_weight(photon->sharpness, scatter.pdf) / cosine);
        }
    }
    return sum * (float)stride;
}

static Vec3 gather_at_vertex(CausticEstimator *self, const Vertex *vertex, int spare_depth) {
    const PhotonMaps *maps = ((PhotonGather *)self)->maps;
    const PhotonMap *map = vertex->on_surface ? &maps->surfaces : &maps->media;
    if (map->count == 0) {
        return vec3_splat(0);
    }

    CellSize size = !vertex->on_surface                 ? maps->in_medium
                    : vertex->path->non_delta_count > 0 ? maps->on_later_surface
                                                        : maps->on_surface;
    int level = photon_map_level(map, (size.fixed + size.scale * vertex->path->width) / map->cell);
    PhotonRange range = photon_map_find(map, vertex->context.position, level);
    if (range.count == 0) {
        return vec3_splat(0);
    }
    float side = map->cell * (float)(1 << level);
    return sum_photons(vertex, spare_depth, range) / (side * side * (vertex->on_surface ? CUBE_SECTION : side));
}

static float weight(float light_pdf, float scatter_pdf) {
    return photon_weight(photon_sharpness(light_pdf), scatter_pdf);
}

PhotonGather photon_gather_create(const PhotonMaps *maps) {
    return (PhotonGather){{gather_at_vertex, photon_gather_along_ray, weight}, maps};
}
