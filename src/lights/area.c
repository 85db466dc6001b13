// lights/area.c: what glowing triangles and spheres share: patterns, sides, cut-outs and motion.
#include "lights/area.h"

#include "math/warp.h"

static Bounds place(AreaLight *light, const Aggregate *aggregate, float time) {
    return light->geometry->kind == GEOMETRY_MESH ? triangle_place(light, aggregate, time)
                                                  : sphere_place(light, aggregate, time);
}

static Vec3 pattern_at(const Emitter *emitter, const Surface *surface) {
    return emitter->pattern ? vec3_max(shader_eval(emitter->pattern, surface), vec3_splat(0)) : vec3_splat(1);
}

// The mean luminance of the emitter's pattern, from a lattice of blurred looks.
static float pattern_mean(const AreaLight *light, const Aggregate *aggregate, int looks) {
    const float golden_ratio = 0.618034f;
    const Emitter *emitter = appearance_of(light->geometry)->emitter;
    if (!emitter->pattern) {
        return 1;
    }
    float sum = 0;
    for (int i = 0; i < looks; i++) {
        Vec2 u = {((float)i + 0.5f) / (float)looks, fmodf(((float)i + 0.5f) * golden_ratio, 1)};
        Hit hit = area_hit(light);
        Vec3 facing = light->normal;
        if (light->geometry->kind == GEOMETRY_MESH) {
            Vec2 weights = warp_triangle(u.x, u.y);
            hit.u = weights.x;
            hit.v = weights.y;
        } else {
            facing = warp_sphere(u.x, u.y);
            geometry_set_sphere_direction(light->geometry, &hit, facing);
        }
        Surface surface;
        aggregate_surface_detail(aggregate, &hit, -facing, aggregate->shutter_open, &surface);
        surface.view = surface.geom_normal;
        surface.footprint = sqrtf(light->area / (float)looks);
        sum += color_luminance(pattern_at(emitter, &surface));
    }
    return sum / (float)looks;
}

// The intensity that it sets is for a radiance of 1.
static LightBounds create_one(AreaLight *light, const Aggregate *aggregate, int looks) {
    LightBounds light_bounds = {.bounds = bounds_empty(), .range = INFINITY};
    for (int step = light->moves ? MOTION_STEPS - 1 : 0; step >= 0; step--) {
        float time = lerp(aggregate->shutter_open, aggregate->shutter_close, (float)step / (MOTION_STEPS - 1));
        light_bounds.bounds = bounds_union(light_bounds.bounds, place(light, aggregate, time));
    }
    if (!(light->area > 0)) {
        return light_bounds;
    }
    light_bounds.intensity = light->area * pattern_mean(light, aggregate, looks);
    if (light->geometry->kind == GEOMETRY_MESH && !light->moves &&
        !appearance_of(light->geometry)->emitter->two_sided) {
        light_bounds.axis = light->normal;
        light_bounds.anchor = light->corners[0];
        light_bounds.is_flat = true;
    }
    return light_bounds;
}

// Scales each patch to the emitter's power.
static void apply_power(const Geometry *geometry, AreaLight *lights, const LightBounds *all_bounds, uint32_t count) {
    const Emitter *emitter = appearance_of(geometry)->emitter;
    uint32_t patch = geometry->kind == GEOMETRY_MESH ? MAX(geometry->mesh->triangles_per_patch, 1) : 1;
    for (uint32_t first = 0; first < count; first += patch) {
        uint32_t end = MIN(first + patch, count);
        double emitted = 0;
        for (uint32_t i = first; i < end; i++) {
            emitted += all_bounds[i].intensity * PI * (emitter->two_sided ? 2 : 1);
        }
        for (uint32_t i = first; i < end && emitted > 0; i++) {
            lights[i].radiance *= (float)(emitter->power / emitted);
        }
    }
}

