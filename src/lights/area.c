// What glowing triangles and spheres share: patterns, sides, cut-outs and motion.
#include "lights/area.h"

static ALWAYS_INLINE void find_areas(const AreaLight *lights, Int index, const Aggregate *aggregate, Float time,
                                     Mask active, Areas *areas) {
#pragma GCC unroll 16
    for (int i = 0; i < LANES; i++) {
        areas->lights[i] = &lights[LANE(index, i)];
    }
    Float4 numbers = GATHER4(i, &areas->lights[i]->area);
    areas->area = vx(numbers);
    areas->radius = vy(numbers);
    areas->traits = (Int)float_bits(vz(numbers));
    FOR_LANES (i, active & has_flag(areas->traits, AREA_MOVES)) {
        AreaLight *moved = &areas->moved[i];
        *moved = *areas->lights[i];
        area_place(moved, aggregate, LANE(time, i));
        areas->lights[i] = moved;
        LANE(areas->area, i) = moved->area;
        LANE(areas->radius, i) = moved->radius;
    }
}

// What the patterns and cut-outs leave of the light at these points.
static Float3 pattern_at(const Areas *areas, const Aggregate *aggregate, const AreaPoint *point, Float time,
                         Mask active) {
    Float3 pattern = splat3(1.0f);
    Hit all = {.u = vx(point->place),
               .v = vy(point->place),
               .instance = GATHER(Bits, i, areas->lights[i]->instance),
               .geometry = GATHER(Bits, i, areas->lights[i]->geometry_index),
               .primitive = GATHER(Bits, i, areas->lights[i]->primitive)};
    FOR_DISTINCT (group, hit_group(aggregate, &all), active) {
        const Geometry *geometry = areas->lights[group.lane]->geometry;
        const Appearance *appearance = appearance_of(geometry);
        Hit hit = hit_filled(&all, group.lanes);
        if (geometry->kind == GEOMETRY_SPHERE) {
            hit_set_sphere_direction(&hit, GATHER3(i, &areas->lights[i]->geometry->pole), point->place);
        }
        Surface surface;
        aggregate_surface_detail(aggregate, &hit, point->direction, time, &surface);
        Float3 value = emitter_pattern(appearance->emitter, &surface, group.lanes);
        if (appearance->alpha && !geometry->is_invisible) {
            value = mul3(value, vsaturate(mean3(shader_eval_where(group.lanes, appearance->alpha, &surface))));
        }
        pattern = select3(group.lanes, value, pattern);
    }
    return pattern;
}

// How far short of the light a shadow ray stops, so that rounding cannot make the light its own obstacle.
static ALWAYS_INLINE Float shortfall(const AreaPoint *point, Float3 from, Float cosine) {
    const float least_cosine = 0.01f;
    Float magnitude = largest3(abs3(from)) + point->distance;
    return 1e-4f * point->distance + 4e-6f * magnitude / vmax(vabs(cosine), least_cosine);
}

LightSample area_sample(const AreaLight *lights, Int index, const Aggregate *aggregate, const SampleContext *context,
                        Float2 u, Mask active) {
    Areas areas;
    find_areas(lights, index, aggregate, context->time, active, &areas);
    Mask on_sphere = active & has_flag(areas.traits, AREA_SPHERE);
    Mask on_triangle = active & vnot(on_sphere);
    AreaPoint point = vany(on_triangle) ? triangle_sample(&areas, context->position, u, on_triangle)
                                        : sphere_sample(&areas, aggregate, context, u, on_sphere);
    if (vany(on_triangle) && vany(on_sphere)) {
        AreaPoint other = sphere_sample(&areas, aggregate, context, u, on_sphere);
        point = area_point_select(on_sphere, &other, &point);
    }
    Float cosine = -dot3(point.direction, point.normal);
    active &= (point.density > 0) & ((cosine > 0) | has_flag(areas.traits, AREA_TWO_SIDED));
    LightSample sample = {.direction = point.direction,
                          .radiance = GATHER3(i, &areas.lights[i]->radiance),
                          .distance = vmax(point.distance - shortfall(&point, context->position, cosine), 0),
                          .pdf = vselect(active, point.density, 0),
                          .source = one_where(cosine <= 0)};
    Mask is_patterned = active & has_flag(areas.traits, AREA_PATTERNED);
    if (vany(is_patterned)) {
        sample.radiance = mul3(sample.radiance, pattern_at(&areas, aggregate, &point, context->time, is_patterned));
    }
    if (vany(has_flag(areas.traits, AREA_INVISIBLE))) {
        light_make_unhittable(&sample, has_flag(areas.traits, AREA_INVISIBLE));
    }
    return sample;
}

Float area_density(const AreaLight *lights, Int index, const Aggregate *aggregate, const SampleContext *from,
                   const Surface *surface, Mask active) {
    Areas areas;
    find_areas(lights, index, aggregate, from->time, active, &areas);
    return surface_geometry(surface)->kind == GEOMETRY_MESH
               ? triangle_density(&areas, from->position, surface->position)
               : sphere_density(&areas, aggregate, from, surface->position, active);
}
