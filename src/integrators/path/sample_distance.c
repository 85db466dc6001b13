// Chooses where along its ray a path scatters, with an eye to the lamps that it passes.
#include "integrators/path/tracer.h"

static const float SMALL_LAMP_PDF = 10; // by solid angle
static const float CLOSE_COSINE = 0.95f;

// A small lamp that lights some point of the ray.
static bool probe_for_lamp(const LightSet *lights, Path *path, Vec4 u, LampSpan *lamp) {
    float distance =
        medium_sample_scatter(path->medium, &path->ray, path->throughput, u[3], &path->sampler.rng).distance;
    SampleContext probe = {ray_at(&path->ray, distance), .time = path->ray.time};
    LightSample light;
    if (!lights_sample(lights, &probe, u, &light) || light.distance == INFINITY ||
        !(light.is_delta || light.pdf > SMALL_LAMP_PDF)) {
        return false;
    }
    *lamp = (LampSpan){probe.position + light.direction * light.distance, 0, path->ray.length};
    return true;
}

// After the camera's own ray, favouring a lamp takes paths from what lies beyond, so it is kept for those that pass
// close.
static bool find_lamp(const Tracer *tracer, Path *path, LampSpan *lamp) {
    const LightSet *lights = tracer->scene->lights;
    if (path->medium->data || vec3_is_zero(path->medium->sigma_s) || path->non_delta_count > 2 ||
        tracer->hints.direct_probability[1] < 1 || !lights_may_reach(lights, &(SampleContext){.is_sheltered = true})) {
        return false;
    }
    Vec4 u = rng_vec4(&path->sampler.rng);
    if (lights_cross_beam(lights, &path->ray, u[3], lamp)) {
        return true;
    }
    if (!probe_for_lamp(lights, path, u, lamp)) {
        return false;
    }
    Vec3 to_lamp = lamp->position - path->ray.origin;
    return path->non_delta_count == 0 || vec3_dot(to_lamp, path->ray.direction) > CLOSE_COSINE * vec3_length(to_lamp);
}

DistanceSample path_sample_distance(const Tracer *tracer, Path *path, Vec3 throughput, float u) {
    bool must_scatter = path->non_delta_count == 0;
    LampSpan lamp;
    if (find_lamp(tracer, path, &lamp)) {
        return medium_sample_equiangular(path->medium, &path->ray, throughput, lamp, must_scatter, u);
    }
    return (must_scatter ? medium_sample_scatter : medium_sample_distance)(path->medium, &path->ray, throughput, u,
                                                                           &path->sampler.rng);
}
