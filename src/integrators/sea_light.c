// Sunlight under the ocean: at a path's vertices, and as shafts along the rays that the camera sees directly.
#include "integrators/tracer.h"
#include "lights/sea.h"

enum { SHAFT_POINTS = 24 };

// The shadow ray bends at the surface, and does not see the waves themselves.
Vec3 sea_visibility(const Scene *scene, Ray ray, const Medium *medium, const SeaSample *sample, Rng *rng,
                    uint64_t *rays) {
    const Part *ocean = scene->sea->part;
    ray.length = sample->distance;
    Ray in_air = {ray_at(&ray, ray.length), sample->air_direction, INFINITY, ray.time};
    float enter = 0;
    float leave = INFINITY;
    bool air_has_solids = bounds_clip(scene->geometry.bounds, in_air.origin, in_air.direction, &enter, &leave);
    Vec3 visibility = direct_visibility_of_solids(scene, ray, medium, rng, rays);
    const Medium *air = ocean->inside == ocean->outside ? NULL : ocean->flipped ? ocean->inside : ocean->outside;
    if ((air_has_solids || air) && !vec3_is_zero(visibility)) {
        visibility *= direct_visibility_of_solids(scene, in_air, air, rng, rays);
    }
    return visibility;
}

static SeaSample sample_in_water(const SeaLight *sea, int sun, Vec3 position, Rng *rng) {
    SeaSample sample = sea_sample_flat(sea, sun, position);
    float pattern;
    sea_pattern(sea, sun, &(Ray){.origin = position}, (float[]){0}, 1, rng_vec4(rng), &pattern);
    sample.irradiance *= pattern;
    return sample;
}

Vec3 sea_light_at_vertex(Tracer *tracer, const Vertex *vertex, Vec3 u) {
    const SeaLight *sea = tracer->scene->sea;
    Rng *rng = &tracer->sampler.rng;
    Vec3 position = vertex->receiver.position;
    Vec3 radiance = vec3_splat(0);
    for (int sun = 0; sun < sea->sun_count; sun++) {
        SeaSample sample =
            vertex->surface ? sea_sample(sea, sun, position, u[0], u[1]) : sample_in_water(sea, sun, position, rng);
        Vec3 unshadowed = vertex_eval(vertex, sample.direction).value * sample.irradiance;
        if (vec3_is_zero(unshadowed)) {
            continue;
        }
        Ray ray = {position, sample.direction, 0, vertex->receiver.time};
        const Medium *medium = vertex->medium;
        if (vertex->surface) {
            ray = surface_ray(vertex->surface, sample.direction);
            medium = scene_medium_beyond(vertex->surface, sample.direction, medium);
        }
        radiance += unshadowed * sea_visibility(tracer->scene, ray, medium, &sample, rng, &tracer->rays);
    }
    return radiance;
}

// A low guess at the medium's extinction along the ray. It only steers the choice of points.
static float typical_extinction(const Medium *medium, const Ray *ray) {
    Vec3 sigma_t = medium->sigma_a + medium->sigma_s;
    float nominal = maxf(vec3_smallest(sigma_t), 0.1f * vec3_largest(sigma_t));
    MediumPoint point = medium_at(medium, ray_at(ray, 0.4f * minf(ray->length, 1 / nominal)), ray->time);
    return maxf(vec3_smallest(point.sigma_a + point.sigma_s), 0.25f * nominal);
}

// Looks up the caustic pattern at many points, and works out shadow and true transmittance at one, chosen by weight
// (resampled importance sampling). The points' density, 1 / (distance + scale)^2, has a tail that suits any medium.
static Vec3 shafts_of_sun(Tracer *tracer, const Ray *ray, const Medium *medium, int sun, float u_pick, float u_offset) {
    const SeaLight *sea = tracer->scene->sea;
    Rng *rng = &tracer->sampler.rng;
    float extinction = typical_extinction(medium, ray);
    float scale = 1 / extinction;
    float reach = 1 / (1 + scale / ray->length);
    SeaSample at_start = sea_sample_flat(sea, sun, ray->origin);
    float climb = vec3_dot(ray->direction, sea->up) / vec3_dot(at_start.direction, sea->up); // shortens the sun's way

    float distances[SHAFT_POINTS];
    float fades[SHAFT_POINTS];
    for (int i = 0; i < SHAFT_POINTS; i += 4) {
        Vec4 share =
            vec3_min(((Vec4){0, 1, 2, 3} + ((float)i + u_offset)) * (reach / SHAFT_POINTS), vec3_splat(0.9999f));
        Vec4 distance = scale * share / (1 - share);
        Vec4 way = distance + vec3_max(at_start.distance - climb * distance, vec3_splat(0));
        Vec4 fade = vec3_exp(-extinction * (way - at_start.distance)) + 1e-4f * (1 - share) * (1 - share);
        Vec4 weight = fade / ((1 - share) * (1 - share));
        memcpy(distances + i, &distance, sizeof distance);
        memcpy(fades + i, &weight, sizeof weight);
    }
    float pattern[SHAFT_POINTS];
    sea_pattern(sea, sun, ray, distances, SHAFT_POINTS, rng_vec4(rng), pattern);
    float total = 0;
    for (int i = 0; i < SHAFT_POINTS; i++) {
        total += fades[i] * pattern[i];
    }
    int pick = 0;
    for (float left = u_pick * total; pick < SHAFT_POINTS - 1 && (left -= fades[pick] * pattern[pick]) >= 0;) {
        pick++;
    }

    Ray to_point = *ray;
    to_point.length = distances[pick];
    Vec3 position = ray_at(ray, to_point.length);
    SeaSample sample = sea_sample_flat(sea, sun, position);
    Vec3 visibility = sea_visibility(tracer->scene, (Ray){position, sample.direction, 0, ray->time}, medium, &sample,
                                     rng, &tracer->rays);
    if (vec3_is_zero(visibility)) {
        return visibility;
    }
    float inverse_pdf = reach * square(to_point.length + scale) / scale;
    float weight = phase_eval(&medium->phase, vec3_dot(ray->direction, sample.direction)) * inverse_pdf * total /
                   (SHAFT_POINTS * fades[pick]);
    return sample.irradiance * visibility * medium_at(medium, position, ray->time).sigma_s *
           medium_transmittance(medium, &to_point, rng) * weight;
}

Vec3 sea_light_along_ray(Tracer *tracer, const Ray *ray, const Medium *medium, float u_pick, float u_offset) {
    Vec3 radiance = vec3_splat(0);
    for (int sun = 0; sun < tracer->scene->sea->sun_count; sun++) {
        radiance += shafts_of_sun(tracer, ray, medium, sun, u_pick, u_offset);
    }
    return radiance;
}
