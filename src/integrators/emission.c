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

static void add_light(Tracer *tracer, const Path *path, LightHit light) {
    if (vec3_is_zero(light.radiance)) {
        return;
    }
    if (path->rough_count == 0) {
        tracer_add(tracer, path, LAYER_DIRECT, light.radiance);
    } else if (path->specular_count == 0) {
        tracer_add(tracer, path, LAYER_DIRECT, light.radiance * mis_weight(path->scatter_pdf, light.pdf));
    } else {
        tracer_add(tracer, path, LAYER_CAUSTIC, light.radiance * share_after_specular(tracer, path, light));
    }
}

void emission_at_surface(Tracer *tracer, const Path *path, const Surface *surface) {
    add_light(tracer, path, lights_at_surface(tracer->scene->lights, surface, rival_start(tracer, path)));
}

void emission_at_infinity(Tracer *tracer, const Path *path) {
    const LightSet *lights = tracer->scene->lights;
    for (int i = lights_infinite_count(lights) - 1; i >= 0; i--) {
        add_light(tracer, path, lights_at_infinity(lights, i, path->ray.direction, rival_start(tracer, path)));
    }
}
