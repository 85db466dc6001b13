// Lights a group of vertices: by next-event estimation, and by the two estimators of caustics.
#include "integrators/photon_gather.h"
#include "integrators/tracer.h"
#include "math/warp.h"

// The chance of trying a shadow ray is part of the light sample's density, but not of its weight against scattering.
static void add_shadow(Tracer *tracer, const Vertex *vertex, const LightSample *light, float chance) {
    BsdfValue scatter = vertex_eval(vertex, light->direction);
    if (vec3_is_zero(scatter.value)) {
        return;
    }
    const Path *path = vertex->path;
    float pdf = light->pdf * (float)light_sample_count(tracer->scene, path->rough_count + 1);
    bool has_no_rival = light->is_delta || (vertex->duty.borrows && vertex_is_broad(vertex, scatter.pdf));
    float weight = (has_no_rival ? 1 : mis_weight(pdf, scatter.pdf)) / (pdf * chance);
    shadows_add(tracer,
                (Shadow){
                    .ray = vertex->on_surface ? surface_ray_to(&vertex->surface, light->direction, light->distance)
                                              : (Ray){vertex->receiver.position, light->direction, light->distance,
                                                      vertex->receiver.time},
                    .radiance = path->throughput * scatter.value * light->radiance * weight,
                    .sum = vertex_layer(vertex, LAYER_DIRECT),
                    .medium = vertex->on_surface ? scene_medium_beyond(&vertex->surface, light->direction, path->medium)
                                                 : path->medium,
                    .sees_ocean = true,
                });
}

static void add_caustics(Tracer *tracer, const Vertex *vertex, Vec4 u) {
    if (vertex->has_caustics || vertex->path->depth >= tracer->scene->settings.max_depth) {
        return;
    }
    if (vertex->receiver.sheltered) {
        sea_light_vertex(tracer, vertex, u);
    }
    if (tracer->photons || tracer->pilot) {
        *vertex_layer(vertex, LAYER_CAUSTIC) += vertex->path->throughput * photon_gather_at_vertex(tracer, vertex);
    }
}

static float shadow_chance(const Tracer *tracer, const Vertex *vertex) {
    if (vertex->on_surface) {
        return tracer->hints.direct_chance[vertex->path->medium != NULL];
    }
    return vertex->duty.borrows ? 1 : tracer->hints.direct_chance[1]; // a borrower took its chance in `path_split`
}

// Sample `index` of each vertex that takes so many. The points step along Roberts' R2 sequence, and the choices of
// light are stratified.
static void sample_lights(Tracer *tracer, Vertex *const *vertices, const Vec4 *numbers, int count, int index) {
    const Scene *scene = tracer->scene;
    LightSample lights[2 * GROUP];
    float chances[2 * GROUP];
    bool found[2 * GROUP];
    for (int i = 0; i < count; i++) {
        const Path *path = vertices[i]->path;
        int wanted = light_sample_count(scene, path->rough_count + 1);
        Vec4 u = numbers[i];
        if (wanted > 1) {
            u += (float)index * vec3(0.7548777f, 0.5698403f, 0);
            u -= vec3_floor(u);
            u[2] = minf(((float)index + u[2]) / (float)wanted, ONE_BELOW);
        }
        chances[i] = shadow_chance(tracer, vertices[i]);
        found[i] =
            index < wanted && u[3] < chances[i] && lights_sample(scene->lights, &vertices[i]->receiver, u, &lights[i]);
    }
    for (int i = 0; i < count; i++) {
        if (found[i]) {
            add_shadow(tracer, vertices[i], &lights[i], chances[i]);
        }
    }
}

void vertices_light(Tracer *tracer, Vertex *const *vertices, int count) {
    const Scene *scene = tracer->scene;
    Vec4 u[2 * GROUP];
    int most_samples = 0;
    assert(count <= 2 * GROUP);
    for (int i = 0; i < count; i++) {
        u[i] = path_numbers(vertices[i]->path);
        most_samples = MAX(light_sample_count(scene, vertices[i]->path->rough_count + 1), most_samples);
    }
    for (int index = 0; index < most_samples; index++) {
        sample_lights(tracer, vertices, u, count, index);
    }
    for (int i = 0; i < count && (scene->sea || tracer->photons || tracer->pilot); i++) {
        add_caustics(tracer, vertices[i], u[i]);
    }
}
