// integrators/path/tracer.h: what the stages of the path tracer have in common, in lanes. Private to integrators/.
#pragma once

#include "integrators/path/wave.h"
#include "integrators/photon/weights.h"

// A non-delta bounce widens the ray's cone by the first, over the root of its density. The second is about that of a
// matte surface.
#define NON_DELTA_SPREAD 0.007f
#define MATTE_SPREAD (2 * NON_DELTA_SPREAD)

// What a path did first, for the AOVs and for things that only some rays see.
typedef struct Marks {
    Float3 diffuse; // the fraction of its first non-delta scatter that was
    Int flags;      // a LobeLayer, and these:
} Marks;

enum {
    MARK_LOBE = 7,
    MARK_SPLIT = 8,    // that scatter was its first, so `diffuse` of its light goes to that layer
    MARK_CAUGHT = 16,  // the camera saw a shadow catcher
    MARK_STRAYED = 32, // it has scattered on something else
};

// Where some light comes from.
typedef struct Origin {
    Float3 direction; // toward it, from a vertex
    Int group;
    const Float3 *by_group; // if not NULL, amounts of each group, by which to divide it up instead
    Mask is_diffuse;        // only that part of the scatter was counted
    bool is_photon;
} Origin;

typedef struct STORED_IN_ROWS Path {
    Ray ray;
    Float3 throughput;
    Sampler sampler;
    Int sample;          // its place among the pixels
    Int light;           // the place of the layers that it adds to: its sample's, or those of an entry in the log
    Int logged;          // that of the entry for its next vertex; negative if there is none
    Int region;          // see scene/regions.h
    Float width, spread; // the ray's cone is `width + spread * distance` across

    Float travelled;
    Float roulette_scale;  // undoes what should not count against survival, such as the squared index of water
    Int depth;             // scattering events so far
    Int non_delta_count;   // those among them that were not specular
    Int inner_reflections; // in a row; see `face_true_surface`
    Int boundary_count;    // of media, crossed since the last of them
    Mask notes_features;   // in its sample
    Mask is_inscatter;     // its first non-delta vertex was in a medium

    // For weighing a light that the ray finds.
    Mask is_refracted;  // the last vertex bent it as the lights' refracted samples are bent
    Float scatter_pdf;  // of the direction at the last non-delta vertex
    Int specular_count; // since then
    SampleContext from; // the last vertex

    // The rest is kept only if there are photons or dispersion.
    STORED_IN_ROWS CameraSums merges;
    Float spectral_shift; // of its wavelength; 0 while it has none

    STORED_IN_ROWS Marks marks; // kept only if the wave `keeps_marks`
} Path;

static_assert(ROW_BYTES(Path) <= MOST_PATH_BYTES && ROW_BYTES(Hit) <= MOST_HIT_BYTES, "a wave's rows must hold them");

// Points where paths scatter. A path's `depth` counts its point already, and its `non_delta_count` not yet.
typedef struct Vertex {
    Packet *packet;
    Path *path;
    const Medium *medium; // that they lie in; NULL if they are on `surface`, and scatter by `bsdf`
    const Surface *surface;
    Mask active;
    Mask is_non_delta;     // it can be lit
    Float sun_probability; // in a medium, the fraction of directions that are drawn about `sunward`
    Vec3 sunward;
    SampleContext context;
    Bsdf bsdf;
} Vertex;

// path_rows.c

void path_load(const Wave *wave, const Packet *packet, Path *path) PER_WIDTH(path_load);
void path_store(Wave *wave, const Packet *packet, const Path *path, Mask mask) PER_WIDTH(path_store);

// Stores the paths of these lanes, to go on along their rays.
void path_keep(const Tracer *tracer, Packet *packet, const Path *path, Mask goes_on) PER_WIDTH(path_keep);

static ALWAYS_INLINE Float4 path_numbers(const Tracer *tracer, Path *path, Mask active) {
    return sampler_next(tracer->plan, &path->sampler, active);
}

static ALWAYS_INLINE void path_advance(Path *path, Float distance) {
    path->width += path->spread * distance;
    path->travelled += distance;
}

// How many shadow rays a path's non-delta vertex takes, counting vertices from 1.
static ALWAYS_INLINE Float light_sample_count(const Scene *scene, Int non_delta_count) {
    return vselect(non_delta_count == 1, (float)scene->settings.light_samples, 1);
}

