// Takes a path along its ray, through any medium, to its next vertex.
#include "integrators/path/scatter_log.h"

// Textures seen after a non-delta bounce are filtered this much wider than the cone.
static const float INDIRECT_TEXTURE_BLUR = 6;
static const float SUNWARD_PROBABILITY = 0.3f, SUNWARD_BOUNCES = 4;

static void advance(Path *path, float distance) {
    path->width += path->spread * distance;

    path->travelled += distance;
}

static ALWAYS_INLINE void set_context(const Scene *scene, Vertex *vertex, const Geometry *on, Vec3 position,
                                      Vec3 normal) {
    vertex->is_non_delta = true;
    vertex->context = lights_context(scene->lights, on, position, normal, vertex->path->ray.time);
}

// In sunlit water, a direction near the sun's finds far more light at the next vertex than any other, so some are drawn
// about it (Buras and Mayer 2011). Each such choice raises the weight of the other paths, so the probabilities along a
// path must have a finite sum.
static float sunward_probability(const Vertex *vertex) {
    const Path *path = vertex->path;
    bool pays = vertex->context.gets_refracted && path->medium->phase.g > 0.5f;
    return pays ? SUNWARD_PROBABILITY / (1 + square((float)path->non_delta_count / SUNWARD_BOUNCES)) : 0;
}

bool path_stop_in_medium(const Tracer *tracer, Path *path, float distance, Vertex *vertex) {
    const Scene *scene = tracer->scene;
    advance(path, distance);
    path->is_inscatter |= path->non_delta_count == 0;
    vertex->path = path;
    vertex->on_surface = false;
    vertex->logged_light = NULL;
    vertex->has_caustics = path->non_delta_count == 0;
    vertex->arrival = path->ray.direction;
    set_context(scene, vertex, NULL, ray_at(&path->ray, distance), vec3_splat(0));
    vertex->sun_probability = sunward_probability(vertex);
    vertex->sunward = vertex->sun_probability > 0 ? lights_refracted_direction(scene->lights) : vertex->arrival;
    return path->depth++ < tracer->max_depth;
}

static ALWAYS_INLINE void finish_surface_vertex(const Scene *scene, Vertex *vertex) {
    const Surface *surface = &vertex->surface;
    const Bsdf *bsdf = &vertex->bsdf;
    vertex->on_surface = true;
    vertex->logged_light = NULL;
    vertex->has_caustics = false;
    vertex->is_non_delta = false;
    vertex->arrival = -surface->view;
    if (bsdf->lobes & LOBE_NON_DELTA) {
        Vec3 lit_side = bsdf->lobes & LOBE_TRANSMIT ? vec3_splat(0) : bsdf_normal_above(bsdf);
        set_context(scene, vertex, surface->geometry, surface->position, lit_side);
    }
}

// Light comes out as from a white diffuse surface.
void vertex_set_exit(const Scene *scene, Vertex *vertex) {
    Surface *surface = &vertex->surface;
    surface->view = vec3_facing(surface->normal, vec3_facing(surface->geom_normal, -surface->view));
    bsdf_lambertian(surface->view, vec3_splat(1), &vertex->bsdf);
    finish_surface_vertex(scene, vertex);
}

static void note_features(const Path *path, const Vertex *vertex) {
    if (path->sample->depth == 0 && (vertex->bsdf.lobes & ~LOBE_TRANSMIT) != LOBE_SPECULAR) {
        path->sample->albedo = bsdf_albedo(&vertex->bsdf);
        path->sample->normal = bsdf_normal_above(&vertex->bsdf);
        path->sample->depth = path->travelled;
    }
}

static HitOutcome stop_at_surface(const Tracer *tracer, Path *path, Vertex *vertex) {
    Surface *surface = &vertex->surface;
    const Material *material = appearance_of(surface->geometry)->material;
    advance(path, path->ray.length);
    surface->footprint = path->width * (path->non_delta_count > 0 ? INDIRECT_TEXTURE_BLUR : 0.5f);
    bool is_interface = scene_is_interface(tracer->scene, surface, &path->sampler.rng);
    bool is_hole = is_interface && !material->is_interface;
    if (appearance_of(surface->geometry)->emitter && !is_hole) {
        emission_at_surface(tracer, path, surface);
    }
    if (is_interface) {
        path->medium = scene_medium_beyond(surface, path->ray.direction, path->medium);
        path->ray = surface_ray(surface, path->ray.direction);
        return ++path->boundary_count < MOST_BOUNDARIES ? HIT_BOUNDARY : HIT_ENDED;
    }
    if (path->depth++ >= tracer->max_depth) {
        return HIT_ENDED;
    }
    face_true_surface(surface, path->inner_reflections);
    material_bsdf(material, surface, rng_float(&path->sampler.rng), &vertex->bsdf);
    vertex->path = path;
    finish_surface_vertex(tracer->scene, vertex);
    if (path->notes_features && path->non_delta_count == 0) {
        note_features(path, vertex);
    }
    if (tracer->log && path->non_delta_count == 0 && vertex->is_non_delta) {
        vertex->logged_light = scatter_log_surface(tracer->log, vertex);
    }
    return vertex->bsdf.lobes ? HIT_VERTEX : HIT_ENDED;
}

HitOutcome path_shade_hit(Tracer *tracer, Path *path, Vertex *vertex) {
    if (path->medium && path->non_delta_count > 0) {
        DistanceSample drawn = path_sample_distance(tracer, path, path->throughput, path_numbers(path)[0]);
        *path_layer(path, path->non_delta_count, LAYER_DIRECT) += path->throughput * drawn.emitted;
        path->throughput *= drawn.weight;
        if (drawn.scattered) {
            return path_stop_in_medium(tracer, path, drawn.distance, vertex) ? HIT_VERTEX : HIT_ENDED;
        }
    }
    if (vec3_is_zero(path->throughput)) {
        return HIT_ENDED;
    }
    if (path->ray.length == INFINITY) {
        emission_at_infinity(tracer, path);
        return HIT_ENDED;
    }
    return stop_at_surface(tracer, path, vertex);
}
