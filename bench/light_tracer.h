// bench/light_tracer.h: a plain light tracer, to check the renderer against.
//
// Paths start at the lights, and each non-delta vertex is joined to a pinhole camera. It has no MIS, photons or baked
// sunlight, so it shares with the renderer only the scene, its materials and its shadow rays. It cannot see a light
// itself, or anything in a mirror or through smooth glass, and knows no subsurface material, glowing medium, dispersion
// or priority.
#pragma once

#include "integrators/path/tracer.h"
#include "math/warp.h"

typedef struct Ball {
    Vec3 center;
    float radius;
} Ball;

typedef struct LightTracer {
    const Scene *scene;
    Ball lamps; // holds every lamp
    Ball aim;   // suns and skies are followed only where they head for this
    Vec3 eye;
    double *sums; // of each pixel's three channels
} LightTracer;

typedef struct LightPath {
    Ray ray;
    Vec3 flux, throughput;
    const Medium *medium;
    Rng rng;
} LightPath;

static inline Ball ball_about_everything(const Scene *scene, Vec3 eye) {
    enum { LOOKS = 4096 };
    Bounds bounds = bounds_with(scene->aggregate.bounds, eye);
    Rng rng = rng_seeded(1, 0);
    for (int i = 0; i < LOOKS; i++) {
        SampleContext context = {bounds_center(bounds) +
                                 2 * bounds_radius(bounds) * warp_sphere(rng_float(&rng), rng_float(&rng))};
        LightSample light;
        if (lights_sample(scene->lights, &context, rng_vec4(&rng), true, &light) && light.distance < INFINITY) {
            bounds = bounds_with(bounds, context.position + light.direction * light.distance);
        }
    }
    return (Ball){bounds_center(bounds), 1.05f * bounds_radius(bounds)};
}

// Lights can be sampled only from a point. But each ray of a lamp leaves a ball about it just once, and each ray of a
// sky enters it just once; so a uniform point of the ball's surface, and a light sample from there, give a ray.
static inline bool emit(const LightTracer *tracer, LightPath *path) {
    const Scene *scene = tracer->scene;
    Vec4 u = rng_vec4(&path->rng);
    bool wants_lamp = u[2] < 0.5f;
    Ball ball = wants_lamp ? tracer->lamps : tracer->aim;
    Vec3 outward = warp_sphere(u[0], u[1]);
    SampleContext context = {ball.center + outward * ball.radius,
                             .time = lerp(scene->aggregate.shutter_open, scene->aggregate.shutter_close, u[3])};
    LightSample light;
    if (!lights_sample(scene->lights, &context, rng_vec4(&path->rng), true, &light) ||
        (light.distance < INFINITY) != wants_lamp) {
        return false;
    }
    float cosine = vec3_dot(light.direction, wants_lamp ? -outward : outward);
    float back = wants_lamp ? light.distance : 2 * (tracer->lamps.radius + ball.radius);
    path->ray = (Ray){context.position + light.direction * back, -light.direction, INFINITY, context.time};
    for (int i = 0; i < 20 && !wants_lamp && aggregate_is_under_field(&scene->aggregate, path->ray.origin); i++) {
        path->ray.origin += light.direction * ldexpf(back, i);
    }
    path->flux = light.radiance * (2 * 4 * PI * square(ball.radius) * cosine / light.pdf);
    path->throughput = vec3_splat(1);
    path->medium = scene_medium(scene, lights_region(scene->lights, light.source));
    return cosine > 0 && (wants_lamp || !aggregate_is_under_field(&scene->aggregate, path->ray.origin));
}

static inline Vec3 pixel_direction(const Scene *scene, float x, float y) {
    return camera_ray(scene->camera, (Vec2){x, y}, (Vec2){0}, 0).ray.direction;
}

static inline const Medium *medium_beyond(const Scene *scene, const Surface *surface, Vec3 direction,
                                          const Medium *current) {
    return scene_medium(scene, scene_region_beyond(scene, surface, direction, medium_id(current), true));
}

// `intensity` is the fraction of the path's flux that goes to a unit of solid angle toward the eye.
static inline void join_to_eye(const LightTracer *tracer, LightPath *path, Ray to_eye, const Medium *medium,
                               Vec3 intensity) {
    const Scene *scene = tracer->scene;
    const View *view = &scene->settings.view;
    Vec2 at;
    if (vec3_is_zero(intensity) || !camera_project(scene->camera, to_eye.origin, &at) ||
        !(at.x >= 0 && at.y >= 0 && at.x < (float)view->width && at.y < (float)view->height)) {
        return;
    }
    float solid_angle =
        vec3_length(vec3_cross(pixel_direction(scene, at.x + 0.5f, at.y) - pixel_direction(scene, at.x - 0.5f, at.y),
                               pixel_direction(scene, at.x, at.y + 0.5f) - pixel_direction(scene, at.x, at.y - 0.5f)));
    Vec3 radiance = path->flux * path->throughput * intensity / (square(to_eye.length) * solid_angle) *
                    shadow_visibility(scene, &(Shadow){to_eye, medium_id(medium), true},
                                      &(Stream){rng_bits(&path->rng)}, true, &(uint64_t){0});
    for (int channel = 0; channel < 3; channel++) {
#pragma omp atomic
        tracer->sums[3 * ((size_t)at.y * view->width + (size_t)at.x) + channel] += radiance[channel];
    }
}