// The points step along Roberts' R2 sequence, and the choices of light are stratified.
static inline Float4 numbers_of_sample(Float4 u, float index, Float count) {
    return (Float4){vfract(vx(u) + index * 0.7548777f), vfract(vy(u) + index * 0.5698403f),
                    vmin((index + vz(u)) / count, ONE_BELOW), vfract(vw(u) + index * 0.618034f)};
}

// Where light goes that has `non_delta_count` non-delta vertices on its way; `first` if that is one surface or none.
static ALWAYS_INLINE Int path_layer(const Path *path, Int non_delta_count, Int first) {
    return iselect(path->is_inscatter, LAYER_INSCATTER, iselect(non_delta_count > 1, LAYER_INDIRECT, first));
}

// `place` is a path's `sample` or `light`. Layers are always kept apart, so that asking for them changes no rounding.
static ALWAYS_INLINE void add_light(const Tracer *tracer, Int place, Int layer, Float3 radiance, Mask active) {
    Int index = place * (int)LIGHT_LAYERS + layer;
    Unpacked unpacked;
    unpack3(select3(active, radiance, 0.0f), &unpacked);
    Vec3 *light = tracer->wave->light;
#pragma GCC unroll 16
    for (int i = 0; i < LANES; i++) {
        light[LANE(index, i)] += unpacked.lanes[i];
    }
}

// marks.c: for a wave that `keeps_marks`.

// The path's marks once it has scattered at the vertex.
Marks marks_after(const Vertex *vertex, Float3 direction, Mask is_specular, Mask transmits) PER_WIDTH(marks_after);

// The fraction of a path's ray that is a reflection, for what is hidden from those.
Float3 marks_reflection(const Path *path) PER_WIDTH(marks_reflection);

// A LightTraits for each lane.
typedef struct Traits {
    Int group, hidden;
} Traits;
Traits traits_of(const LightSet *lights, Int source, Mask active) PER_WIDTH(traits_of);

// aovs.c: for a tracer that has them. The first three note light that gets to the camera, and return the lanes in which
// it is part of the picture, as a shadow catcher's is not.

Mask aovs_add_found(const Tracer *tracer, const Path *path, Int group, Float3 radiance, Mask active)
    PER_WIDTH(aovs_add_found);
Mask aovs_add_scattered(const Tracer *tracer, const Vertex *vertex, const Origin *origin, Float3 radiance, Mask active)
    PER_WIDTH(aovs_add_scattered);
Mask aovs_add_along_ray(const Tracer *tracer, const Path *path, const Origin *origin, Float3 radiance, Mask active)
    PER_WIDTH(aovs_add_along_ray);

void aovs_add(const Tracer *tracer, const Path *path, Int cell, Float3 value, Mask active) PER_WIDTH(aovs_add);

// Notes the rays from the camera that end here in the matte, and returns the lanes that go on. No material is the sky.
Mask aovs_meet(const Tracer *tracer, Path *path, const Material *material, Mask active) PER_WIDTH(aovs_meet);

// catcher.c: measures the light on a shadow catcher, where the camera sees it.
void catcher_measure(Tracer *tracer, const Vertex *vertex) PER_WIDTH(catcher_measure);

// Light that a vertex scatters toward the camera.
static ALWAYS_INLINE void vertex_add_light(const Tracer *tracer, const Vertex *vertex, LightLayer first,
                                           const Origin *origin, Float3 radiance, Mask active) {
    const Path *path = vertex->path;
    if (tracer->aovs) {
        active = aovs_add_scattered(tracer, vertex, origin, mul3(radiance, path->throughput), active);
    }
    add_light(tracer, path->light, path_layer(path, path->non_delta_count + 1, isplat((int)first)),
              mul3(radiance, path->throughput), active);
}

// Smooth normals on a coarse mesh can bend total reflections into an orbit that never leaves the glass, which shows as
// a dark rim. True normals keep light reversible, so what came in gets out; after a few reflections nobody sees the
// facets.
static ALWAYS_INLINE void face_true_surface(Surface *surface, Int inner_reflections) {
    const int most_smooth_reflections = 4;
    surface->normal = select3(inner_reflections < most_smooth_reflections, surface->normal, surface->geom_normal);
}

// Whether the lobe keeps light inside something that it could pass through.
static ALWAYS_INLINE Mask is_inner_reflection(const Bsdf *bsdf, const BsdfSample *lobe) {
    return (bsdf->side < 0) & has_flag(bsdf->lobes & ~lobe->lobes, LOBE_TRANSMIT);
}

