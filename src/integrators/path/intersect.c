// Finds what the paths' rays meet.
#include "integrators/path/tracer.h"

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
        key = iselect(found, hit_group(&scene->aggregate, &hit) + (KEY_MEDIA + scene->medium_count), key);
    }
    ROWS_STORE(wave->hits, Hit, packet->rows, packet->active, &hit);
    keys_set(wave->keys, packet->rows, key, packet->active);
}
