// Next-event estimation: light that a shadow ray can reach.
#include "integrators/tracer.h"

#include "math/warp.h"

enum { MOST_BOUNDARIES = 256 };

static Vec3 through_boundaries(const Scene *scene, Ray ray, const Medium *medium, bool sees_ocean, Rng *rng,
                               uint64_t *rays) {
    Vec3 visibility = vec3_splat(1);
    for (int i = 0; i < MOST_BOUNDARIES; i++) {
        Hit hit;
        ++*rays;
        if (!(sees_ocean ? geometry_intersect : geometry_intersect_solids)(&scene->geometry, &ray, &hit)) {
            return medium ? visibility * medium_transmittance(medium, &ray, rng) : visibility;
        }
        if (!geometry_part(&scene->geometry, hit.instance, hit.part)->material->is_interface) {
            break;
        }
        float remaining = ray.length - hit.distance;
        ray.length = hit.distance;
        visibility *= medium ? medium_transmittance(medium, &ray, rng) : vec3_splat(1);
        Surface surface;
        geometry_surface(&scene->geometry, &hit, ray.direction, ray.time, &surface);
        medium = scene_medium_beyond(&surface, ray.direction, medium);
        ray = surface_ray(&surface, ray.direction);
        ray.length = maxf(remaining - 2 * surface.offset, 0);
    }
    return vec3_splat(0);
}

static ALWAYS_INLINE Vec3 visibility_along(const Scene *scene, Ray ray, const Medium *medium, bool sees_ocean, Rng *rng,
                                           uint64_t *rays) {
    if (scene->has_interfaces) {
        return through_boundaries(scene, ray, medium, sees_ocean, rng, rays);
    }
    ++*rays;
    if ((sees_ocean ? geometry_occluded : geometry_occluded_by_solids)(&scene->geometry, &ray)) {
        return vec3_splat(0);
    }
    return medium ? medium_transmittance(medium, &ray, rng) : vec3_splat(1);
}

Vec3 direct_visibility(const Scene *scene, Ray ray, const Medium *medium, Rng *rng, uint64_t *rays) {
    return visibility_along(scene, ray, medium, true, rng, rays);
}

Vec3 direct_visibility_of_solids(const Scene *scene, Ray ray, const Medium *medium, Rng *rng, uint64_t *rays) {
    return visibility_along(scene, ray, medium, false, rng, rays);
}

Vec3 direct_light(Tracer *tracer, const Vertex *vertex, Vec3 u) {
    LightSample light;
    if (!lights_sample(tracer->scene->lights, &vertex->receiver, u, &light)) {
        return vec3_splat(0);
    }
    BsdfValue scatter = vertex_eval(vertex, light.direction);
    if (vec3_is_zero(scatter.value)) {
        return vec3_splat(0);
    }
    Ray ray = {vertex->receiver.position, light.direction, light.distance, vertex->receiver.time};
    const Medium *medium = vertex->medium;
    if (vertex->surface) {
        ray = surface_ray_to(vertex->surface, light.direction, light.distance);
        medium = scene_medium_beyond(vertex->surface, light.direction, medium);
    }
    float weight = (light.is_delta ? 1 : mis_weight(light.pdf, scatter.pdf)) / light.pdf;
    return scatter.value * light.radiance * weight *
           visibility_along(tracer->scene, ray, medium, true, &tracer->sampler.rng, &tracer->rays);
}

Vec3 direct_light_split(Tracer *tracer, const Vertex *vertex, Vec3 u, int count) {
    const Vec3 step = vec3(0.7548777f, 0.5698403f, 0); // Roberts' R2 sequence
    Vec3 sum = vec3_splat(0);
    for (int i = 0; i < count; i++) {
        Vec3 shifted = u + (float)i * step;
        shifted -= vec3_floor(shifted);
        shifted[2] = minf(((float)i + u[2]) / (float)count, ONE_BELOW);
        sum += direct_light(tracer, vertex, shifted);
    }
    return sum / (float)count;
}