// The side of a surface vertex that a non-delta lobe sends `direction` to, as a unit geometric normal.
static ALWAYS_INLINE Float3 vertex_side(const Vertex *vertex, Float3 direction) {
    const Bsdf *bsdf = &vertex->bsdf;
    Mask transmits = has_flag(bsdf->lobes, LOBE_TRANSMIT) & (dot3(direction, bsdf->frame.z) * bsdf->side < 0);
    return mul3(bsdf->geom_above, vselect(transmits, -1, 1));
}

// A ray that leaves a surface on `side`. On a coarse smooth mesh, a grazing one from a non-delta lobe would be stopped
// by the flat triangles, which shows as black steps at the shadow terminator; so it starts from the curved surface.
static ALWAYS_INLINE Ray scattered_ray(const Scene *scene, const Surface *surface, Float3 side, Float3 direction,
                                       Mask is_non_delta) {
    const float grazing_cosine = 0.1f; // the lift sets in gradually, or shadows would jump
    Ray ray = surface_ray_from(surface, side, direction);
    const Mesh *mesh = surface_geometry(surface)->mesh;
    Float cosine = dot3(direction, side);
    Mask grazes = is_non_delta & (cosine < grazing_cosine) & (dot3(surface->view, side) > 0);
    if (mesh && mesh->normals && vany(grazes)) {
        Float fraction = vselect(grazes, vmin(1 - cosine / grazing_cosine, 1), 0);
        ray.origin = madd3(aggregate_smooth_lift(&scene->aggregate, surface, side), fraction, ray.origin);
    }
    return ray;
}

// start.c: makes the paths of these pixels, at the camera.
void paths_start(Tracer *tracer, const Pixel *pixels, int count) PER_WIDTH(paths_start);

// intersect.c: traces the paths' rays, and sets their keys.
void packet_intersect(Tracer *tracer, const Packet *packet, bool from_camera) PER_WIDTH(packet_intersect);

// sample_distance.c: takes paths through the medium that they are in. Those that scatter there get its key.
void packet_sample_distance(Tracer *tracer, Packet *packet) PER_WIDTH(packet_sample_distance);

// Along the path's ray.
DistanceSample path_sample_distance(const Tracer *tracer, Path *path, const Medium *medium, bool must_scatter, Float u,
                                    Mask active) PER_WIDTH(path_sample_distance);

// split.c: the same for rays that the camera sees directly, where the medium gets a branch of its own.
void path_split(Tracer *tracer, Path *path, const Medium *medium, Mask active) PER_WIDTH(path_split);

// shade_hit.c: makes the vertices of a packet, and has `vertex_scatter` take each on.

void shade_surface(Tracer *tracer, Vertex *vertex, bool from_camera) PER_WIDTH(shade_surface);
void shade_medium(Tracer *tracer, Vertex *vertex, const Medium *medium) PER_WIDTH(shade_medium);

// Sets the rest of a vertex that has its surface and Bsdf.
void vertex_finish_surface(const Scene *scene, Vertex *vertex) PER_WIDTH(vertex_finish_surface);

// path.c
void vertex_scatter(Tracer *tracer, Vertex *vertex, bool from_camera) PER_WIDTH(vertex_scatter);

// training_log.c
void training_log_vertex(TrainingLog *log, const Vertex *vertex) PER_WIDTH(training_log_vertex);

// next_event.c: lights the non-delta vertices, by shadow rays and by photons.
void vertex_next_event(Tracer *tracer, const Vertex *vertex) PER_WIDTH(vertex_next_event);

// The value and the path tracer's density of scattering toward `direction`.
BsdfValue vertex_eval(const Vertex *vertex, Float3 direction) PER_WIDTH(vertex_eval);

static ALWAYS_INLINE Float3 vertex_without_highlight(const Vertex *vertex, Float3 direction, Float3 value,
                                                     Mask active) {
    return vertex->medium || !vany(active)
               ? value
               : select3(active, mul3(value, bsdf_diffuse_fraction(&vertex->bsdf, direction)), value);
}

// The albedo of a black surface is that of its highlight.
static inline Float vertex_albedo(const Vertex *vertex) {
    return vertex->medium ? splat(1) : vmax(mean3(bsdf_albedo(&vertex->bsdf)), 0.04f);
}

// Of the lobe that has this `value` of `vertex_eval`; see photon/weights.h.
static inline Float vertex_breadth(const Vertex *vertex, Float3 value, Float3 direction) {
    Float breadth = lobe_breadth(value, vertex_albedo(vertex));
    return vertex->medium ? breadth : breadth * vabs(dot3(direction, vertex->surface->geom_normal));
}

// sample_bsdf.c: chooses the ways on from vertices, and keeps the paths that go on.
void vertex_sample_bsdf(Tracer *tracer, Vertex *vertex) PER_WIDTH(vertex_sample_bsdf);

