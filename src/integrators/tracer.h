// integrators/tracer.h: what the parts of the path tracer share. Private to this folder.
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

// What the pilot learned about the scene, for the path tracer to use.
typedef struct Hints {
    float direct_chance[2]; // of trying a shadow ray outside and inside a medium; low where glass blocks nearly all

} Hints;

#define NO_HINTS ((Hints){.direct_chance = {1, 1}})

// One thread's tracing.
typedef struct Tracer {
    const Scene *scene;
    const struct PhotonMaps *photons; // NULL if the path tracer finds all the caustics that it can
    struct Pilot *pilot;              // if set, is told where photons would be gathered
    struct Sharing *sharing;          // NULL if every pixel traces all its own light
    Hints hints;
    bool wants_features;

    bool splats; // samples spread evenly over their pixels, and the film filters them
    uint64_t rays, beams, beam_steps;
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
    Vec3 *light; // the layers that it adds to: its sample's, or those of a share
    const Medium *medium;
    float width, spread;     // the ray's cone is `width + spread * distance` across
    float blur, blur_spread; // the same for all the paths that could have been taken
    float travelled;
    float roulette_scale; // undoes what should not count against survival, such as the squared index of water
    int depth;            // scattering events so far
    int rough_count;      // those among them that were not specular
    int boundary_count;   // of media, crossed
    unsigned next_set;    // of the sampler
    bool notes_features;  // in its sample
    bool is_inscatter;    // its first rough vertex was in a medium

    // For weighing a light that the ray finds.
    bool left_sea;      // the last vertex let it up out of the ocean
    float scatter_pdf;  // of the direction at the last rough vertex
    int specular_count; // since then
    Receiver from;      // the last vertex
} Path;

// What a path's first rough vertex does for the pixels that share its light. All zero if it shares with none.
typedef struct Duty {
    Vec4 numbers; // to scatter by, if it has `light`
    Vec3 *light;  // the layers that it traces for
    bool borrows; // others trace for it
} Duty;

// A point where a path scatters. The path's `depth` counts it already, and its `rough_count` not yet.
typedef struct Vertex {
    Path *path;
    bool on_surface;   // `surface` and `bsdf` are set; otherwise it is in the path's medium
    bool is_rough;     // it can be lit, and `receiver` is set
    bool has_caustics; // they were found for the whole ray that led here
    float sun_share;   // in a medium, the share of directions that are drawn about `sunward`
    Vec3 sunward;
    Vec3 arrival; // the direction that the path arrived along
    Duty duty;
    Receiver receiver;
    Surface surface;
    Bsdf bsdf;
} Vertex;

static inline Vec4 path_numbers(Path *path) {
    return sampler_set(&path->sampler, path->next_set++);
}

// How many shadow rays a path's rough vertex takes, counting vertices from 1.
static inline int light_sample_count(const Scene *scene, int rough_count) {
    return rough_count == 1 ? scene->settings.light_samples : 1;
}

// Where light goes that has `rough_count` rough vertices on its way; `first` if that is one surface or none.
static inline Vec3 *path_layer(const Path *path, int rough_count, LightLayer first) {
    return &path->light[path->is_inscatter ? LAYER_INSCATTER : rough_count > 1 ? LAYER_INDIRECT : first];
}

// Whether scattering with this density is left to the share, if the vertex has one. Highlights are the pixel's own.
static inline bool vertex_is_broad(const Vertex *vertex, float pdf) {
    const float broadest_highlight = 0.5f;
    return !vertex->on_surface || pdf < broadest_highlight;
}

static inline Vec3 *vertex_layer(const Vertex *vertex, LightLayer first) {
    return path_layer(vertex->path, vertex->path->rough_count + 1, first);
}

