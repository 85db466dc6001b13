// Shadow rays.
#include "integrators/pilot.h"
#include "integrators/tracer.h"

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

// For a ray that no solid blocks.
static Vec3 through_open(const Scene *scene, const Ray *ray, const Medium *medium, bool sees_ocean, Rng *rng) {
    if (sees_ocean && geometry_occluded_by_field(&scene->geometry, ray)) {
        return vec3_splat(0);
    }
    return medium ? medium_transmittance(medium, ray, rng) : vec3_splat(1);
}

Vec3 shadow_visibility(const Scene *scene, Ray ray, const Medium *medium, bool sees_ocean, Rng *rng, uint64_t *rays) {
    if (scene->has_interfaces) {
        return through_boundaries(scene, ray, medium, sees_ocean, rng, rays);
    }
    ++*rays;
    return geometry_occluded_by_solids(&scene->geometry, &ray) ? vec3_splat(0)
                                                               : through_open(scene, &ray, medium, sees_ocean, rng);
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
    geometry_occluded_by_solids_many(&scene->geometry, rays, count, blocked);
    tracer->rays += count;
    tracer->shadow_count = 0;
    bool is_plain = !scene->has_media && !scene->has_interfaces && !scene->geometry.field_part;
    for (int i = 0; i < count; i++) {
        const Shadow *shadow = &tracer->shadows[i];
        Vec3 visibility = vec3_splat((float)!blocked[i]);
        if (!is_plain && !blocked[i]) {
            visibility = through_open(scene, &shadow->ray, shadow->medium, shadow->sees_ocean, &tracer->shadow_rng);
        } else if (scene->has_interfaces) {
            visibility = through_boundaries(scene, shadow->ray, shadow->medium, shadow->sees_ocean, &tracer->shadow_rng,
                                            &tracer->rays);
        }
        *shadow->sum += shadow->radiance * visibility;
        if (tracer->pilot && shadow->sees_ocean) {
            pilot_note_shadow(tracer->pilot, shadow->medium != NULL, !vec3_is_zero(visibility));
        }
    }
}