static inline void scatter_in_medium(const LightTracer *tracer, LightPath *path, float distance) {
    const Phase *phase = &path->medium->phase;
    Vec3 position = ray_at(&path->ray, distance);
    Ray to_eye = {position, vec3_normalize(tracer->eye - position), vec3_length(tracer->eye - position),
                  path->ray.time};
    join_to_eye(tracer, path, to_eye, path->medium,
                vec3_splat(phase_eval(phase, vec3_dot(path->ray.direction, to_eye.direction))));
    Vec4 u = rng_vec4(&path->rng);
    path->ray = (Ray){position, phase_sample(phase, path->ray.direction, u[0], u[1]), INFINITY, path->ray.time};
}

static inline bool scatter_on_surface(const LightTracer *tracer, LightPath *path, const Surface *surface) {
    const Material *material = appearance_of(surface->geometry)->material;
    Vec3 normal = surface->geom_normal;
    Bsdf bsdf;
    Surface seen = *surface; // as the camera sees it
    seen.view = vec3_normalize(tracer->eye - surface->position);
    material_bsdf(material, &seen, rng_float(&path->rng), &bsdf);
    join_to_eye(tracer, path, surface_ray_to(surface, seen.view, vec3_length(tracer->eye - surface->position)),
                medium_beyond(tracer->scene, surface, seen.view, path->medium),
                bsdf_eval(&bsdf, surface->view).value *
                    fabsf(vec3_dot(seen.view, normal) / vec3_dot(surface->view, normal)));

    BsdfSample sample;
    material_bsdf(material, surface, rng_float(&path->rng), &bsdf);
    if (!bsdf_sample(&bsdf, rng_vec4(&path->rng), TRANSPORT_PHOTON, &sample) || (sample.lobes & LOBE_SUBSURFACE)) {
        return false;
    }
    // Shading normals make scattering lopsided (Veach 1997, section 5.3).
    path->throughput *=
        sample.weight * fabsf(vec3_dot(surface->view, bsdf.frame.z) * vec3_dot(sample.direction, normal) /
                              (vec3_dot(surface->view, normal) * vec3_dot(sample.direction, bsdf.frame.z)));
    Vec3 side = surface_side(surface, sample.lobes & LOBE_TRANSMIT);
    path->medium = medium_beyond(tracer->scene, surface, side, path->medium);
    path->ray = surface_ray_from(surface, side, sample.direction);
    return vec3_dot(side, sample.direction) > 0;
}

static inline void follow_light(const LightTracer *tracer, LightPath *path) {
    const float most_survival = 0.999f; // so that every path ends
    const Scene *scene = tracer->scene;
    for (int depth = 0; depth < scene->settings.max_depth;) {
        Hit hit;
        bool found = aggregate_intersect(&scene->aggregate, &path->ray, &hit);
        path->ray.length = hit.distance;
        DistanceSample drawn = {.weight = vec3_splat(1)};
        if (path->medium) {
            Flight flight = {path->throughput, rng_float(&path->rng), rng_bits(&path->rng)};
            drawn = medium_sample_distance(path->medium, &path->ray, &flight, true);
        }
        path->throughput *= drawn.weight;
        Surface surface;
        if (drawn.scattered) {
            scatter_in_medium(tracer, path, drawn.distance);
            depth++;
        } else if (!found) {
            return;
        } else {
            aggregate_surface_on_ray(&scene->aggregate, &hit, &path->ray, &surface);
            if (surface_is_passed(scene, &surface, medium_id(path->medium), rng_float(&path->rng), true)) {
                path->medium = medium_beyond(scene, &surface, path->ray.direction, path->medium);
                path->ray = surface_ray(&surface, path->ray.direction);
            } else if (depth++, !scatter_on_surface(tracer, path, &surface)) {
                return;
            }
        }
        float survival = minf(vec3_largest(path->throughput), most_survival);
        if (!(rng_float(&path->rng) < survival)) {
            return;
        }
        path->throughput /= survival;
    }
}

// Radiance through a box filter, without the film's response. Suns and skies light only what lies within `reach` of the
// eye, or everything if that is 0. An ocean is endless, so under one `reach` must be many times the range of sight.
static inline Image light_trace(const Scene *scene, uint64_t paths, float reach, Arena *arena) {
    const View *view = &scene->settings.view;
    Image image = image_create(arena, view->width, view->height, 3);
    size_t count = 3 * (size_t)view->width * view->height;
    LightTracer tracer = {scene, .eye = motion_at(&view->camera_to_world, scene->time).origin,
                          .sums = ARENA_ARRAY(arena, double, count)};
    tracer.lamps = ball_about_everything(scene, tracer.eye);
    tracer.aim = reach > 0 ? (Ball){tracer.eye, reach} : tracer.lamps;
#pragma omp parallel
    {
        geometry_prepare_thread();
#pragma omp for schedule(dynamic, 4096)
        for (uint64_t i = 0; i < paths; i++) {
            LightPath path = {.rng = rng_seeded(hash_pair((uint32_t)i, scene->settings.seed),
                                                hash_pair((uint32_t)(i >> 32), (uint32_t)i))};
            if (emit(&tracer, &path)) {
                follow_light(&tracer, &path);
            }
        }
    }
    for (size_t i = 0; i < count; i++) {
        image.pixels[i] = (float)(tracer.sums[i] / (double)paths);
    }
    return image;
}
