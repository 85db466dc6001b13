// Next-event estimation with the lights' refracted samples: at a path's vertices, and as shafts along the rays that the
// camera sees directly.
#include "integrators/path/tracer.h"
#include "integrators/photon/photons.h"

// All that a light without shadows loses on its way down.
static Float3 medium_dimming(const Scene *scene, Shadow *shadow, Float distance, Stream *stream, Mask active) {
    Float3 left = splat3(1.0f);
    shadow->ray.length = distance;
    shadow_dim(scene, shadow, stream, active, &left);
    return left;
}

void refracted_light_at_vertex(Tracer *tracer, const Vertex *vertex, Float4 u, Mask active) {
    const Scene *scene = tracer->scene;
    const Path *path = vertex->path;
    // The cone is far narrower than the lobes that widened it.
    Float blur = vselect(path->non_delta_count > 0,
                         path->width * vsaturate(path->spread / MATTE_SPREAD * 4) * (0.5f / NON_DELTA_SPREAD), 0);
    for (int sun = lights_refracted_count(scene->lights) - 1; sun >= 0; sun--) {
        RefractedSample sample = lights_sample_refracted(scene->lights, sun, &vertex->context,
                                                         vertex->medium ? NULL : &vertex->surface->footprint, blur,
                                                         path->spectral_shift, u, active);
        Float3 value = vertex_eval(vertex, sample.direction).value;
        LightTraits traits = lights_refracted_traits(scene->lights, sun);
        Origin origin = {sample.direction, isplat(traits.group),
                         .is_diffuse = mask_if(traits.hidden & HIDDEN_FROM_REFLECTIONS) & (path->non_delta_count == 0)};
        Float3 radiance =
            mul3(vertex_without_highlight(vertex, sample.direction, value, origin.is_diffuse), sample.irradiance);
        Mask is_lit = active & vnot(is_zero3(radiance));
        Shadow shadow = shadow_from(scene, vertex, sample.direction, splat(INFINITY), is_lit);
        Float3 visibility = traits.hidden & HIDDEN_FROM_SHADOWS
                                ? medium_dimming(scene, &shadow, sample.distance, &vertex->path->sampler.stream, is_lit)
                                : shadow_visibility_refracted(scene, shadow, &sample, &vertex->path->sampler.stream,
                                                              is_lit, &tracer->rays);
        if (tracer->photons && !vertex->medium && takes_sea_photons(vertex->surface)) {
            Int chart = isplat(charts_find_refracted(tracer->photons->charts, sun));
            LightSample light = {sample.direction, .distance = splat(INFINITY)};
            radiance =
                mul3(radiance, merges_leave_to_shadow_ray(tracer, vertex, chart, &light, value, ALL_LANES, is_lit));
        }
        vertex_add_light(tracer, vertex, LAYER_CAUSTIC, &origin, mul3(radiance, visibility), is_lit);
    }
}

void refracted_light_along_ray(Tracer *tracer, Path *path, const Medium *medium, Float2 u, Mask active) {
    const Scene *scene = tracer->scene;
    Stream *stream = &path->sampler.stream;
    for (int sun = lights_refracted_count(scene->lights) - 1; sun >= 0; sun--) {
        Ray to_point = path->ray;
        RefractedSample sample = lights_sample_shaft(scene->lights, sun, &path->ray, medium, u,
                                                     stream_float4(stream, active), active, &to_point.length);
        Shadow shadow = {{ray_at(&to_point, to_point.length), sample.direction, .time = to_point.time}, path->region};
        Float3 scattered =
            mul3(medium_at(medium, shadow.ray.origin, to_point.time, active).sigma_s,
                 medium_phase(medium, &(Ray){shadow.ray.origin, to_point.direction, .time = to_point.time},
                              sample.direction, active));
        Float3 radiance = mul3(mul3(scattered, sample.irradiance), path->throughput);
        Mask is_lit = active & vnot(is_zero3(radiance));
        radiance = mul3(radiance, shadow_visibility_refracted(scene, shadow, &sample, stream, is_lit, &tracer->rays));
        is_lit &= vnot(is_zero3(radiance));
        radiance = mul3(radiance, medium_transmittance(medium, &to_point, stream_bits(stream, is_lit), is_lit));
        if (tracer->aovs) {
            aovs_add_along_ray(tracer, path,
                               &(Origin){.group = isplat(lights_refracted_traits(scene->lights, sun).group)}, radiance,
                               is_lit);
        }
        add_light(tracer, path->sample, isplat(LAYER_INSCATTER), radiance, is_lit);
    }
}
