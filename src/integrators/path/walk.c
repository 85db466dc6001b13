#include "integrators/path/walk.h"

#include "math/random.h"

enum { MOST_STEPS = 4096 };
static const float FAINT = 0.25f; // below this weight, walks are ended at random

bool walk_beneath(const Aggregate *aggregate, Walk *walk, uint64_t *rays) {
    Rng rng = rng_seeded(walk->seed, 0);
    Ray *ray = &walk->ray;
    Vec3 weight = vec3_splat(1);
    for (int step = 0; step < MOST_STEPS; step++) {
        // The distance comes first, because a short ray is much cheaper to trace than an endless one. If it hits, the
        // same number flies the shorter ray to its end.
        Vec4 u = rng_vec4(&rng);
        Flight flight = {walk->throughput * weight, u[2]};
        DistanceSample drawn = medium_sample_distance(&walk->medium, ray, &flight, true);
        ray->length = drawn.distance;
        Hit hit;
        ++*rays;
        if (aggregate_intersect_solids(aggregate, ray, &hit)) {
            ray->length = hit.distance;
            weight *= medium_sample_distance(&walk->medium, ray, &flight, true).weight;
            if (appearance_of(aggregate_geometry(aggregate, hit.instance, hit.geometry))->material == walk->material) {
                walk->throughput *= weight;
                memcpy(walk->hit, &hit, sizeof walk->hit);
                return true;
            }
            Surface surface;
            aggregate_surface_on_ray(aggregate, &hit, ray, &surface);
            *ray = surface_ray(&surface, ray->direction); // something else that reaches inside
            continue;
        }
        weight *= drawn.weight;
        float survival = minf(vec3_largest(weight) / FAINT, 1);
        if (!drawn.scattered || u[3] >= survival) {
            break;
        }
        weight /= survival;
        *ray = endless_ray(ray_at(ray, drawn.distance), phase_sample(&walk->medium.phase, ray->direction, u[0], u[1]),
                           ray->time);
    }
    return false;
}