void area_create(const Aggregate *aggregate, uint32_t instance, uint32_t geometry_index, AreaLight *lights,
                 LightBounds *all_bounds) {
    const Geometry *geometry = aggregate_geometry(aggregate, instance, geometry_index);
    const Emitter *emitter = appearance_of(geometry)->emitter;
    uint32_t count = area_count(geometry);
    int looks = (int)MAX(1024 / MAX(count, 1), 13);
    for (uint32_t i = 0; i < count; i++) {
        lights[i] =
            (AreaLight){.radiance = emitter->radiance,
                        .geometry = geometry,
                        .instance = instance,
                        .geometry_index = geometry_index,
                        .primitive = i,
                        .is_plain = !emitter->pattern && (!appearance_of(geometry)->alpha || geometry->is_invisible),
                        .moves = aggregate->instances[instance].steps != NULL};
        all_bounds[i] = create_one(&lights[i], aggregate, looks);
    }
    if (emitter->power > 0) {
        apply_power(geometry, lights, all_bounds, count);
    }
    // A triangle that seemed dark is left to the rays that hit it, unless none can.
    float least_mean = geometry->is_invisible ? 1e-3f : 0;
    float facing_fraction = geometry->kind == GEOMETRY_MESH ? 1 : 0.25f;
    for (uint32_t i = 0; i < count; i++) {
        all_bounds[i].intensity = maxf(all_bounds[i].intensity, least_mean * lights[i].area) * facing_fraction *
                                  color_luminance(lights[i].radiance) * emitter->importance;
    }
}

// How far short of the light a shadow ray stops, so that rounding cannot make the light its own obstacle.
static inline float shortfall(const AreaPoint *point, Vec3 from, float cosine) {
    const float least_cosine = 0.01f;
    float magnitude = vec3_largest(vec3_abs(from)) + point->distance;
    return 1e-4f * point->distance + 4e-6f * magnitude / maxf(fabsf(cosine), least_cosine);
}

bool area_sample(const AreaLight *light, const Aggregate *aggregate, const SampleContext *context, Vec2 u,
                 LightSample *sample) {
    AreaLight moved;
    if (light->moves) {
        moved = *light;
        place(&moved, aggregate, context->time);
        light = &moved;
    }
    const Geometry *geometry = light->geometry;
    AreaPoint point;
    point.hit = area_hit(light);
    if (geometry->kind == GEOMETRY_MESH ? !triangle_sample(light, context->position, u, &point)
                                        : !sphere_sample(light, aggregate, context, u, &point)) {
        return false;
    }
    float cosine = -vec3_dot(point.direction, point.normal);
    if (!(cosine > 0) && !appearance_of(geometry)->emitter->two_sided) {
        return false;
    }
    *sample = (LightSample){.direction = point.direction,
                            .radiance = light->radiance,
                            .distance = maxf(point.distance - shortfall(&point, context->position, cosine), 0),
                            .pdf = point.density,
                            .medium = light->medium};
    if (appearance_is_boundary(appearance_of(geometry))) {
        sample->medium = cosine > 0 ? appearance_of(geometry)->outside : appearance_of(geometry)->inside;
    }
    if (!light->is_plain) {
        Surface surface;
        aggregate_surface_detail(aggregate, &point.hit, point.direction, context->time, &surface);
        sample->radiance *= pattern_at(appearance_of(geometry)->emitter, &surface);
        if (appearance_of(geometry)->alpha && !geometry->is_invisible) {
            sample->radiance *= saturate(vec3_mean(shader_eval(appearance_of(geometry)->alpha, &surface)));
        }
    }
    if (geometry->is_invisible) {
        light_make_unhittable(sample);
    }
    return true;
}

LightHit area_hit_by_ray(const AreaLight *light, const Aggregate *aggregate, const Surface *surface,
                         const SampleContext *from) {
    const Emitter *emitter = appearance_of(light->geometry)->emitter;
    if (!emitter->two_sided && !(vec3_dot(surface->view, surface->geom_normal) > 0)) {
        return (LightHit){0};
    }
    if (emitter->disguise && !from) {
        return (LightHit){.radiance = vec3_max(shader_eval(emitter->disguise, surface), vec3_splat(0))};
    }
    LightHit hit = {.radiance = light->radiance * pattern_at(emitter, surface)};
    if (!from || vec3_is_zero(hit.radiance)) {
        return hit;
    }
    AreaLight moved;
    if (light->moves) {
        moved = *light;
        place(&moved, aggregate, from->time);
        light = &moved;
    }
    hit.pdf = light->geometry->kind == GEOMETRY_MESH ? triangle_density(light, from->position, surface)
                                                     : sphere_density(light, aggregate, from, surface);
    return hit;
}
