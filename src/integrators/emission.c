// Light that a path's ray runs into, less the share that another estimator answers for.
#include "integrators/photon.h"
#include "integrators/tracer.h"
#include "math/warp.h"

// After a mirror or glass no shadow ray competes, but the photons and the sea's own sunlight may.
static float share_after_specular(const Tracer *tracer, const Path *path, LightHit light) {
    if (light.is_sun && path->left_sea) {
        return path->specular_count == 1 || tracer->photons ? 0 : 1;
    }
    return tracer->photons ? 1 - photon_share(photon_sharpness(light.pdf), path->scatter_pdf) : 1;
}

static const Receiver *rival_start(const Tracer *tracer, const Path *path) {
    return path->rough_count > 0 && (path->specular_count == 0 || tracer->photons) ? &path->from : NULL;
}

static void add_light(const Tracer *tracer, const Path *path, LightHit light) {
    if (vec3_is_zero(light.radiance)) {
        return;
    }
    bool is_caustic = path->rough_count > 0 && path->specular_count > 0;
    float share = 1;
    if (path->rough_count > 0) {
        share = is_caustic ? share_after_specular(tracer, path, light)
                           : mis_weight(path->scatter_pdf,
                                        light.pdf * (float)light_sample_count(tracer->scene, path->rough_count));
    }
    Vec3 *sum = path_layer(path, path->rough_count, is_caustic ? LAYER_CAUSTIC : LAYER_DIRECT);
    if (path->rough_count == 1 &&
        !is_caustic) { // it is weighed against the pixel's own shadow ray, so it is not shared
        sum = path->sample->light + (sum - path->light);
    }
    *sum += path->throughput * light.radiance * share;
}

void emission_at_surface(const Tracer *tracer, const Path *path, const Surface *surface) {
    add_light(tracer, path, lights_at_surface(tracer->scene->lights, surface, rival_start(tracer, path)));
}

void emission_at_infinity(const Tracer *tracer, const Path *path) {
    const LightSet *lights = tracer->scene->lights;
    for (int i = lights_infinite_count(lights) - 1; i >= 0; i--) {
        add_light(tracer, path, lights_at_infinity(lights, i, path->ray.direction, rival_start(tracer, path)));
    }
}
