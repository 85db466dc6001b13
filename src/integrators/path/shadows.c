// Shadow rays.
#include "integrators/path/tracer.h"

Shadow shadow_from(const Scene *scene, const Vertex *vertex, Float3 direction, Float distance, Mask active) {
    Int region = vertex->path->region;
    if (vertex->medium) {
        return (Shadow){{vertex->context.position, direction, distance, vertex->context.time}, region};
    }
    const Surface *surface = vertex->surface;
    Float3 side = vertex_side(vertex, direction);
    return (Shadow){surface_aim_ray(surface, scattered_ray(scene, surface, side, direction, active), distance),
                    scene_region_beyond(scene, surface, side, region, active)};
}

void shadow_dim(const Scene *scene, const Shadow *shadow, Stream *stream, Mask active, Float3 *visibility) {
    FOR_DISTINCT (each, shadow->region, active & (shadow->region > 0)) {
        Float3 transmittance =
            medium_transmittance(scene->media[each.value], &shadow->ray, stream_bits(stream, each.lanes), each.lanes);
        *visibility = select3(each.lanes, mul3(*visibility, transmittance), *visibility);
    }
}

// Moves the start of the rays past the surfaces that they hit, where those are interfaces. Returns those lanes.
static Mask cross_hits(const Scene *scene, const Hit *all, Stream *stream, Mask active, Shadow *shadow) {
    const Aggregate *aggregate = &scene->aggregate;
    Hit named = hit_filled(all, active);
    Mask crossed = NO_LANES;
    FOR_DISTINCT (group, hit_group(aggregate, &named), active) {
        Hit hit = hit_filled(all, group.lanes);
        const Geometry *geometry = aggregate_geometry(aggregate, LANE(hit.instance, 0), LANE(hit.geometry, 0));
        const Shader *shadow_alpha = appearance_of(geometry)->shadow_alpha;
        if (!may_be_passed(geometry) && !shadow_alpha) {
            continue;
        }
        Surface surface;
        aggregate_surface_on_ray(aggregate, &hit, &shadow->ray, &surface);
        Mask crosses =
            surface_is_passed(scene, &surface, shadow->region, stream_float(stream, group.lanes), group.lanes);
        if (shadow_alpha) {
            crosses |= group.lanes & (stream_float(stream, group.lanes) >= mean3(shader_eval(shadow_alpha, &surface)));
        }
        Ray beyond = surface_ray(&surface, shadow->ray.direction);
        beyond.length = vmax(shadow->ray.length - hit.distance - 2 * surface.offset, 0);
        shadow->region = iselect(
            crosses, scene_region_beyond(scene, &surface, beyond.direction, shadow->region, crosses), shadow->region);
        shadow->ray = ray_select(crosses, &beyond, &shadow->ray);
        crossed |= crosses;
    }
    return crossed;
}

static Float3 through_boundaries(const Scene *scene, Shadow *whole, Stream *stream, Mask active, uint64_t *rays) {
    Shadow shadow = *whole;
    Float3 visibility = splat3(1.0f);
    Mask has_arrived = NO_LANES;
    for (int i = 0; i < MOST_BOUNDARIES && vany(active); i++) {
        Shadow piece = shadow;
        piece.ray = ray_where(active, piece.ray);
        Hit hit;
        Mask found =
            (shadow.sees_ocean ? aggregate_intersect : aggregate_intersect_solids)(&scene->aggregate, &piece.ray, &hit);
        *rays += count_lanes(active);
        Mask arrives = active & vnot(found);
        active = vany(found) ? cross_hits(scene, &hit, stream, found, &shadow) : NO_LANES;
        piece.ray.length = vmin(hit.distance, piece.ray.length);
        shadow_dim(scene, &piece, stream, arrives | active, &visibility);
        has_arrived |= arrives;
    }
    whole->region = shadow.region;
    return select3(has_arrived, visibility, 0.0f);
}

Float3 shadow_visibility(const Scene *scene, Shadow *shadow, Stream *stream, Mask active, uint64_t *rays) {
    const Aggregate *aggregate = &scene->aggregate;
    Ray ray = ray_where(active, shadow->ray);
    *rays += count_lanes(active);
    Mask is_blocked = aggregate_occluded_by_solids(aggregate, &ray);
    Mask may_cross = scene->ocean_is_interface && shadow->sees_ocean ? active : is_blocked;
    Mask is_open = active & vnot(may_cross);
    if (aggregate->field_geometry && shadow->sees_ocean) {
        ray = ray_where(is_open, ray);
        is_open &= vnot(aggregate_occluded_by_field(aggregate, &ray));
    }
    Float3 visibility = splat3(vselect(is_open, 1, 0));
    if (scene->has_media) {
        shadow_dim(scene, shadow, stream, is_open, &visibility);
    }
    if (scene->has_interfaces && vany(may_cross)) {
        visibility = add3(visibility, through_boundaries(scene, shadow, stream, may_cross, rays));
    }
    return visibility;
}

// Takes the regions up through the ocean, and returns the lanes in which its surface is there.
static Mask surface_from_sea(const Scene *scene, Int *region, Mask active) {
    const Geometry *ocean = scene->aggregate.field_geometry;
    const Appearance *appearance = appearance_of(ocean);
    Int is_there = one_where(active);
    FOR_LANES (i, active & mask_if(appearance->boundary)) {
        LANE(is_there, i) =
            !appearance->may_be_absent ||
            region_face(scene->regions, LANE(*region, i), appearance->boundary, !ocean->flipped).is_there;
        LANE(*region, i) = region_beyond(scene->regions, LANE(*region, i), appearance->boundary, ocean->flipped, true);
    }
    return is_there != 0;
}

Float3 shadow_visibility_refracted(const Scene *scene, Shadow shadow, const RefractedSample *sample, Stream *stream,
                                   Mask active, uint64_t *rays) {
    shadow.ray.length = sample->distance;
    Float3 visibility = shadow_visibility(scene, &shadow, stream, active, rays);
    Shadow in_air = {endless_ray(ray_at(&shadow.ray, sample->distance), splat3(sample->air_direction), shadow.ray.time),
                     isplat(medium_id(sample->air))};
    if (scene->regions) {
        in_air.region = shadow.region;
        visibility = select3(surface_from_sea(scene, &in_air.region, active), visibility, 0.0f);
    }
    Float enter = splat(0), leave = splat(INFINITY);
    active &=
        vnot(is_zero3(visibility)) &
        (sample->air || scene->regions ? ALL_LANES : ray_clip(&in_air.ray, scene->aggregate.bounds, &enter, &leave));
    if (!vany(active)) {
        return visibility;
    }
    return select3(active, mul3(visibility, shadow_visibility(scene, &in_air, stream, active, rays)), visibility);
}
