// Density estimation at a point, on a surface or in a medium.
#include "integrators/photon_gather.h"

#include "integrators/pilot.h"

// The mean area that a plane cuts from a unit cube, when it passes through a uniform point at a uniform angle: half the
// mean inverse distance between two points of the cube.
static const float CUBE_SECTION = 0.941156f;
static const float LEAST_COSINE = 0.05f; // keeps a grazing photon under a bent shading normal from flaring
static const float SAME_SURFACE = 0.6f;  // the least cosine between normals: light does not turn a corner
enum { MOST_AT_FIRST_VERTEX = 24, MOST_LATER = 8 };

// A crowded cell is sampled at even steps, which along the Z curve are spread evenly through it.
static Vec3 sum_photons(const Tracer *tracer, const Vertex *vertex, PhotonRange range) {
    Path *path = vertex->path;
    uint32_t stride = 1 + (range.count - 1) / (path->rough_count == 0 ? MOST_AT_FIRST_VERTEX : MOST_LATER);
    int deepest = tracer->scene->settings.max_depth - path->depth;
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
        if (photon->depth <= deepest) {
            BsdfValue scatter = vertex_eval(vertex, arrival);
            sum += vec3_load_padded(photon->power) * scatter.value *
                   (photon_share(photon->sharpness, scatter.pdf) / cosine);
        }
    }
    return sum * (float)stride;
}

Vec3 photon_gather_at_vertex(const Tracer *tracer, const Vertex *vertex) {
    if (tracer->pilot) {
        pilot_note_vertex(tracer->pilot, vertex);
        return vec3_splat(0);
    }
    const PhotonMap *map = vertex->on_surface ? &tracer->photons->surfaces : &tracer->photons->media;
    if (map->count == 0) {
        return vec3_splat(0);
    }
    const PhotonMaps *maps = tracer->photons;
    CellSize size = !vertex->on_surface             ? maps->in_medium
                    : vertex->path->rough_count > 0 ? maps->on_later_surface
                                                    : maps->on_surface;
    int level = photon_map_level(map, (size.fixed + size.scale * vertex->path->width) / map->cell);
    PhotonRange range = photon_map_find(map, vertex->receiver.position, level);
    if (range.count == 0) {
        return vec3_splat(0);
    }
    float side = map->cell * (float)(1 << level);
    return sum_photons(tracer, vertex, range) / (side * side * (vertex->on_surface ? CUBE_SECTION : side));
}
