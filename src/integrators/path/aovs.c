// Sorts a path's light into the film's AOVs.
#include "integrators/path/tracer.h"

void aovs_add(const Tracer *tracer, const Path *path, Int cell, Float3 value, Mask active) {
    Int index = path->sample * aovs_count(tracer->aovs) + cell;
    Unpacked unpacked;
    unpack3(value, &unpacked);
    FOR_LANES (i, active) {
        tracer->wave->aovs[LANE(index, i)] += unpacked.lanes[i];
    }
}

static void add_to_groups(const Tracer *tracer, const Path *path, const Origin *origin, Float3 radiance, Mask active) {
    int first = aovs_first_group(tracer->aovs), count = tracer->aovs->group_count;
    if (!origin->by_group) {
        aovs_add(tracer, path, origin->group + first, radiance, active);
        return;
    }
    Float3 total = ZERO3;
    for (int i = 0; i < count; i++) {
        total = add3(total, origin->by_group[i]);
    }
    radiance = div3(radiance, max3(total, 1e-30f));
    for (int i = 0; i < count; i++) {
        aovs_add(tracer, path, isplat(first + i), mul3(radiance, origin->by_group[i]), active);
    }
}

// What catchers alone have scattered is in the photograph already.
static Mask add(const Tracer *tracer, const Path *path, Marks marks, const Origin *origin, Float3 radiance,
                Mask active) {
    const Aovs *aovs = tracer->aovs;
    Mask is_caught = active & has_flag(marks.flags, MARK_CAUGHT);
    Mask is_thrown = is_caught & (has_flag(marks.flags, MARK_STRAYED) | mask_if(origin->is_photon));
    if (vany(is_thrown)) {
        aovs_add(tracer, path, isplat(AOV_CAUGHT), radiance, is_thrown);
    }
    active &= vnot(is_caught);
    if (aovs->group_count > 0) {
        add_to_groups(tracer, path, origin, radiance, aovs->is_transparent ? active : active | is_thrown);
    }
    if (aovs->has_lobes) {
        Float3 diffuse = select3(has_flag(marks.flags, MARK_SPLIT),
                                 select3(origin->is_diffuse, radiance, mul3(radiance, marks.diffuse)), 0.0f);
        aovs_add(tracer, path, isplat(aovs_first_lobe(aovs) + AOV_DIFFUSE), diffuse, active);
        aovs_add(tracer, path, (marks.flags & (int)MARK_LOBE) + aovs_first_lobe(aovs), sub3(radiance, diffuse), active);
    }
    return active;
}

Mask aovs_add_found(const Tracer *tracer, const Path *path, Int group, Float3 radiance, Mask active) {
    return add(tracer, path, path->marks, &(Origin){.group = group}, radiance, active);
}

Mask aovs_add_scattered(const Tracer *tracer, const Vertex *vertex, const Origin *origin, Float3 radiance,
                        Mask active) {
    Mask transmits =
        vertex->medium ? NO_LANES : dot3(vertex_side(vertex, origin->direction), vertex->bsdf.geom_above) < 0;
    Marks marks = marks_after(vertex, origin->direction, vnot(active), transmits);
    return add(tracer, vertex->path, marks, origin, radiance, active);
}

Mask aovs_add_along_ray(const Tracer *tracer, const Path *path, const Origin *origin, Float3 radiance, Mask active) {
    Marks marks = path->marks;
    marks.flags |= iselect((marks.flags & (int)MARK_LOBE) == (int)AOV_EMISSION, AOV_VOLUME, 0);
    return add(tracer, path, marks, origin, radiance, active);
}

static void add_sky_behind(const Tracer *tracer, const Path *path, Mask active) {
    const LightSet *lights = tracer->scene->lights;
    for (int i = lights_infinite_count(lights) - 1; i >= 0; i--) {
        LightTraits traits = lights_traits(lights, ~i);
        if (!(traits.hidden & HIDDEN_FROM_CAMERA)) {
            Float3 sky = mul3(path->throughput,
                              lights_at_infinity(lights, i, path->ray.direction, &path->from, NO_LANES).radiance);
            aovs_add(tracer, path, isplat(AOV_BEHIND), sky, active);
            aovs_add(tracer, path, isplat(aovs_first_group(tracer->aovs) + traits.group), sky,
                     active & mask_if(tracer->aovs->group_count > 0));
        }
    }
}

Mask aovs_meet(const Tracer *tracer, Path *path, const Material *material, Mask active) {
    const Aovs *aovs = tracer->aovs;
    Mask is_seen = active & (path->depth == 0);
    if (!vany(is_seen)) {
        return active;
    }
    if (aovs->is_transparent && (!material || material_is_backdrop(material))) {
        aovs_add(tracer, path, isplat(0), float3(0, mean3(path->throughput), 0), is_seen);
        return active & vnot(is_seen);
    }
    if (aovs->has_catcher && material && material->stands_for == STANDS_FOR_GROUND) {
        aovs_add(tracer, path, isplat(0), float3(0, 0, mean3(path->throughput)), is_seen);
        path->marks.flags |= iselect(is_seen, MARK_CAUGHT, 0);
        if (!aovs->is_transparent) {
            add_sky_behind(tracer, path, is_seen);
        }
    }
    return active;
}
