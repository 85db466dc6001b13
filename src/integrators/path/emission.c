// Light that a path's ray runs into, less the fraction that another estimator answers for.
#include "integrators/path/caustic_estimator.h"
#include "integrators/path/tracer.h"
#include "math/warp.h"

// After a mirror or glass no shadow ray competes, but the estimator of caustics and the refracted samples may.
static Float weight_after_specular(const Tracer *tracer, const Path *path, const LightHit *light) {
    bool has_photons = tracer->caustics && tracer->caustics->carries_light;
    Float weight = has_photons ? 1 - photon_weight(photon_sharpness(light->pdf), path->scatter_pdf) : splat(1);
    Mask is_answered_for = (path->specular_count == 1) | mask_if(tracer->caustics != NULL);
    return light->is_sun ? vselect(path->is_refracted, vselect(is_answered_for, 0, 1), weight) : weight;
}

// Where another strategy may find the same light.
static Mask is_weighed(const Tracer *tracer, const Path *path, Mask active) {
    return active & (path->non_delta_count > 0) & ((path->specular_count == 0) | mask_if(tracer->caustics != NULL));
}

static void add_emission(const Tracer *tracer, const Path *path, LightHit light, Mask active) {
    active &= vnot(is_zero3(light.radiance));
    if (!vany(active)) {
        return;
    }
    Int count = path->non_delta_count;
    Mask is_caustic = (count > 0) & (path->specular_count > 0);
    Float fraction = mis_weight(path->scatter_pdf, light.pdf * light_sample_count(tracer->scene, count));
    fraction = vselect(count == 0, 1, vselect(is_caustic, weight_after_specular(tracer, path, &light), fraction));
    // Direct light stays with the sample, like the shadow ray that it is weighed against.
    Int place = iselect((count == 1) & vnot(is_caustic), path->sample, path->light);
    add_light(tracer, place, path_layer(path, count, iselect(is_caustic, LAYER_CAUSTIC, LAYER_DIRECT)),
              mul3(mul3(path->throughput, light.radiance), fraction), active);
}

void emission_at_surface(const Tracer *tracer, const Path *path, const Surface *surface, Mask active) {
    LightHit light = lights_at_surface(tracer->scene->lights, surface, &path->from, is_weighed(tracer, path, active));
    add_emission(tracer, path, light, active);
}

void emission_at_infinity(const Tracer *tracer, const Path *path, Mask active) {
    const LightSet *lights = tracer->scene->lights;
    active &= vnot(is_zero3(path->throughput));
    for (int i = vany(active) ? lights_infinite_count(lights) - 1 : -1; i >= 0; i--) {
        LightHit light =
            lights_at_infinity(lights, i, path->ray.direction, &path->from, is_weighed(tracer, path, active));
        add_emission(tracer, path, light, active);
    }
}
