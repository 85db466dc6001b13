// Takes a path along its ray, through any medium, to its next vertex.
#include "integrators/sharing.h"
#include "lights/sea.h"

static const float ROUGH_TEXTURE_BLUR =
    6; // textures seen after a rough bounce are filtered this much wider than the cone
static const float SUNWARD_SHARE = 0.3f;

static void advance(Path *path, float distance) {
    path->width += path->spread * distance;
    path->blur += path->blur_spread * distance;
    path->travelled += distance;
}

static ALWAYS_INLINE void set_receiver(const Scene *scene, Vertex *vertex, Vec3 position, Vec3 normal) {
    vertex->is_rough = true;
    vertex->receiver = (Receiver){position, normal, vertex->path->ray.time,
                                  .sheltered = scene->sea && sea_covers(scene->sea, position)};
}

// In sunlit water, a direction near the sun's finds far more light at the next vertex than any other, so some are drawn
// about it (Buras and Mayer 2011).
bool path_stop_in_medium(const Tracer *tracer, Path *path, float distance, Vertex *vertex) {
    const Scene *scene = tracer->scene;
    advance(path, distance);
    path->is_inscatter |= path->rough_count == 0;
    vertex->path = path;
    vertex->on_surface = false;
    vertex->duty = (Duty){0};
    vertex->has_caustics = path->rough_count == 0;
    vertex->arrival = path->ray.direction;
    set_receiver(scene, vertex, ray_at(&path->ray, distance), vec3_splat(0));
    vertex->sun_share =
        vertex->receiver.sheltered && scene->sea->sun_count > 0 && path->medium->phase.g > 0.5f ? SUNWARD_SHARE : 0;
    vertex->sunward = vertex->sun_share > 0 ? scene->sea->brightest : vertex->arrival;
    return path->depth++ < scene->settings.max_depth;
}

static ALWAYS_INLINE void finish_surface_vertex(const Scene *scene, Vertex *vertex) {
    const Surface *surface = &vertex->surface;
    const Bsdf *bsdf = &vertex->bsdf;
    vertex->on_surface = true;
    vertex->duty = (Duty){0};
    vertex->has_caustics = false;
    vertex->is_rough = false;
    vertex->arrival = -surface->view;
    if (bsdf->lobes & LOBE_ROUGH) {
        Vec3 lit_side = bsdf->lobes & LOBE_TRANSMIT ? vec3_splat(0) : bsdf_normal_above(bsdf);
        set_receiver(scene, vertex, surface->position, lit_side);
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

static Arrival stop_at_surface(const Tracer *tracer, Path *path, Vertex *vertex) {
    Surface *surface = &vertex->surface;
    const Material *material = surface->part->material;
    advance(path, path->ray.length);
    surface->footprint = path->width * (path->rough_count > 0 ? ROUGH_TEXTURE_BLUR : 0.5f);
    if (surface->part->emitter) {
        emission_at_surface(tracer, path, surface);
    }
    if (material->is_interface) {
        path->medium = scene_medium_beyond(surface, path->ray.direction, path->medium);
        path->ray = surface_ray(surface, path->ray.direction);
        return ++path->boundary_count < MOST_BOUNDARIES ? ARRIVAL_AT_BOUNDARY : ARRIVAL_ENDED;
    }
    if (path->depth++ >= tracer->scene->settings.max_depth) {
        return ARRIVAL_ENDED;
    }
    material_bsdf(material, surface, rng_float(&path->sampler.rng), &vertex->bsdf);
    vertex->path = path;
    finish_surface_vertex(tracer->scene, vertex);
    if (path->notes_features && path->rough_count == 0) {
        note_features(path, vertex);
    }
    if (tracer->sharing && path->rough_count == 0 && vertex->is_rough &&
        (path->medium || tracer->scene->settings.share == SHARE_ALL)) {
        vertex->duty = sharing_join_surface(tracer->sharing, vertex, path_numbers(path));
    }
    return vertex->bsdf.lobes ? ARRIVAL_AT_VERTEX : ARRIVAL_ENDED;
}

Arrival path_arrive(Tracer *tracer, Path *path, Vertex *vertex) {
    if (path->medium && path->rough_count > 0) {
        Flight flight = path_fly(tracer, path, path->throughput, path_numbers(path)[0]);
        *path_layer(path, path->rough_count, LAYER_DIRECT) += path->throughput * flight.emitted;
        path->throughput *= flight.weight;
        if (flight.scattered) {
            return path_stop_in_medium(tracer, path, flight.distance, vertex) ? ARRIVAL_AT_VERTEX : ARRIVAL_ENDED;
        }
    }
    if (vec3_is_zero(path->throughput)) {
        return ARRIVAL_ENDED;
    }
    if (path->ray.length == INFINITY) {
        emission_at_infinity(tracer, path);
        return ARRIVAL_ENDED;
    }
    return stop_at_surface(tracer, path, vertex);
}
