// lights/area.c: what glowing triangles and spheres share: patterns, sides, cut-outs and motion.
#include "lights/area.h"

#include "math/warp.h"

static Bounds place(AreaLight *light, const Geometry *geometry, float time) {
    return light->part->kind == PART_MESH ? triangle_place(light, geometry, time) : sphere_place(light, geometry, time);
}

static Vec3 pattern_at(const Emitter *emitter, const Surface *surface) {
    return emitter->pattern ? vec3_max(shader_eval(emitter->pattern, surface), vec3_splat(0)) : vec3_splat(1);
}

// The mean luminance of the emitter's pattern, from a lattice of blurred looks.
static float pattern_mean(const AreaLight *light, const Geometry *geometry, int looks) {
    const float golden_ratio = 0.618034f;
    const Emitter *emitter = light->part->emitter;
    if (!emitter->pattern) {
        return 1;
    }
    float sum = 0;
    for (int i = 0; i < looks; i++) {
        Vec2 u = {((float)i + 0.5f) / (float)looks, fmodf(((float)i + 0.5f) * golden_ratio, 1)};
        Hit hit = area_hit(light);
        Vec3 facing = light->normal;
        if (light->part->kind == PART_MESH) {
            Vec2 weights = warp_triangle(u.x, u.y);
            hit.u = weights.x;
            hit.v = weights.y;
        } else {
            facing = warp_sphere(u.x, u.y);
            geometry_set_sphere_direction(&hit, facing);
        }
        Surface surface;
        geometry_surface_detail(geometry, &hit, -facing, geometry->shutter_open, &surface);
        surface.view = surface.geom_normal;
        surface.footprint = sqrtf(light->area / (float)looks);
        sum += color_luminance(pattern_at(emitter, &surface));
    }
    return sum / (float)looks;
}

// The intensity that it sets is for a radiance of 1.
static Glow create_one(AreaLight *light, const Geometry *geometry, int looks) {
    Glow glow = {.bounds = bounds_empty(), .range = INFINITY};
    for (int step = light->moves ? MOTION_STEPS - 1 : 0; step >= 0; step--) {
        float time = lerp(geometry->shutter_open, geometry->shutter_close, (float)step / (MOTION_STEPS - 1));
        glow.bounds = bounds_union(glow.bounds, place(light, geometry, time));
    }
    if (!(light->area > 0)) {
        return glow;
    }
    glow.intensity = light->area * pattern_mean(light, geometry, looks);
    if (light->part->kind == PART_MESH && !light->moves && !light->part->emitter->two_sided) {
        glow.axis = light->normal;
        glow.anchor = light->corners[0];
        glow.is_flat = true;
    }
    return glow;
}

// Scales each patch to the emitter's power.
static void apply_power(const Part *part, AreaLight *lights, const Glow *glows, uint32_t count) {
    const Emitter *emitter = part->emitter;
    uint32_t patch = part->kind == PART_MESH ? MAX(part->mesh->triangles_per_patch, 1) : 1;
    for (uint32_t first = 0; first < count; first += patch) {
        uint32_t end = MIN(first + patch, count);
        double emitted = 0;
        for (uint32_t i = first; i < end; i++) {
            emitted += glows[i].intensity * PI * (emitter->two_sided ? 2 : 1);
        }
        for (uint32_t i = first; i < end && emitted > 0; i++) {
            lights[i].radiance *= (float)(emitter->power / emitted);
        }
    }
}

void area_create(const Geometry *geometry, uint32_t instance, uint32_t part_index, AreaLight *lights, Glow *glows) {
    const Part *part = geometry_part(geometry, instance, part_index);
    const Emitter *emitter = part->emitter;
    uint32_t count = area_count(part);
    int looks = (int)MAX(1024 / MAX(count, 1), 13);
    for (uint32_t i = 0; i < count; i++) {
        lights[i] = (AreaLight){.radiance = emitter->radiance,
                                .part = part,
                                .instance = instance,
                                .part_index = part_index,
                                .primitive = i,
                                .is_plain = !emitter->pattern && (!part->alpha || part->is_invisible),
                                .moves = geometry->instances[instance].steps != NULL};
        glows[i] = create_one(&lights[i], geometry, looks);
    }
    if (emitter->power > 0) {
        apply_power(part, lights, glows, count);
    }
    // A triangle that seemed dark is left to the rays that hit it, unless none can.
    float least_mean = part->is_invisible ? 1e-3f : 0;
    float facing_share = part->kind == PART_MESH ? 1 : 0.25f;
    for (uint32_t i = 0; i < count; i++) {
        glows[i].intensity = maxf(glows[i].intensity, least_mean * lights[i].area) * facing_share *
                             color_luminance(lights[i].radiance) * emitter->importance;
    }
}

// How far short of the light a shadow ray stops, so that rounding cannot make the light its own obstacle.
static inline float shortfall(const AreaPoint *point, Vec3 from, float cosine) {
    const float least_cosine = 0.01f;
    float magnitude = vec3_largest(vec3_abs(from)) + point->distance;
    return 1e-4f * point->distance + 4e-6f * magnitude / maxf(fabsf(cosine), least_cosine);
}

bool area_sample(const AreaLight *light, const Geometry *geometry, const Receiver *receiver, Vec2 u,
                 LightSample *sample) {
    AreaLight moved;
    if (light->moves) {
        moved = *light;
        place(&moved, geometry, receiver->time);
        light = &moved;
    }
    const Part *part = light->part;
    AreaPoint point;
    point.hit = area_hit(light);
    if (part->kind == PART_MESH ? !triangle_sample(light, receiver->position, u, &point)
                                : !sphere_sample(light, geometry, receiver, u, &point)) {
        return false;
    }
    float cosine = -vec3_dot(point.direction, point.normal);
    if (!(cosine > 0) && !part->emitter->two_sided) {
        return false;
    }
    *sample = (LightSample){.direction = point.direction,
                            .radiance = light->radiance,
                            .distance = maxf(point.distance - shortfall(&point, receiver->position, cosine), 0),
                            .pdf = point.density,
                            .medium = cosine > 0 ? part->outside : part->inside};
    if (!light->is_plain) {
        Surface surface;
        geometry_surface_detail(geometry, &point.hit, point.direction, receiver->time, &surface);
        sample->radiance *= pattern_at(part->emitter, &surface);
        if (part->alpha && !part->is_invisible) {
            sample->radiance *= saturate(vec3_mean(shader_eval(part->alpha, &surface)));
        }
    }
    if (part->is_invisible) {
        light_make_unhittable(sample);
    }
    return true;
}

LightHit area_hit_by_ray(const AreaLight *light, const Geometry *geometry, const Surface *surface,
                         const Receiver *from) {
    const Emitter *emitter = light->part->emitter;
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
        place(&moved, geometry, from->time);
        light = &moved;
    }
    hit.pdf = light->part->kind == PART_MESH ? triangle_density(light, from->position, surface)
                                             : sphere_density(light, geometry, from, surface);
    return hit;
}
