// Finds what the paths' rays meet.
#include "integrators/path/tracer.h"

// Returns the groups of the hits. Their triangles are about to be read, and asking for them now hides the wait.
static ALWAYS_INLINE Int look_ahead(const Aggregate *aggregate, const Hit *hit) {
    const Geometry *geometries[LANES];
    hit_geometries(aggregate, hit, geometries);
#pragma GCC unroll 16
    for (int i = 0; i < LANES; i++) {
        if (geometries[i]->mesh) {
            __builtin_prefetch(geometries[i]->mesh->indices + 3 * (size_t)LANE(hit->primitive, i), 0, 2);
        }
    }
    return GATHER(Int, i, (int32_t)geometries[i]->group);
}

void packet_intersect(Tracer *tracer, const Packet *packet, bool from_camera) {
    const Scene *scene = tracer->scene;
    Wave *wave = tracer->wave;
    Ray ray;
    ROWS_LOAD(wave->paths, Path, packet->rows, &ray);
    ray = ray_where(packet->active, ray);
    Hit hit;
    Mask found = (from_camera ? aggregate_intersect_coherent : aggregate_intersect)(&scene->aggregate, &ray, &hit);
    tracer->rays += count_lanes(packet->active);
    Int key = isplat(KEY_SKY);
    if (vany(found)) {
        hit = hit_filled(&hit, found);
        key = iselect(found, look_ahead(&scene->aggregate, &hit) + (KEY_MEDIA + scene->medium_count), key);
    }
    ROWS_STORE(wave->hits, Hit, packet->rows, packet->active, &hit);
    keys_set(wave->keys, packet->rows, key, packet->active);
}
