// integrators/tracer.h: what the parts of the path tracer share. Private to this folder.
#pragma once

#include "camera/film.h"
#include "math/sampler.h"
#include "scene/scene.h"

// The state of one camera sample, on one thread.
typedef struct Tracer {
    const Scene *scene;
    const struct PhotonMaps *photons; // NULL if the path tracer finds all the caustics that it can
    struct Pilot *pilot;              // if set, is told where photons would be gathered
    bool wants_features;
    Sampler sampler;
    FilmSample sample;
    Vec3 gathered; // the part of the sample that came from photons
    uint64_t rays;
} Tracer;

typedef struct Path {
    Ray ray;
    Vec3 throughput;
    const Medium *medium;
    float width, spread; // the ray's cone is `width + spread * distance` across
    float travelled;
    float roulette_scale; // undoes what should not count against survival, such as the squared index of water
    int depth;            // scattering events so far
    int rough_count;      // those among them that were not specular
    LightLayer layer;     // where its light goes, once `rough_count` is 2, or 1 in a medium
    unsigned next_set;    // of the sampler

    // For weighing a light that the ray finds.
    Receiver from;      // the last vertex
    float scatter_pdf;  // of the direction at the last rough vertex
    int specular_count; // since then
    bool left_sea;      // the last vertex let it up out of the ocean
} Path;

// A point where a path scatters, and where light can be asked for.
typedef struct Vertex {
    Receiver receiver;
    const Surface *surface; // with `bsdf`, or NULL in a medium
    const Bsdf *bsdf;
    const Medium *medium; // that the path arrived in
    Vec3 arrival;         // the direction that it arrived along
    float sun_share;      // in a medium, the share of directions that are drawn about `sunward`
    Vec3 sunward;
} Vertex;

static inline Vec4 path_numbers(Tracer *tracer, Path *path) {
    return sampler_set(&tracer->sampler, path->next_set++);
}

// Traces the sample of pixel (x, y) of the whole picture into `tracer->sample`.
void path_trace_pixel(Tracer *tracer, const SamplePlan *plan, int x, int y);

// The value and the path tracer's density of scattering toward `direction`.
static inline BsdfValue vertex_eval(const Vertex *vertex, Vec3 direction) {
    if (!vertex->surface) {
        const Phase *phase = &vertex->medium->phase;
        float value = phase_eval(phase, vec3_dot(vertex->arrival, direction));
        float sun_pdf = vertex->sun_share > 0 ? phase_eval(phase, vec3_dot(vertex->sunward, direction)) : 0;
        return (BsdfValue){vec3_splat(value), lerp(value, sun_pdf, vertex->sun_share)};
    }
    // Where the shading normal and the true surface disagree about a direction's side, light would leak.
    Vec3 geom_normal = vertex->surface->geom_normal;
    bool crosses = vec3_dot(direction, geom_normal) * vec3_dot(vertex->arrival, geom_normal) > 0;
    bool transmits = (vertex->bsdf->lobes & LOBE_TRANSMIT) &&
                     vec3_dot(direction, vertex->bsdf->frame.z) * vertex->bsdf->view_local[2] < 0;
    return crosses == transmits ? bsdf_eval(vertex->bsdf, direction) : (BsdfValue){0};
}

// direct.c: light that shadow rays can reach. Each returns radiance, not yet times the path's throughput.

// The share of light that gets along the ray, through media and their boundaries. Counts its rays.
Vec3 direct_visibility(const Scene *scene, Ray ray, const Medium *medium, Rng *rng, uint64_t *rays);
Vec3 direct_visibility_of_solids(const Scene *scene, Ray ray, const Medium *medium, Rng *rng, uint64_t *rays);
Vec3 direct_light(Tracer *tracer, const Vertex *vertex, Vec3 u);

// The mean of `count` of those, spread evenly over the choice of light.
Vec3 direct_light_split(Tracer *tracer, const Vertex *vertex, Vec3 u, int count);

// sea_light.c: sunlight under the ocean.

struct SeaSample;
Vec3 sea_visibility(const Scene *scene, Ray ray, const Medium *medium, const struct SeaSample *sample, Rng *rng,
                    uint64_t *rays);
Vec3 sea_light_at_vertex(Tracer *tracer, const Vertex *vertex, Vec3 u);
Vec3 sea_light_along_ray(Tracer *tracer, const Ray *ray, const Medium *medium, float u_pick,
                         float u_offset); // the shafts

// emission.c: adds the light that a path's ray has found.

void emission_at_surface(Tracer *tracer, const Path *path, const Surface *surface);
void emission_at_infinity(Tracer *tracer, const Path *path);

// subsurface.c: walks from `surface` along `direction` until it comes out, there replaces `surface`, and multiplies
// `throughput`. False if it never does.
bool subsurface_walk(Tracer *tracer, const Interior *interior, Vec3 direction, Surface *surface, Vec3 *throughput);

// `first` is the layer for light that reaches the path's first rough surface in this way.
static inline void tracer_add(Tracer *tracer, const Path *path, LightLayer first, Vec3 radiance) {
    bool at_first_surface = path->rough_count <= 1 && path->layer != LAYER_INSCATTER;
    tracer->sample.light[at_first_surface ? first : path->layer] += path->throughput * radiance;
}
