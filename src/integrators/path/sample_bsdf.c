// Chooses a path's way on from a vertex.
#include "base/limits.h"
#include "integrators/path/caustic_estimator.h"

// A non-delta bounce widens the ray's cone by this, over the root of its density.
static const float NON_DELTA_SPREAD = 0.007f;
static const float BROADEST_HIGHLIGHT = 0.5f; // as a density

enum { LONG_PATH = 1024, LONG_STRAY = 16 };

static ALWAYS_INLINE void note_non_delta_bounce(Path *path, const SampleContext *from, float pdf) {
    path->non_delta_count++;
    path->from = *from;
    path->scatter_pdf = pdf;
    path->specular_count = path->boundary_count = 0;
    path->is_refracted = false;
    path->spread = maxf(NON_DELTA_SPREAD / sqrtf(maxf(pdf, 0.1f)), path->spread);
}

static void note_specular_bounce(Tracer *tracer, Path *path, const Surface *surface, const BsdfSample *sample) {
    const LightSet *lights = tracer->scene->lights;
    if (tracer->caustics && tracer->caustics->saw_specular && path->non_delta_count > 0) {
        tracer->caustics->saw_specular(tracer->caustics, path, surface->position);
    }
    path->from = lights_context(lights, NULL, path->ray.origin, vec3_splat(0), surface->time);
    path->is_refracted =
        (sample->lobes & LOBE_TRANSMIT) && lights_refract_at(lights, surface->geometry) && !path->from.gets_refracted;
    path->specular_count++;
    path->boundary_count = 0;
}

// Where nothing absorbs, throughput never falls, so roulette must end paths by their length. Surviving each step d past
// d0 with probability 1 - k / d, a path reaches d with about (d0 / d)^k: the mean length is finite if k > 1, and
// weights grow only slowly. A thick cloud needs its long paths. One that has strayed from all geometry, in a fog
// without end, seldom comes back.
static float long_path_survival(const Scene *scene, const Path *path) {
    Bounds bounds = scene->aggregate.bounds;
    bool strays = path->medium && !scene->aggregate.field_geometry &&
                  !mask_all((path->ray.origin >= bounds.low) & (path->ray.origin <= bounds.high));
    float k = path->depth > LONG_PATH ? 2 : strays ? 1.5f : 0;
    return 1 - k / (float)MIN(path->depth, LIMIT_PATH_DEPTH);
}

// Russian roulette. The first bounce is always followed. Outside media a step is cheap, and sparing paths until they
// are half as strong gives about a quarter less noise in the same time.
static ALWAYS_INLINE bool survives(const Tracer *tracer, Path *path, float u) {
    float throughput_size =
        vec3_largest(vec3_abs(path->throughput)) * path->roulette_scale * (path->medium ? 1.0f : 2.0f);
    float probability = path->depth > 1 ? minf(throughput_size, 1) : 1;
    if (path->depth > LONG_STRAY && tracer->max_depth == UNLIMITED_DEPTH) {
        probability = minf(probability, long_path_survival(tracer->scene, path));
    }
    path->throughput *= 1 / probability;
    return u < probability;
}

// Sends the path on by a lobe of the surface. The lobe decides the side, and not its direction: near the outline of a
// coarse smooth mesh the two disagree, and ending those paths would darken it.
static ALWAYS_INLINE bool leave_surface(const Scene *scene, Path *path, const Surface *surface,
                                        const BsdfSample *lobe) {
    Vec3 side = surface_side(surface, lobe->lobes & LOBE_TRANSMIT);
    bool is_specular = lobe->lobes & LOBE_SPECULAR;
    path->ray = is_specular ? surface_ray_from(surface, side, lobe->direction)
                            : scattered_ray(scene, surface, side, lobe->direction);
    if (!(lobe->lobes & LOBE_SUBSURFACE)) {
        path->roulette_scale *= square(lobe->eta);
        path->medium = scene_medium_beyond(surface, side, path->medium);
    }
    return is_specular || surface_allows(surface, side, lobe->direction);
}

static bool bounce_in_medium(const Tracer *tracer, const Vertex *vertex, Vec4 u) {
    Path *path = vertex->path;
    Vec3 direction = phase_sample(&path->medium->phase,
                                  u[2] < vertex->sun_probability ? vertex->sunward : vertex->arrival, u[0], u[1]);
    BsdfValue scatter = vertex_eval(vertex, direction);
    float weight = scatter.value[0] / scatter.pdf;
    path->throughput *= weight;
    path->roulette_scale /= maxf(weight, 0.05f); // a sunward path is faint, but will find much light
    path->ray = (Ray){vertex->context.position, direction, INFINITY, path->ray.time};
    note_non_delta_bounce(path, &vertex->context, scatter.pdf);
    path->light = vertex->logged_light ? vertex->logged_light : path->light;
    return survives(tracer, path, u[3]);
}

bool vertex_sample_bsdf(Tracer *tracer, Vertex *vertex) {
    Path *path = vertex->path;
    const Surface *surface = &vertex->surface;
    if (!vertex->on_surface) {
        return bounce_in_medium(tracer, vertex, path_numbers(path));
    }
    for (;;) { // twice if the path goes beneath the surface
        Vec4 u = path_numbers(path);
        BsdfSample sample;
        if (!bsdf_sample(&vertex->bsdf, u, TRANSPORT_CAMERA, &sample) ||
            !leave_surface(tracer->scene, path, surface, &sample)) {
            return false;
        }
        path->throughput *= sample.weight;
        path->inner_reflections = is_inner_reflection(&vertex->bsdf, &sample) ? path->inner_reflections + 1 : 0;
        if (sample.lobes & LOBE_SUBSURFACE) {
            if (!subsurface_walk(tracer, path, vertex->bsdf.interior, &vertex->surface)) {
                return false;
            }
            vertex_set_exit(tracer->scene, vertex);
            vertices_next_event(tracer, &vertex, 1);
            continue;
        }
        if (sample.lobes & LOBE_SPECULAR) {
            note_specular_bounce(tracer, path, surface, &sample);
        } else {
            note_non_delta_bounce(path, &vertex->context, sample.pdf);
            path->light = vertex->logged_light && sample.pdf < BROADEST_HIGHLIGHT ? vertex->logged_light : path->light;
        }
        return survives(tracer, path, u[3]);
    }
}

bool vertex_forks(const Vertex *vertex) {
    const Geometry *geometry = vertex->surface.geometry;
    return vertex->on_surface && vertex->bsdf.lobes == (LOBE_SPECULAR | LOBE_TRANSMIT) &&
           (appearance_is_boundary(appearance_of(geometry)) || geometry->kind == GEOMETRY_HEIGHT_FIELD);
}

static bool follow_lobe(Tracer *tracer, Path *path, const Surface *surface, const BsdfSample *lobe) {
    path->throughput *= lobe->weight / square(lobe->eta);
    bool goes_on = leave_surface(tracer->scene, path, surface, lobe);
    note_specular_bounce(tracer, path, surface, lobe);
    return goes_on;
}

bool vertex_fork(Tracer *tracer, const Vertex *vertex, Path *branch, bool *branch_goes_on) {
    Path *path = vertex->path;
    BsdfSample lobes[2];
    int count = bsdf_specular(&vertex->bsdf, lobes);
    *branch = *path;
    branch->sampler.rng = rng_seeded(rng_bits(&path->sampler.rng), 3);
    branch->notes_features = false;
    *branch_goes_on = count == 2 && follow_lobe(tracer, branch, &vertex->surface, &lobes[0]);
    return count > 0 && follow_lobe(tracer, path, &vertex->surface, &lobes[count - 1]);
}
