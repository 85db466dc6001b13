// Lights a group of vertices: by next-event estimation, and by the estimator of caustics.
#include "integrators/path/caustic_estimator.h"
#include "math/warp.h"

// The probability of trying a shadow ray is part of the light sample's density, but not of its weight against
// scattering.
static void add_shadow(Tracer *tracer, const Vertex *vertex, const LightSample *light, float probability) {
    BsdfValue scatter = vertex_eval(vertex, light->direction);
    if (vec3_is_zero(scatter.value)) {
        return;
    }
    const Path *path = vertex->path;
    float pdf = light->pdf * (float)light_sample_count(tracer->scene, path->non_delta_count + 1);
    float weight = (light->is_delta ? 1 : mis_weight(pdf, scatter.pdf)) / (pdf * probability);
    Shadow shadow = shadow_from(tracer->scene, vertex, light->direction, light->distance);
    shadow.radiance = path->throughput * scatter.value * light->radiance * weight;
    shadow.sum = vertex_layer(vertex, LAYER_DIRECT);
    shadow.sees_ocean = true;
    shadows_add(tracer, shadow);
}

static void add_caustics(Tracer *tracer, const Vertex *vertex, Vec4 u) {
    int spare_depth = tracer->max_depth - vertex->path->depth;
    if (vertex->has_caustics || spare_depth <= 0) {
        return;
    }
    if (vertex->context.gets_refracted) {
        refracted_light_at_vertex(tracer, vertex, u);
    }
    if (tracer->caustics) {
        *vertex_layer(vertex, LAYER_CAUSTIC) +=
            vertex->path->throughput * tracer->caustics->at_vertex(tracer->caustics, vertex, spare_depth);
    }
}

// Sample `index` of each vertex that takes so many. The points step along Roberts' R2 sequence, and the choices of
// light are stratified.
static void sample_lights(Tracer *tracer, Vertex *const *vertices, const Vec4 *numbers, int count, int index) {
    const Scene *scene = tracer->scene;
    LightSample lights[2 * GROUP];
    float probabilities[2 * GROUP];
    bool found[2 * GROUP];
    for (int i = 0; i < count; i++) {
        const Path *path = vertices[i]->path;
        int wanted = light_sample_count(scene, path->non_delta_count + 1);
        Vec4 u = numbers[i];
        if (wanted > 1) {
            u += (float)index * vec3(0.7548777f, 0.5698403f, 0);
            u -= vec3_floor(u);
            u[2] = minf(((float)index + u[2]) / (float)wanted, ONE_BELOW);
        }
        probabilities[i] = tracer->hints.direct_probability[!vertices[i]->on_surface || path->medium];
        found[i] = index < wanted && u[3] < probabilities[i] &&
                   lights_sample(scene->lights, &vertices[i]->context, u, &lights[i]);
    }
    for (int i = 0; i < count; i++) {
        if (found[i]) {
            add_shadow(tracer, vertices[i], &lights[i], probabilities[i]);
        }
    }
}

void vertices_next_event(Tracer *tracer, Vertex *const *vertices, int count) {
    const Scene *scene = tracer->scene;
    Vec4 u[2 * GROUP];
    int most_samples = 0;
    assert(count <= 2 * GROUP);
    for (int i = 0; i < count; i++) {
        u[i] = path_numbers(vertices[i]->path);
        most_samples = MAX(light_sample_count(scene, vertices[i]->path->non_delta_count + 1), most_samples);
    }
    for (int index = 0; index < most_samples; index++) {
        sample_lights(tracer, vertices, u, count, index);
    }
    for (int i = 0; i < count && (tracer->caustics || lights_refracted_count(scene->lights) > 0); i++) {
        add_caustics(tracer, vertices[i], u[i]);
    }
}
