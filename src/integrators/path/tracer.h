// integrators/path/tracer.h: what the stages of the path tracer have in common. Private to integrators/.
//
// Paths advance in groups, one stage at a time for the whole group. That lets Embree trace packets, and lets the
// processor work on several paths at once while one waits for a square root or for memory.
#pragma once

#include "camera/film.h"
#include "math/sampler.h"
#include "scene/scene.h"

enum { GROUP = 32, MOST_SHADOWS = 64, MOST_BOUNDARIES = 1024 };

typedef struct Pixel {
    int x, y; // in the whole picture
} Pixel;

// Light that counts if its ray gets through.
typedef struct Shadow {
    Ray ray;
    Vec3 radiance;
    Vec3 *sum; // to add it to
    const Medium *medium;
    bool sees_ocean;
} Shadow;

// What a training pass learned about the scene, for the path tracer to use.
typedef struct Hints {
    // Of trying a shadow ray, outside and inside a medium. It is low where glass blocks nearly all.
    float direct_probability[2];
} Hints;

#define NO_HINTS ((Hints){.direct_probability = {1, 1}})

typedef struct Path Path;
typedef struct Vertex Vertex;
typedef struct CausticEstimator CausticEstimator; // see caustic_estimator.h
typedef struct ScatterLog ScatterLog;             // see scatter_log.h

// One thread's tracing.
typedef struct Tracer {
    const Scene *scene;
    CausticEstimator *caustics; // NULL if paths find all the caustics that they can
    ScatterLog *log;            // NULL if all light goes straight to its own sample
    Hints hints;
    int max_depth;
    bool wants_features;
    bool splats; // samples spread evenly over their pixels, and the film filters them
    uint64_t rays;
    uint64_t dropped; // samples that were not finite
    Rng shadow_rng;
    int shadow_count;
    Shadow shadows[MOST_SHADOWS];
} Tracer;

typedef struct Path {
    Ray ray;
    Vec3 throughput;
    Sampler sampler;
    Pixel pixel;
    FilmSample *sample;
    Vec3 *light; // the layers that it adds to: its sample's, or those of an entry in the log
    const Medium *medium;
    float width, spread; // the ray's cone is `width + spread * distance` across

    float travelled;
    float roulette_scale;  // undoes what should not count against survival, such as the squared index of water
    int depth;             // scattering events so far
    int non_delta_count;   // those among them that were not specular
    int inner_reflections; // in a row; see `face_true_surface`
    int boundary_count;    // of media, crossed since the last of them
    unsigned next_set;     // of the sampler
    bool notes_features;   // in its sample
    bool is_inscatter;     // its first non-delta vertex was in a medium

    // For weighing a light that the ray finds.
    bool is_refracted;  // the last vertex bent it as the lights' refracted samples are bent
    float scatter_pdf;  // of the direction at the last non-delta vertex
    int specular_count; // since then
    SampleContext from; // the last vertex
} Path;

// A point where a path scatters. The path's `depth` counts it already, and its `non_delta_count` not yet.
typedef struct Vertex {
    Path *path;
    bool on_surface;       // `surface` and `bsdf` are set; otherwise it is in the path's medium
    bool is_non_delta;     // it can be lit, and `context` is set
    bool has_caustics;     // they were found for the whole ray that led here
    float sun_probability; // in a medium, the fraction of directions that are drawn about `sunward`
    Vec3 sunward;
    Vec3 arrival;       // the direction that the path arrived along
    Vec3 *logged_light; // the layers of its entry in the log, or NULL
    SampleContext context;
    Surface surface;
    Bsdf bsdf;
} Vertex;

static inline Vec4 path_numbers(Path *path) {
    return sampler_set(&path->sampler, path->next_set++);
}

// How many shadow rays a path's non-delta vertex takes, counting vertices from 1.
static inline int light_sample_count(const Scene *scene, int non_delta_count) {
    return non_delta_count == 1 ? scene->settings.light_samples : 1;
}

// Where light goes that has `non_delta_count` non-delta vertices on its way; `first` if that is one surface or none.
static inline Vec3 *path_layer(const Path *path, int non_delta_count, LightLayer first) {
    return &path->light[path->is_inscatter ? LAYER_INSCATTER : non_delta_count > 1 ? LAYER_INDIRECT : first];
}

static inline Vec3 *vertex_layer(const Vertex *vertex, LightLayer first) {
    return path_layer(vertex->path, vertex->path->non_delta_count + 1, first);
}

// Smooth normals on a coarse mesh can bend total reflections into an orbit that never leaves the glass, which shows as
// a dark rim. True normals keep light reversible, so what came in gets out; after a few reflections nobody sees the
// facets.
static inline void face_true_surface(Surface *surface, int inner_reflections) {
    const int most_smooth_reflections = 4;
    surface->normal = inner_reflections < most_smooth_reflections ? surface->normal : surface->geom_normal;
}

// Whether the lobe keeps light inside something that it could pass through.
static inline bool is_inner_reflection(const Bsdf *bsdf, const BsdfSample *lobe) {
    return bsdf->side < 0 && (bsdf->lobes & LOBE_TRANSMIT) && !(lobe->lobes & LOBE_TRANSMIT);
}

// The side of a surface vertex that a non-delta lobe sends `direction` to, as a unit geometric normal.
static inline Vec3 vertex_side(const Vertex *vertex, Vec3 direction) {
    const Bsdf *bsdf = &vertex->bsdf;
    bool transmits = (bsdf->lobes & LOBE_TRANSMIT) && vec3_dot(direction, bsdf->frame.z) * bsdf->view_local[2] < 0;
    return surface_side(&vertex->surface, transmits);
}

