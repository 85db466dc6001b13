// Lights vertices: by next-event estimation, and by photons.
#include "integrators/path/tracer.h"
#include "integrators/photon/photons.h"
#include "math/warp.h"

BsdfValue vertex_eval(const Vertex *vertex, Float3 direction) {
    if (vertex->medium) {
        Ray ray = {vertex->context.position, vertex->path->ray.direction, .time = vertex->context.time};
        Float3 value = medium_phase(vertex->medium, &ray, direction, vertex->active);
        BsdfValue scatter = {value, mean3(value)};
        if (vany(vertex->sun_probability > 0)) {
            ray.direction = splat3(vertex->sunward);
            scatter.pdf = vlerp(scatter.pdf, mean3(medium_phase(vertex->medium, &ray, direction, vertex->active)),
                                vertex->sun_probability);
        }
        return scatter;
    }
    BsdfValue scatter = bsdf_eval(&vertex->bsdf, direction);
    Mask is_allowed = surface_allows(vertex->surface, vertex_side(vertex, direction), direction);
    return (BsdfValue){select3(is_allowed, scatter.value, 0.0f), vselect(is_allowed, scatter.pdf, 0)};
}

// One of a vertex's `count` samples.
static void sample_light(Tracer *tracer, const Vertex *vertex, const LightWeights *weights, Float4 u, Float count,
                         Mask active) {
    const Scene *scene = tracer->scene;
    Path *path = vertex->path;
    LightSample light;
    Float hit_pdf;
    active = lights_resample(scene->lights, &vertex->context, weights, u, active, &light, &hit_pdf);
    if (!vany(active)) {
        return;
    }
    BsdfValue scatter = vertex_eval(vertex, light.direction);
    Origin origin = {light.direction};
    Mask is_shadowless = NO_LANES;
    if (tracer->wave->keeps_marks) {
        Traits traits = traits_of(scene->lights, light.source, active);
        origin.group = traits.group;
        is_shadowless = has_flag(traits.hidden, HIDDEN_FROM_SHADOWS);
        origin.is_diffuse = has_flag(traits.hidden, HIDDEN_FROM_REFLECTIONS) & (path->non_delta_count == 0);
        scatter.value = vertex_without_highlight(vertex, light.direction, scatter.value, origin.is_diffuse);
    }
    active &= vnot(is_zero3(scatter.value));
    Float weight =
        mis_weight(hit_pdf * count, vselect(light.is_delta | is_shadowless | mask_if(scene->settings.simplified.no_mis),
                                            0, scatter.pdf)) /
        (light.pdf * count);
    Shadow shadow = shadow_from(scene, vertex, light.direction, light.distance, active);
    shadow.sees_ocean = true;
    Float3 visibility =
        select3(is_shadowless, 1.0f,
                shadow_visibility(scene, &shadow, &path->sampler.stream, active & vnot(is_shadowless), &tracer->rays));
    if (tracer->photons) {
        Mask is_lit = active & vnot(is_zero3(visibility));
        Int chart = charts_find(tracer->photons->charts, light.source, is_lit);
        weight *= merges_leave_to_shadow_ray(tracer, vertex, chart, &light, scatter.value, NO_LANES, is_lit);
    }
    vertex_add_light(tracer, vertex, LAYER_DIRECT, &origin,
                     mul3(mul3(scatter.value, light.radiance), mul3(visibility, weight)), active);
}

void vertex_next_event(Tracer *tracer, const Vertex *vertex) {
    Path *path = vertex->path;
    Mask active = vertex->is_non_delta;
    if (tracer->aovs && tracer->aovs->has_catcher && !vertex->medium) {
        catcher_measure(tracer, vertex);
    }
    Float4 u = path_numbers(tracer, path, active);
    Float count = light_sample_count(tracer->scene, path->non_delta_count + 1);
    bool takes_several = tracer->scene->settings.light_samples > 1;
    LightWeights weights;
    lights_weigh(tracer->scene->lights, &vertex->context, active, &weights);
    for (int index = 0; vany(active & (count > (float)index)); index++) {
        sample_light(tracer, vertex, &weights, takes_several ? numbers_of_sample(u, (float)index, count) : u, count,
                     active & (count > (float)index));
    }
    active &= path->depth < tracer->max_depth;
    // A branch in a medium has had this light as a shaft, for the whole ray that led there.
    Mask is_refracted =
        active & vertex->context.gets_refracted & (vertex->medium ? path->non_delta_count > 0 : ALL_LANES);
    if (vany(is_refracted)) {
        refracted_light_at_vertex(tracer, vertex, u, is_refracted);
    }
    if (tracer->photons) {
        merge_at_vertex(tracer, vertex, active);
    }
}
