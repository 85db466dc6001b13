// Light that a path's ray runs into, less the fraction that another estimator answers for.
#include "integrators/path/tracer.h"
#include "integrators/path/training_log.h"
#include "math/warp.h"

// A sun that is seen through the ocean belongs to the refracted samples, or after a further mirror to the photons.
static Mask is_refracted_sun(const Tracer *tracer, const Path *path, const LightHit *light) {
    return mask_if(light->is_sun) & path->is_refracted &
           ((path->specular_count == 1) | mask_if(tracer->photons != NULL));
}

// Where another strategy may find the same light.
static Mask is_weighed(const Tracer *tracer, const Path *path, Mask active) {
    return active & (path->non_delta_count > 0) & ((path->specular_count == 0) | mask_if(tracer->photons != NULL));
}

static void add_emission(const Tracer *tracer, const Path *path, LightHit light, LightTraits traits, Float distance,
                         Mask active) {
    active &= vnot(is_zero3(light.radiance));
    const Simplified *simplified = &tracer->scene->settings.simplified;
    if (!vany(active) || simplified->occlusion.rays > 0) {
        return;
    }
    Int count = path->non_delta_count;
    Mask is_caustic = (count > 0) & (path->specular_count > 0);
    Float fraction = mis_weight(path->scatter_pdf, light.pdf * light_sample_count(tracer->scene, count));
    fraction = simplified->no_mis ? vselect(light.pdf > 0, 0, 1) : fraction;
    fraction = vselect(is_caustic, vselect(is_refracted_sun(tracer, path, &light), 0, 1), fraction);
    fraction = vselect((count == 0) | mask_if(simplified->no_shadow_rays), 1, fraction);
    if (traits.hidden & HIDDEN_FROM_SHADOWS) { // its shadow rays bring all of it
        fraction = vselect((count > 0) & vnot(is_caustic), 0, fraction);
    }
    if (tracer->photons) {
        fraction *= merges_leave_to_hit(tracer, path, light.source, distance, active & (fraction > 0));
    }
    Float3 radiance = mul3(mul3(path->throughput, light.radiance), fraction);
    if (tracer->aovs) {
        active = aovs_add_found(tracer, path, isplat(traits.group), radiance, active);
    }
    // Direct light stays with the sample, like the shadow ray that it is weighed against.
    Int place = iselect((count == 1) & vnot(is_caustic), path->sample, path->light);
    add_light(tracer, place, path_layer(path, count, iselect(is_caustic, LAYER_CAUSTIC, LAYER_DIRECT)), radiance,
              active);
}

void emission_at_surface(const Tracer *tracer, const Path *path, const Surface *surface, Mask active) {
    LightHit light = lights_at_surface(tracer->scene->lights, surface, &path->from, is_weighed(tracer, path, active));
    add_emission(tracer, path, light, appearance_light_traits(appearance_of(surface_geometry(surface))),
                 length3(sub3(surface->position, path->from.position)), active);
}

void emission_at_infinity(const Tracer *tracer, Path *path, Mask active) {
    const LightSet *lights = tracer->scene->lights;
    active &= vnot(is_zero3(path->throughput));
    if (tracer->aovs) {
        active = aovs_meet(tracer, path, NULL, active);
    }
    if (tracer->training) {
        tracer->training->leaves_in_vacuum |= vany(active & (path->region <= 0));
    }
    for (int i = vany(active) ? lights_infinite_count(lights) - 1 : -1; i >= 0; i--) {
        LightHit light =
            lights_at_infinity(lights, i, path->ray.direction, &path->from, is_weighed(tracer, path, active));
        LightTraits traits = lights_traits(lights, ~i);
        if (traits.hidden & HIDDEN_FROM_REFLECTIONS) {
            light.radiance = mul3(light.radiance, sub3(1.0f, marks_reflection(path)));
        }
        add_emission(tracer, path, light, traits, splat(INFINITY),
                     traits.hidden & HIDDEN_FROM_CAMERA ? active & (path->depth > 0) : active);
    }
}
