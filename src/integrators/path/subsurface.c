// Subsurface scattering by a random walk through the material's interior (Chiang, Kutz and Burley 2016).
#include "integrators/path/tracer.h"

enum { MOST_STEPS = 4096 };
static const float FAINT = 0.25f; // below this weight, walks are ended at random

bool subsurface_walk(Tracer *tracer, Path *path, const Interior *interior, Surface *surface) {
    const Aggregate *aggregate = &tracer->scene->aggregate;
    const Material *material = appearance_of(surface->geometry)->material;
    Medium medium = {
        .phase = {.type = &phase_hg, .g = interior->g}, .sigma_a = interior->sigma_a, .sigma_s = interior->sigma_s};
    Rng *rng = &path->sampler.rng;
    Ray ray = path->ray;
    Vec3 weight = vec3_splat(1);
    for (int step = 0; step < MOST_STEPS; step++) {
        // The distance comes first, because a short ray is much cheaper to trace than an endless one. If it hits, the
        // same number flies the shorter ray to its end.
        Vec4 u = rng_vec4(rng);
        DistanceSample drawn = medium_sample_distance(&medium, &ray, path->throughput * weight, u[2], rng);
        ray.length = drawn.distance;
        Hit hit;
        tracer->rays++;
        if (aggregate_intersect_solids(aggregate, &ray, &hit)) {
            ray.length = hit.distance;
            weight *= medium_sample_distance(&medium, &ray, path->throughput * weight, u[2], rng).weight;
            aggregate_surface_on_ray(aggregate, &hit, &ray, surface);
            if (appearance_of(surface->geometry)->material == material) {
                path->throughput *= weight;
                return true;
            }
            ray = surface_ray(surface, ray.direction); // something else that reaches inside
            continue;
        }
        weight *= drawn.weight;
        float survival = minf(vec3_largest(weight) / FAINT, 1);
        if (!drawn.scattered || u[3] >= survival) {
            break;
        }
        weight /= survival;
        ray = (Ray){ray_at(&ray, drawn.distance), phase_sample(&medium.phase, ray.direction, u[0], u[1]), INFINITY,
                    ray.time};
    }
    return false;
}
