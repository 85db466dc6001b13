// lights/area.h: one glowing triangle or sphere of one instance. Private to this folder.
#pragma once

#include "lights/light_type.h"

typedef enum AreaTraits {
    AREA_SPHERE = 1,
    AREA_TWO_SIDED = 2,
    AREA_PATTERNED = 4, // a sample needs a Surface, for a pattern or a cut-out
    AREA_MOVES = 8,
    AREA_INVISIBLE = 16,
    AREA_FLIPPED = 32,
} AreaTraits;

typedef struct AreaLight {
    Vec3 corners[3]; // of a triangle, when the shutter opens; a sphere's centre is the first
    Vec3 normal;     // of a triangle: unit, pointing outside
    Vec3 radiance;   // multiplies the emitter's pattern
    float area;
    float radius;   // of a sphere that is round in the world; else 0
    int32_t traits; // AreaTraits
    uint32_t instance, geometry_index, primitive;
    const Geometry *geometry;
    int32_t regions[2]; // in front of it, and behind
} AreaLight;

static inline uint32_t area_count(const Geometry *geometry) {
    if (!appearance_of(geometry)->emitter || geometry->kind == GEOMETRY_HEIGHT_FIELD || geometry->curves) {
        return 0;
    }
    return geometry_primitive_count(geometry);
}

// Fills `area_count` lights and their bounds.
void area_create(const Aggregate *aggregate, uint32_t instance, uint32_t geometry, AreaLight *lights,
                 LightBounds *all_bounds);

// Sets a light's form as it is at `time`, and returns its box.
Bounds area_place(AreaLight *light, const Aggregate *aggregate, float time);

// From a sphere's own space.
Transform area_to_world(const AreaLight *light, const Aggregate *aggregate, float time);

static inline Float3 emitter_pattern(const Emitter *emitter, const Surface *surface, Mask active) {
    return emitter->pattern ? max3(shader_eval_where(active, emitter->pattern, surface), 0.0f) : splat3(1.0f);
}

// Every lane of `index` is one of the lights. The sample's `source` is 1 where the light is seen from behind.
LightSample area_sample(const AreaLight *lights, Int index, const Aggregate *aggregate, const SampleContext *context,
                        Float2 u, Mask active) PER_WIDTH(area_sample);

// With which `area_sample` gives these points of the lights, by solid angle.
Float area_density(const AreaLight *lights, Int index, const Aggregate *aggregate, const SampleContext *from,
                   const Surface *surface, Mask active) PER_WIDTH(area_density);

// One light for each lane, as it is at that lane's time.
typedef struct Areas {
    const AreaLight *lights[LANES];
    Float area, radius;
    Int traits;
    AreaLight moved[LANES];
} Areas;

// A point of an area light, as a shaded point sees it.
typedef struct AreaPoint {
    Float3 direction, normal;
    Float distance;
    Float density; // by solid angle; 0 if there is no point
    Float3 place;  // a Hit's `u` and `v` on a triangle, and the direction that names a point on a sphere
} AreaPoint;

// Each shape has these two. `place` is set only if some light is patterned.
AreaPoint triangle_sample(const Areas *areas, Float3 from, Float2 u, Mask active) PER_WIDTH(triangle_sample);
Float triangle_density(const Areas *areas, Float3 from, Float3 position) PER_WIDTH(triangle_density);

AreaPoint sphere_sample(const Areas *areas, const Aggregate *aggregate, const SampleContext *context, Float2 u,
                        Mask active) PER_WIDTH(sphere_sample);
Float sphere_density(const Areas *areas, const Aggregate *aggregate, const SampleContext *from, Float3 position,
                     Mask active) PER_WIDTH(sphere_density);

static ALWAYS_INLINE AreaPoint area_point_select(Mask mask, const AreaPoint *yes, const AreaPoint *no) {
    return (AreaPoint){select3(mask, yes->direction, no->direction), select3(mask, yes->normal, no->normal),
                       vselect(mask, yes->distance, no->distance), vselect(mask, yes->density, no->density),
                       select3(mask, yes->place, no->place)};
}

// From a density of 1 / `area` over a surface to one by solid angle. `offset` leads from the shaded point to the
// surface.
static ALWAYS_INLINE Float area_to_solid_angle(Float area, Float3 offset, Float3 normal) {
    Float distance2 = dot3(offset, offset);
    Float projected = area * vabs(dot3(offset, normal));
    return vselect(projected > 0, distance2 * vsqrt(distance2) / projected, 0);
}