// The value and the path tracer's density of scattering toward `direction`.
static inline BsdfValue vertex_eval(const Vertex *vertex, Vec3 direction) {
    if (!vertex->on_surface) {
        const Phase *phase = &vertex->path->medium->phase;
        float value = phase_eval(phase, vec3_dot(vertex->arrival, direction));
        float sun_pdf = vertex->sun_share > 0 ? phase_eval(phase, vec3_dot(vertex->sunward, direction)) : 0;
        return (BsdfValue){vec3_splat(value), lerp(value, sun_pdf, vertex->sun_share)};
    }
    // Where the shading normal and the true surface disagree about a direction's side, light would leak.
    const Bsdf *bsdf = &vertex->bsdf;
    bool transmits = (bsdf->lobes & LOBE_TRANSMIT) && vec3_dot(direction, bsdf->frame.z) * bsdf->view_local[2] < 0;
    return surface_is_crossed(&vertex->surface, direction) == transmits ? bsdf_eval(bsdf, direction) : (BsdfValue){0};
}

// path.c

// Traces one sample of each pixel. Neighbours in the list should be neighbours in the picture.
void path_trace(Tracer *tracer, const SamplePlan *plan, const Pixel *pixels, int count, FilmSample *samples);

// arrive.c: takes a path along its ray.

typedef enum Arrival { ARRIVAL_ENDED, ARRIVAL_AT_VERTEX, ARRIVAL_AT_BOUNDARY } Arrival;

// `vertex->surface` is that of the hit, if the ray has one, at the ray's length.
Arrival path_arrive(Tracer *tracer, Path *path, Vertex *vertex);

// Makes `vertex` the point at this distance along the path's ray. False if the path may not scatter again.
bool path_stop_in_medium(const Tracer *tracer, Path *path, float distance, Vertex *vertex);

// Makes `vertex` the point where a walk beneath the surface came out, at `vertex->surface`.
void vertex_set_exit(const Scene *scene, Vertex *vertex);

// fly.c: as `medium_fly`, along the path's ray; as `medium_fly_to_scatter` until the path has scattered.

Flight path_fly(const Tracer *tracer, Path *path, Vec3 throughput, float u);

// split.c: for a ray in a medium that the camera sees directly; call it before `path_arrive`. True if `branch` is now a
// further path, at `vertex`.

bool path_split(Tracer *tracer, Path *path, Path *branch, Vertex *vertex);

// bounce.c: chooses the way on from a vertex. False if the path ends.

bool vertex_bounce(Tracer *tracer, Vertex *vertex);

// Where the camera sees the surface of a liquid, its faint reflection would be speckle if left to chance. So the path
// forks there: `branch` is reflected, and the path itself goes through.
bool vertex_forks(const Vertex *vertex);
bool vertex_fork(Tracer *tracer, const Vertex *vertex, Path *branch, bool *branch_goes_on);

// direct.c: lights vertices, by shadow rays, the sea's sunlight and photons.

void vertices_light(Tracer *tracer, Vertex *const *vertices, int count);

// shadows.c

// The share of light that gets along the ray, through media and their boundaries. Counts its rays.
Vec3 shadow_visibility(const Scene *scene, Ray ray, const Medium *medium, bool sees_ocean, Rng *rng, uint64_t *rays);

// Traces the queued shadows, and adds their light.
void shadows_flush(Tracer *tracer);

static inline void shadows_add(Tracer *tracer, Shadow shadow) {
    if (tracer->shadow_count == MOST_SHADOWS) {
        shadows_flush(tracer);
    }
    tracer->shadows[tracer->shadow_count++] = shadow;
}

// sea_light.c: sunlight under the ocean.

struct SeaSample;

// The share of sunlight that reaches the sea's surface on its way to `position`.
Vec3 sea_visibility_in_air(const Scene *scene, Vec3 position, float time, const struct SeaSample *sample, Rng *rng,
                           uint64_t *rays);
void sea_light_vertex(Tracer *tracer, const Vertex *vertex, Vec3 u);
void sea_light_ray(Tracer *tracer, Path *path, float u_pick, float u_offset); // the shafts

// emission.c: adds the light that a path's ray has found.

void emission_at_surface(const Tracer *tracer, const Path *path, const Surface *surface);
void emission_at_infinity(const Tracer *tracer, const Path *path);

// subsurface.c: walks from `surface` along the path's ray until it comes out, there replaces `surface`, and weighs the
// path. False if it never does.
bool subsurface_walk(Tracer *tracer, Path *path, const Interior *interior, Surface *surface);
