// Shadow rays.
#include "integrators/path/caustic_estimator.h"

Shadow shadow_from(const Scene *scene, const Vertex *vertex, Vec3 direction, float distance) {
    const Medium *medium = vertex->path->medium;
    if (!vertex->on_surface) {
        return (Shadow){.ray = {vertex->context.position, direction, distance, vertex->context.time}, .medium = medium};
    }
    const Surface *surface = &vertex->surface;
    Vec3 side = vertex_side(vertex, direction);
    return (Shadow){.ray = surface_aim_ray(surface, scattered_ray(scene, surface, side, direction), distance),
                    .medium = scene_medium_beyond(surface, side, medium)};
}

static Vec3 through_boundaries(const Scene *scene, Ray ray, const Medium *medium, bool sees_ocean, Rng *rng,
                               uint64_t *rays) {
    Vec3 visibility = vec3_splat(1);
    for (int i = 0; i < MOST_BOUNDARIES; i++) {
        Hit hit;
        ++*rays;
        if (!(sees_ocean ? aggregate_intersect : aggregate_intersect_solids)(&scene->aggregate, &ray, &hit)) {
            return medium ? visibility * medium_transmittance(medium, &ray, rng) : visibility;
        }
        Surface surface;
        aggregate_surface_on_ray(&scene->aggregate, &hit, &ray, &surface);
        if (!scene_is_interface(scene, &surface, rng)) {
            break;
        }
        float remaining = ray.length - hit.distance;
        ray.length = hit.distance;
        visibility *= medium ? medium_transmittance(medium, &ray, rng) : vec3_splat(1);
        medium = scene_medium_beyond(&surface, ray.direction, medium);
        ray = surface_ray(&surface, ray.direction);
        ray.length = maxf(remaining - 2 * surface.offset, 0);
    }
    return vec3_splat(0);
}

// For a ray that no solid blocks.
static Vec3 through_open(const Scene *scene, const Ray *ray, const Medium *medium, bool sees_ocean, Rng *rng) {
    if (sees_ocean && aggregate_occluded_by_field(&scene->aggregate, ray)) {
        return vec3_splat(0);
    }
    return medium ? medium_transmittance(medium, ray, rng) : vec3_splat(1);
}

Vec3 shadow_visibility(const Scene *scene, Ray ray, const Medium *medium, bool sees_ocean, Rng *rng, uint64_t *rays) {
    if (scene->has_interfaces) {
        return through_boundaries(scene, ray, medium, sees_ocean, rng, rays);
    }
    ++*rays;
    return aggregate_occluded_by_solids(&scene->aggregate, &ray) ? vec3_splat(0)
                                                                 : through_open(scene, &ray, medium, sees_ocean, rng);
}

Vec3 shadow_visibility_in_air(const Scene *scene, Vec3 position, float time, const RefractedSample *sample, Rng *rng,
                              uint64_t *rays) {
    Ray ray = {position + sample->direction * sample->distance, sample->air_direction, INFINITY, time};
    float enter = 0;
    float leave = INFINITY;
    bool may_be_shaded = sample->air || bounds_clip(scene->aggregate.bounds, ray.origin, ray.direction, &enter, &leave);
    return may_be_shaded ? shadow_visibility(scene, ray, sample->air, false, rng, rays) : vec3_splat(1);
}

void shadows_flush(Tracer *tracer) {
    const Scene *scene = tracer->scene;
    int count = tracer->shadow_count;
    if (count <= 0) {
        return;
    }
    const Ray *rays[MOST_SHADOWS];
    bool blocked[MOST_SHADOWS];
    for (int i = 0; i < count; i++) {
        rays[i] = &tracer->shadows[i].ray;
    }
    aggregate_occluded_by_solids_many(&scene->aggregate, rays, count, blocked);
    tracer->rays += count;
    tracer->shadow_count = 0;
    bool is_plain = !scene->has_media && !scene->has_interfaces && !scene->aggregate.field_geometry;
    for (int i = 0; i < count; i++) {
        const Shadow *shadow = &tracer->shadows[i];
        Vec3 visibility = vec3_splat((float)!blocked[i]);
        bool may_cross = blocked[i] || (scene->ocean_is_interface && shadow->sees_ocean);
        if (!is_plain && !may_cross) {
            visibility = through_open(scene, &shadow->ray, shadow->medium, shadow->sees_ocean, &tracer->shadow_rng);
        } else if (scene->has_interfaces) {
            visibility = through_boundaries(scene, shadow->ray, shadow->medium, shadow->sees_ocean, &tracer->shadow_rng,
                                            &tracer->rays);
        }
        *shadow->sum += shadow->radiance * visibility;
        if (tracer->caustics && tracer->caustics->saw_shadow && shadow->sees_ocean) {
            tracer->caustics->saw_shadow(tracer->caustics, shadow->medium != NULL, !vec3_is_zero(visibility));
        }
    }
}
