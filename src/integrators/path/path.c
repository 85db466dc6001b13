// The loop of the path tracer. All paths of a wave take one step together: each stage runs for all of them, a packet at
// a time, before the next begins.
#include "integrators/path/tracer.h"

void vertex_scatter(Tracer *tracer, Vertex *vertex, bool from_camera) {
    if (tracer->training) {
        training_log_vertex(tracer->training, vertex);
    }
    if (vany(vertex->is_non_delta) && !tracer->scene->settings.simplified.no_shadow_rays) {
        vertex_next_event(tracer, vertex);
    }
    if (from_camera) {
        vertex_fork(tracer, vertex);
    }
    if (vany(vertex->active)) {
        vertex_sample_bsdf(tracer, vertex);
    }
}

// All the packet's paths have met the same thing. `shade_medium` and `shade_surface` end in `vertex_scatter`.
static void packet_shade(Tracer *tracer, Packet *packet, Vertex *vertex, bool from_camera) {
    const Scene *scene = tracer->scene;
    path_load(tracer->wave, packet, vertex->path);
    vertex->packet = packet;
    if (packet->key == KEY_SKY) {
        emission_at_infinity(tracer, vertex->path, packet->active);
    } else if (packet->key < KEY_MEDIA + scene->medium_count) {
        shade_medium(tracer, vertex, scene->media[packet->key - KEY_MEDIA]);
    } else {
        shade_surface(tracer, vertex, from_camera);
    }
    rows_append(&tracer->wave->unused, packet->rows, packet->ends);
}

void path_trace(Tracer *tracer, const Pixel *pixels, int count) {
    Wave *wave = tracer->wave;
    Path path = {0};
    Vertex vertex = {.path = &path};

    paths_start(tracer, pixels, count);
    for (bool from_camera = true; wave_turn(wave); from_camera = false) {
        FOR_PACKETS (packet, wave) {
            packet_intersect(tracer, &packet, from_camera);
        }
        if (tracer->scene->has_media) {
            wave_sort(wave, wave->medium_keys);
            FOR_PACKETS (packet, wave) {
                packet_sample_distance(tracer, &packet);
            }
        }
        wave_sort(wave, wave->keys);
        FOR_PACKETS (packet, wave) {
            packet_shade(tracer, &packet, &vertex, from_camera);
        }
    }
}
