// Chooses among a frame's lights, and tells how likely that choice is.
//
// A sample's `source` is the complement of an infinite light's index; or twice the index in the tree, plus 1 for a
// light's back.
#include "lights/light_set.h"
#define POINT_TO(name) &light_##name,
const LightType *const light_types[] = {LIGHTS(POINT_TO)};

static ALWAYS_INLINE Float infinite_weight(const InfiniteLight *infinite, const SampleContext *context) {
    return vselect(infinite_is_hidden(infinite, context), 0, infinite->weight);
}

static ALWAYS_INLINE Float total_weight(const LightSet *set, const SampleContext *context) {
    Float total = splat(set->tree.count > 0 ? 1.0f : 0.0f);
    for (int i = 0; i < set->infinite_count; i++) {
        total += infinite_weight(&set->infinite[i], context);
    }
    return total;
}

Mask lights_may_reach(const LightSet *lights, const SampleContext *context) {
    return total_weight(lights, context) > 0;
}

LightSample lights_sample_placed(const LightSet *set, Int index, const SampleContext *context, Float2 u, Mask active) {
    Mask on_lamp = active & (index < (int32_t)set->lamp_count);
    Mask on_area = active & vnot(on_lamp);
    Int area = iselect(on_area, index - (int32_t)set->lamp_count, 0);
    LightSample sample =
        vany(on_area) ? area_sample(set->areas, area, &set->aggregate, context, u, on_area) : (LightSample){0};
    if (vany(on_lamp)) {
        Int lamp = iselect(on_lamp, index, 0);
        LightSample of_lamp = lamps_sample(set, lamp, context->position, u, on_lamp);
        of_lamp.radiance = mul3(of_lamp.radiance, lamps_falloff(set, lamp, context->position));
        sample = light_sample_select(on_lamp, &of_lamp, &sample);
    }
    sample.pdf = vselect(active, sample.pdf, 0);
    sample.source += 2 * index;
    return sample;
}

Mask lights_sample(const LightSet *lights, const SampleContext *context, Float3 u, Mask active, LightSample *sample) {
    Float2 point = {vx(u), vy(u)};
    Float total = total_weight(lights, context);
    Float rest = vz(u) * total;
    Mask left = active;
    *sample = (LightSample){0};
    for (int i = 0; i < lights->infinite_count && vany(left); i++) {
        Float weight = infinite_weight(&lights->infinite[i], context);
        Mask chosen = left & (rest < weight);
        if (vany(chosen)) {
            const Light *light = lights->infinite[i].light;
            LightSample own = light_types[light->kind]->sample(light, context, point, chosen);
            own.pdf *= weight;
            own.source = isplat(~i);
            *sample = light_sample_select(chosen, &own, sample);
        }
        left &= vnot(chosen);
        rest -= weight;
    }
    if (lights->tree.count > 0 && vany(left)) {
        TreeSample picked = tree_sample(&lights->tree, context, vmin(rest, ONE_BELOW), left);
        LightSample own = lights_sample_placed(lights, picked.light, context, point, left & (picked.probability > 0));
        own.pdf *= picked.probability;
        *sample = lights->infinite_count > 0 ? light_sample_select(left, &own, sample) : own;
    }
    sample->pdf /= total;
    return active & (dot3(sample->direction, context->normal) >= 0) & is_lit3(sample->radiance) & (sample->pdf > 0);
}

Mask lights_cross_beam(const LightSet *lights, const Ray *ray, Float u, LampSpan *span) {
    Float count = splat(0);
    *span = (LampSpan){0};
    for (int i = 0; i < lights->beam_count; i++) {
        Float enter, leave;
        Mask crosses = cone_clip(&lights->beams[i], ray, &enter, &leave);
        // Each takes the place of the one before with the probability that leaves all alike.
        count += vselect(crosses, 1, 0);
        Float scaled = u * count;
        Mask takes = crosses & (scaled < 1);
        u = vselect(crosses, vmin(vselect(takes, scaled, (scaled - 1) / (count - 1)), ONE_BELOW), u);
        *span = (LampSpan){select3(takes, lights->beams[i].apex, span->position), vselect(takes, enter, span->enter),
                           vselect(takes, leave, span->leave)};
    }
    return count > 0;
}

static int32_t area_index(const LightSet *set, const Geometry *geometry, uint32_t instance, uint32_t primitive) {
    uint32_t object = set->aggregate.instances[instance].object;
    size_t within = (size_t)(geometry - set->aggregate.objects[object].geometries);
    return (int32_t)(set->instance_starts[instance] + set->geometry_starts[object][within] + primitive);
}

LightHit lights_at_surface(const LightSet *lights, const Surface *surface, const SampleContext *from, Mask weighed) {
    const Emitter *emitter = appearance_of(surface_geometry(surface))->emitter;
    Mask shines = mask_if(emitter->two_sided) | (dot3(surface->view, surface->geom_normal) > 0);
    LightHit hit = {splat3(emitter->radiance), .source = isplat(NO_SOURCE)};
    Int index = isplat(0);
    if (surface_geometry(surface)->kind == GEOMETRY_HEIGHT_FIELD) { // endless, so never sampled
        weighed = NO_LANES;
    } else {
        index = GATHER(
            Int, i,
            area_index(lights, LANE(surface->geometry, i), LANE(surface->instance, i), LANE(surface->primitive, i)));
        hit.radiance = GATHER3(i, &lights->areas[LANE(index, i)].radiance);
        hit.source = 2 * (index + (int32_t)lights->lamp_count);
    }
    hit.radiance = mul3(hit.radiance, emitter_pattern(emitter, surface, shines));
    if (emitter->disguise && !vall(weighed)) {
        Float3 seen = shader_eval_where(shines & vnot(weighed), emitter->disguise, surface);
        hit.radiance = select3(weighed, hit.radiance, max3(seen, 0.0f));
    }
    hit.radiance = select3(shines, hit.radiance, 0.0f);
    weighed &= vnot(is_zero3(hit.radiance));
    if (vany(weighed)) {
        Float density = area_density(lights->areas, index, &lights->aggregate, from, surface, weighed);
        index += (int32_t)lights->lamp_count;
        Float probability = lights->cells
                                ? cells_proxy_probability(lights->cells, from,
                                                          tree_irradiance(&lights->tree, from, index, weighed), weighed)
                                : tree_probability(&lights->tree, from, index, weighed) / total_weight(lights, from);
        hit.pdf = vselect(weighed & (probability > 0), density * probability, 0);
    }
    return hit;
}

LightHit lights_at_infinity(const LightSet *lights, int index, Float3 direction, const SampleContext *from,
                            Mask weighed) {
    const InfiniteLight *infinite = &lights->infinite[index];
    LightHit hit = light_types[infinite->light->kind]->escape(infinite->light, direction, from, weighed);
    hit.source = isplat(~index);
    if (vany(hit.pdf > 0)) {
        Float probability = lights->cells ? cells_proxy_probability(lights->cells, from,
                                                                    infinite_irradiance(infinite, from), hit.pdf > 0)
                                          : infinite_weight(infinite, from) / total_weight(lights, from);
        hit.pdf = vselect(probability > 0, hit.pdf * probability, 0);
    }
    return hit;
}