// A ray that leaves a surface on `side` by a non-delta lobe. On a coarse smooth mesh, a grazing one would be stopped by
// the flat triangles, which shows as black steps at the shadow terminator; so it starts from the curved surface.
static inline Ray scattered_ray(const Scene *scene, const Surface *surface, Vec3 side, Vec3 direction) {
    const float grazing_cosine = 0.1f; // the lift sets in gradually, or shadows would jump
    Ray ray = surface_ray_from(surface, side, direction);
    float cosine = vec3_dot(direction, side);
    if (cosine < grazing_cosine && vec3_dot(surface->view, side) > 0) {
        ray.origin += aggregate_smooth_lift(&scene->aggregate, surface, side) * minf(1 - cosine / grazing_cosine, 1);
    }
    return ray;
}

// The value and the path tracer's density of scattering toward `direction`.
static inline BsdfValue vertex_eval(const Vertex *vertex, Vec3 direction) {
    if (!vertex->on_surface) {
        const Phase *phase = &vertex->path->medium->phase;
        float value = phase_eval(phase, vec3_dot(vertex->arrival, direction));
        float sun_pdf = vertex->sun_probability > 0 ? phase_eval(phase, vec3_dot(vertex->sunward, direction)) : 0;
        return (BsdfValue){vec3_splat(value), lerp(value, sun_pdf, vertex->sun_probability)};
    }
    return surface_allows(&vertex->surface, vertex_side(vertex, direction), direction)
               ? bsdf_eval(&vertex->bsdf, direction)
               : (BsdfValue){0};
}

// path.c: the loop.

// Traces one sample of each pixel. Neighbours in the list should be neighbours in the picture.
void path_trace(Tracer *tracer, const SamplePlan *plan, const Pixel *pixels, int count, FilmSample *samples);

// shade_hit.c: takes a path along its ray.

typedef enum HitOutcome { HIT_ENDED, HIT_VERTEX, HIT_BOUNDARY } HitOutcome;

// `vertex->surface` is that of the hit, if the ray has one, at the ray's length.
HitOutcome path_shade_hit(Tracer *tracer, Path *path, Vertex *vertex);

// Makes `vertex` the point at this distance along the path's ray. False if the path may not scatter again.
bool path_stop_in_medium(const Tracer *tracer, Path *path, float distance, Vertex *vertex);

// Makes `vertex` the point where a walk beneath the surface came out, at `vertex->surface`.
void vertex_set_exit(const Scene *scene, Vertex *vertex);

// sample_distance.c: as `medium_sample_distance`, along the path's ray; as `medium_sample_scatter` until the path has
// scattered.

DistanceSample path_sample_distance(const Tracer *tracer, Path *path, Vec3 throughput, float u);

// split.c: for a ray in a medium that the camera sees directly; call it before `path_shade_hit`. True if `branch` is
// now a further path, at `vertex`.

bool path_split(Tracer *tracer, Path *path, Path *branch, Vertex *vertex);

// sample_bsdf.c: chooses the way on from a vertex. False if the path ends.

bool vertex_sample_bsdf(Tracer *tracer, Vertex *vertex);

// Where the camera sees the surface of a liquid, its faint reflection would be speckle if left to chance. So the path
// forks there: `branch` is reflected, and the path itself goes through.
bool vertex_forks(const Vertex *vertex);
bool vertex_fork(Tracer *tracer, const Vertex *vertex, Path *branch, bool *branch_goes_on);

// next_event.c: lights vertices, by shadow rays and by the estimator of caustics.

void vertices_next_event(Tracer *tracer, Vertex *const *vertices, int count);

// shadows.c

// From a vertex to the point `distance` along `direction`, with no radiance yet.
Shadow shadow_from(const Scene *scene, const Vertex *vertex, Vec3 direction, float distance);

// The fraction of light that gets along the ray, through media and their boundaries. Counts its rays.
Vec3 shadow_visibility(const Scene *scene, Ray ray, const Medium *medium, bool sees_ocean, Rng *rng, uint64_t *rays);

// The same for the part of a refracted sample's way that lies beyond its bend.
Vec3 shadow_visibility_in_air(const Scene *scene, Vec3 position, float time, const RefractedSample *sample, Rng *rng,
                              uint64_t *rays);

// Traces the queued shadows, and adds their light.
void shadows_flush(Tracer *tracer);

static inline void shadows_add(Tracer *tracer, Shadow shadow) {
    if (tracer->shadow_count == MOST_SHADOWS) {
        shadows_flush(tracer);
    }
    tracer->shadows[tracer->shadow_count++] = shadow;
}

// refracted_light.c: next-event estimation with the lights' refracted samples.

void refracted_light_at_vertex(Tracer *tracer, const Vertex *vertex, Vec4 u);
void refracted_light_along_ray(Tracer *tracer, Path *path, Vec2 u); // the shafts

// emission.c: adds the light that a path's ray has found.

void emission_at_surface(const Tracer *tracer, const Path *path, const Surface *surface);
void emission_at_infinity(const Tracer *tracer, const Path *path);

// subsurface.c: walks from `surface` along the path's ray until it comes out, there replaces `surface`, and weighs the
// path. False if it never does.
bool subsurface_walk(Tracer *tracer, Path *path, const Interior *interior, Surface *surface);
