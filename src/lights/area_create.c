// Makes the lights of a glowing geometry.
#include "lights/area.h"

#include "math/warp.h"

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
        Hit hit = {.instance = light->instance, .geometry = light->geometry_index, .primitive = light->primitive};
        Vec3 facing = light->normal;
        if (light->geometry->kind == GEOMETRY_MESH) {
            Vec2 weights = warp_triangle(u.x, u.y);
            hit.u = weights.x;
            hit.v = weights.y;
        } else {
            facing = warp_sphere(u.x, u.y);
            hit_set_sphere_direction(&hit, light->geometry->pole, facing);
        }
        Surface surface;
        aggregate_surface_detail(aggregate, &hit, -facing, aggregate->shutter_open, &surface);
        surface.view = surface.geom_normal;
        surface.footprint = sqrtf(light->area / (float)looks);
        sum += color_luminance(emitter_pattern(emitter, &surface, true));
    }
    return sum / (float)looks;
}

// The intensity that it sets is for a radiance of 1.
static LightBounds create_one(AreaLight *light, const Aggregate *aggregate, int looks) {
    LightBounds light_bounds = {.bounds = bounds_empty(), .range = INFINITY};
    for (int step = light->traits & AREA_MOVES ? MOTION_STEPS - 1 : 0; step >= 0; step--) {
        float time = lerp(aggregate->shutter_open, aggregate->shutter_close, (float)step / (MOTION_STEPS - 1));
        light_bounds.bounds = bounds_union(light_bounds.bounds, area_place(light, aggregate, time));
    }
    if (!(light->area > 0)) {
        return light_bounds;
    }
    light_bounds.intensity = light->area * pattern_mean(light, aggregate, looks);
    if (!(light->traits & (AREA_SPHERE | AREA_MOVES | AREA_TWO_SIDED))) {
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

static int32_t traits_of(const Geometry *geometry, const Instance *instance) {
    const Appearance *appearance = appearance_of(geometry);
    bool is_patterned = appearance->emitter->pattern || (appearance->alpha && !geometry->is_invisible);
    return (geometry->kind == GEOMETRY_SPHERE ? AREA_SPHERE : 0) |
           (appearance->emitter->two_sided ? AREA_TWO_SIDED : 0) | (is_patterned ? AREA_PATTERNED : 0) |
           (instance->steps ? AREA_MOVES : 0) | (geometry->is_invisible ? AREA_INVISIBLE : 0) |
           (geometry->flipped ? AREA_FLIPPED : 0);
}

void area_create(const Aggregate *aggregate, uint32_t instance, uint32_t geometry_index, AreaLight *lights,
                 LightBounds *all_bounds) {
    const Geometry *geometry = aggregate_geometry(aggregate, instance, geometry_index);
    const Emitter *emitter = appearance_of(geometry)->emitter;
    uint32_t count = area_count(geometry);
    int looks = (int)MAX(1024 / MAX(count, 1), 13);
    for (uint32_t i = 0; i < count; i++) {
        lights[i] = (AreaLight){.radiance = emitter->radiance,
                                .geometry = geometry,
                                .instance = instance,
                                .geometry_index = geometry_index,
                                .primitive = i,
                                .traits = traits_of(geometry, &aggregate->instances[instance])};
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
