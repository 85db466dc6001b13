// lights/area.h: one glowing triangle or sphere of one instance. Private to this folder.
#pragma once

#include "lights/light_type.h"

typedef struct AreaLight {
    Vec3 corners[3]; // of a triangle, when the shutter opens; a sphere's centre is the first
    Vec3 normal;     // of a triangle: unit, pointing outside
    Vec3 radiance;   // multiplies the emitter's pattern
    const Geometry *geometry;
    const Medium *medium; // about it, unless it lies between two
    uint32_t instance, geometry_index, primitive;
    float area;
    float radius;  // of a sphere that is round in the world; else 0
    bool is_plain; // a sample needs no Surface: there is no pattern and no cut-out
    bool moves;
} AreaLight;

// A point of an area light, as a shaded point sees it.
typedef struct AreaPoint {
    Vec3 direction, normal;
    float distance;
    float density; // by solid angle
    Hit hit;       // its `u`, `v` and `primitive`
} AreaPoint;

static inline Hit area_hit(const AreaLight *light) {
    return (Hit){.instance = light->instance, .geometry = light->geometry_index, .primitive = light->primitive};
}

static inline uint32_t area_count(const Geometry *geometry) {
    if (!appearance_of(geometry)->emitter || geometry->kind == GEOMETRY_HEIGHT_FIELD) {
        return 0;
    }
    return geometry->kind == GEOMETRY_MESH ? geometry->mesh->triangle_count : 1;
}

// Fills `area_count` lights and their bounds.
void area_create(const Aggregate *aggregate, uint32_t instance, uint32_t geometry, AreaLight *lights,
                 LightBounds *all_bounds);

bool area_sample(const AreaLight *light, const Aggregate *aggregate, const SampleContext *context, Vec2 u,
                 LightSample *sample);
LightHit area_hit_by_ray(const AreaLight *light, const Aggregate *aggregate, const Surface *surface,
                         const SampleContext *from);

// Each shape has these. `place` sets a light's form as it is at `time`, and returns its box.
Bounds triangle_place(AreaLight *light, const Aggregate *aggregate, float time);
bool triangle_sample(const AreaLight *light, Vec3 from, Vec2 u, AreaPoint *point);
float triangle_density(const AreaLight *light, Vec3 from, const Surface *surface);

Bounds sphere_place(AreaLight *light, const Aggregate *aggregate, float time);
bool sphere_sample(const AreaLight *light, const Aggregate *aggregate, const SampleContext *context, Vec2 u,
                   AreaPoint *point);
float sphere_density(const AreaLight *light, const Aggregate *aggregate, const SampleContext *from,
                     const Surface *surface);

// From a density of 1 / `area` over a surface to one by solid angle. `offset` leads from the shaded point to the
// surface.
static inline float area_to_solid_angle(float area, Vec3 offset, Vec3 normal) {
    float distance2 = vec3_dot(offset, offset);
    float projected = area * fabsf(vec3_dot(offset, normal));
    return projected > 0 ? distance2 * sqrtf(distance2) / projected : 0;
}