// Where the camera sees the surface of a liquid, its faint reflection would be speckle if left to chance. So the path
// forks there: a branch is reflected, and the path itself goes through. Those lanes are then no longer active.
void vertex_fork(Tracer *tracer, Vertex *vertex) PER_WIDTH(vertex_fork);

// subsurface.c: walks beneath a surface along the paths' rays, and takes them on from where they come out.
void vertex_go_beneath(Tracer *tracer, const Vertex *vertex, Mask active) PER_WIDTH(vertex_go_beneath);

// simplified.c: for pbrt's simpler integrators.

// As `bsdf_sample`, but evenly over the sides that the vertex scatters to.
Mask vertex_sample_evenly(const Vertex *vertex, Float2 u, BsdfSample *sample) PER_WIDTH(vertex_sample_evenly);

// Adds the ambient occlusion at the end of the paths.
void add_occlusion(Tracer *tracer, Path *path, const Surface *surface, Mask active) PER_WIDTH(add_occlusion);

// shadows.c

typedef struct Shadow {
    Ray ray;
    Int region; // that it starts in; and once it is traced, that it ends in
    bool sees_ocean;
} Shadow;

// From vertices to the points `distance` along `direction`.
Shadow shadow_from(const Scene *scene, const Vertex *vertex, Float3 direction, Float distance, Mask active)
    PER_WIDTH(shadow_from);

// The fraction of light that gets along the ray, through media and their boundaries; 0 in the inactive lanes. Counts
// its rays.
Float3 shadow_visibility(const Scene *scene, Shadow *shadow, Stream *stream, Mask active, uint64_t *rays)
    PER_WIDTH(shadow_visibility);

// Multiplies the visibility of the active lanes by the transmittance of their media alone.
void shadow_dim(const Scene *scene, const Shadow *shadow, Stream *stream, Mask active, Float3 *visibility)
    PER_WIDTH(shadow_dim);

// The same as `shadow_visibility` along both parts of a refracted sample's way, from the start of `shadow`.
Float3 shadow_visibility_refracted(const Scene *scene, Shadow shadow, const RefractedSample *sample, Stream *stream,
                                   Mask active, uint64_t *rays) PER_WIDTH(shadow_visibility_refracted);

// refracted_light.c: next-event estimation with the lights' refracted samples, at vertices and as shafts.

void refracted_light_at_vertex(Tracer *tracer, const Vertex *vertex, Float4 u, Mask active)
    PER_WIDTH(refracted_light_at_vertex);
void refracted_light_along_ray(Tracer *tracer, Path *path, const Medium *medium, Float2 u, Mask active)
    PER_WIDTH(refracted_light_along_ray);

// photon/merge.c: for when there are photons.

void merge_at_vertex(Tracer *tracer, const Vertex *vertex, Mask active) PER_WIDTH(merge_at_vertex);
void merge_along_ray(Tracer *tracer, Path *path, const Medium *medium, Mask active) PER_WIDTH(merge_along_ray);

// Call it before the path counts the bounce. `value` is that of `vertex_eval`.
void merges_note_bounce(const Tracer *tracer, const Vertex *vertex, Float3 value, Float3 direction, Mask is_non_delta)
    PER_WIDTH(merges_note_bounce);

// These two give the fraction of some light that the photons do not answer for.
Float merges_leave_to_shadow_ray(const Tracer *tracer, const Vertex *vertex, Int chart, const LightSample *light,
                                 Float3 value, Mask is_refracted, Mask active) PER_WIDTH(merges_leave_to_shadow_ray);
Float merges_leave_to_hit(const Tracer *tracer, const Path *path, Int source, Float distance, Mask active)
    PER_WIDTH(merges_leave_to_hit);

// emission.c: adds the light that the paths' rays have found.

void emission_at_surface(const Tracer *tracer, const Path *path, const Surface *surface, Mask active)
    PER_WIDTH(emission_at_surface);
void emission_at_infinity(const Tracer *tracer, Path *path, Mask active) PER_WIDTH(emission_at_infinity);

// scatter_log.c: these set `logged` in paths that have had no non-delta vertex, if they get an entry: highlights and
// glowing media get none. `transmittance` is that of the path's whole ray.

void scatter_log_surface(const Tracer *tracer, const Vertex *vertex, Mask active) PER_WIDTH(scatter_log_surface);
void scatter_log_medium(const Tracer *tracer, Path *path, Float3 transmittance, Mask active)
    PER_WIDTH(scatter_log_medium);
