// Light that a path's ray runs into, less the fraction that another estimator answers for.
#include "integrators/path/caustic_estimator.h"
#include "math/warp.h"

// After a mirror or glass no shadow ray competes, but the estimator of caustics and the refracted samples may.
static float weight_after_specular(const Tracer *tracer, const Path *path, LightHit light) {
    if (light.is_sun && path->is_refracted) {
        return path->specular_count == 1 || tracer->caustics ? 0 : 1;
    }
    return tracer->caustics ? 1 - tracer->caustics->weight(light.pdf, path->scatter_pdf) : 1;
}

static const SampleContext *other_strategy_context(const Tracer *tracer, const Path *path) {
    return path->non_delta_count > 0 && (path->specular_count == 0 || tracer->caustics) ? &path->from : NULL;
}

static void add_light(const Tracer *tracer, const Path *path, LightHit light) {
    if (vec3_is_zero(light.radiance)) {
        return;
    }
    bool is_caustic = path->non_delta_count > 0 && path->specular_count > 0;
    float fraction = 1;
    if (path->non_delta_count > 0) {
        fraction = is_caustic ? weight_after_specular(tracer, path, light)
                              : mis_weight(path->scatter_pdf,
                                           light.pdf * (float)light_sample_count(tracer->scene, path->non_delta_count));
    }
    Vec3 *sum = path_layer(path, path->non_delta_count, is_caustic ? LAYER_CAUSTIC : LAYER_DIRECT);
    // Direct light stays with the sample, like the shadow ray that it is weighed against.
    if (path->non_delta_count == 1 && !is_caustic) {
        sum = path->sample->light + (sum - path->light);
    }
    *sum += path->throughput * light.radiance * fraction;
}

void emission_at_surface(const Tracer *tracer, const Path *path, const Surface *surface) {
    add_light(tracer, path, lights_at_surface(tracer->scene->lights, surface, other_strategy_context(tracer, path)));
}

void emission_at_infinity(const Tracer *tracer, const Path *path) {
    const LightSet *lights = tracer->scene->lights;
    for (int i = lights_infinite_count(lights) - 1; i >= 0; i--) {
        add_light(tracer, path,
                  lights_at_infinity(lights, i, path->ray.direction, other_strategy_context(tracer, path)));
    }
}
