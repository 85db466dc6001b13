// Sunlight under the ocean: at a path's vertices, and as shafts along the rays that the camera sees directly.
// A shadow ray bends at the surface, and does not see the waves themselves.
#include "integrators/sharing.h"
#include "lights/sea.h"

enum { SHAFT_POINTS = 24 };

Vec3 sea_visibility_in_air(const Scene *scene, Vec3 position, float time, const SeaSample *sample, Rng *rng,
                           uint64_t *rays) {
    const Part *ocean = scene->sea->part;
    const Medium *air = ocean->inside == ocean->outside ? NULL : ocean->flipped ? ocean->inside : ocean->outside;
    Ray ray = {position + sample->direction * sample->distance, sample->air_direction, INFINITY, time};
    float enter = 0;
    float leave = INFINITY;
    bool may_be_shaded = air || bounds_clip(scene->geometry.bounds, ray.origin, ray.direction, &enter, &leave);
    return may_be_shaded ? shadow_visibility(scene, ray, air, false, rng, rays) : vec3_splat(1);
}

static void add_shadow(Tracer *tracer, Path *path, const SeaSample *sample, Shadow shadow) {
    shadow.ray.length = sample->distance;
    shadow.radiance *= path->throughput * sample->irradiance;
    if (!vec3_is_zero(shadow.radiance)) {
        shadow.radiance *= sea_visibility_in_air(tracer->scene, shadow.ray.origin, shadow.ray.time, sample,
                                                 &path->sampler.rng, &tracer->rays);
        shadows_add(tracer, shadow);
    }
}

static SeaSample sample_in_water(const SeaLight *sea, int sun, Vec3 position, Rng *rng) {
    SeaSample sample = sea_sample_flat(sea, sun, position);
    float pattern;
    sea_pattern(sea, sun, &(Ray){.origin = position}, (float[]){0}, 1, rng_vec4(rng), &pattern);
    sample.irradiance *= pattern;
    return sample;
}

// After a rough bounce, a pixel's paths land all over the caustic net, and only its mean shows. Where pixels share
// their light, that mean is taken at once; like the shares' blocks, this gives way as the passes go by.
static bool blurs_the_net(const Tracer *tracer, const Path *path) {
    if (!tracer->sharing || path->rough_count == 0) {
        return false;
    }
    return path->blur * tracer->sharing->plan->narrowing > 0.5f * tracer->scene->sea->mesh;
}

void sea_light_vertex(Tracer *tracer, const Vertex *vertex, Vec3 u) {
    const SeaLight *sea = tracer->scene->sea;
    Path *path = vertex->path;
    Vec3 position = vertex->receiver.position;
    for (int sun = 0; sun < sea->sun_count; sun++) {
        SeaSample sample = blurs_the_net(tracer, path) ? sea_sample_flat(sea, sun, position)
                           : vertex->on_surface        ? sea_sample(sea, sun, position, u[0], u[1])
                                                       : sample_in_water(sea, sun, position, &path->sampler.rng);
        Shadow shadow = {
            .ray = {position, sample.direction, .time = path->ray.time},
            .radiance = vertex_eval(vertex, sample.direction).value,
            .sum = vertex_layer(vertex, LAYER_CAUSTIC),
            .medium = path->medium,
        };
        if (vertex->on_surface) {
            shadow.ray = surface_ray(&vertex->surface, sample.direction);
            shadow.medium = scene_medium_beyond(&vertex->surface, sample.direction, path->medium);
        }
        add_shadow(tracer, path, &sample, shadow);
    }
}

// A low guess at the medium's extinction along the ray. It only steers the choice of points.
static float typical_extinction(const Medium *medium, const Ray *ray) {
    Vec3 sigma_t = medium->sigma_a + medium->sigma_s;
    float nominal = maxf(vec3_smallest(sigma_t), 0.1f * vec3_largest(sigma_t));
    MediumPoint point = medium_at(medium, ray_at(ray, 0.4f * minf(ray->length, 1 / nominal)), ray->time);
    return maxf(vec3_smallest(point.sigma_a + point.sigma_s), 0.25f * nominal);
}

typedef struct ShaftPoint {
    float distance;
    float weight; // the caustic pattern there, over the density of choosing it
} ShaftPoint;

// Looks up the caustic pattern at many points, and chooses one by its likely light (resampled importance sampling).
// The points' density, 1 / (distance + scale)^2, has a tail that suits any medium.
static ShaftPoint choose_point(const SeaLight *sea, int sun, Path *path, float u_pick, float u_offset) {
    const Ray *ray = &path->ray;
    float extinction = typical_extinction(path->medium, ray);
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
        Vec4 fade = vec3_exp(-extinction * (way - at_start.distance)) / ((1 - share) * (1 - share)) + 1e-4f;
        memcpy(distances + i, &distance, sizeof distance);
        memcpy(fades + i, &fade, sizeof fade);
    }
    float pattern[SHAFT_POINTS];
    sea_pattern(sea, sun, ray, distances, SHAFT_POINTS, rng_vec4(&path->sampler.rng), pattern);
    float running[SHAFT_POINTS];
    float total = 0;
    for (int i = 0; i < SHAFT_POINTS; i++) {
        total += fades[i] * pattern[i];
        running[i] = total;
    }
    int pick = 0;
    for (int i = 0; i < SHAFT_POINTS - 1; i++) {
        pick += running[i] <= u_pick * total;
    }
    float inverse_pdf = reach * square(distances[pick] + scale) / scale;
    return (ShaftPoint){distances[pick], inverse_pdf * total / (SHAFT_POINTS * fades[pick])};
}

void sea_light_ray(Tracer *tracer, Path *path, float u_pick, float u_offset) {
    const SeaLight *sea = tracer->scene->sea;
    const Medium *medium = path->medium;
    for (int sun = 0; sun < sea->sun_count; sun++) {
        ShaftPoint point = choose_point(sea, sun, path, u_pick, u_offset);
        Ray to_point = path->ray;
        to_point.length = point.distance;
        Vec3 position = ray_at(&to_point, point.distance);
        SeaSample sample = sea_sample_flat(sea, sun, position);
        Vec3 scattered = medium_at(medium, position, to_point.time).sigma_s *
                         phase_eval(&medium->phase, vec3_dot(to_point.direction, sample.direction));
        add_shadow(
            tracer, path, &sample,
            (Shadow){
                .ray = {position, sample.direction, .time = to_point.time},
                .radiance = scattered * medium_transmittance(medium, &to_point, &path->sampler.rng) * point.weight,
                .sum = &path->sample->light[LAYER_INSCATTER],
                .medium = medium,
            });
    }
}
