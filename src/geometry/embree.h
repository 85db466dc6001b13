// geometry/embree.h: what this folder's files share about Embree, and the differences between versions 3 and 4.
#pragma once

#include "geometry/aggregate.h"

#if SHOAL_EMBREE >= 4
#include <embree4/rtcore.h>
typedef struct RTCRayQueryContext EmbreeContext;
#else
#include <embree3/rtcore.h>
typedef struct RTCIntersectContext EmbreeContext;
#endif

// In the world's Embree scene, its own geometries come first and the instances from 1 on follow.
typedef struct Accelerator {
    RTCScene world;
    uint32_t world_geometries;
    float reach; // the least of any instance
} Accelerator;

// Embree hands this back to the callbacks.
typedef struct Query {
    EmbreeContext context;
    const Aggregate *aggregate;
    const Ray *const *rays; // by Embree's ray id
} Query;

static inline void embree_begin_query(Query *query, const Aggregate *aggregate, const Ray *const *rays) {
#if SHOAL_EMBREE >= 4
    rtcInitRayQueryContext(&query->context);
#else
    rtcInitIntersectContext(&query->context);
#endif
    query->aggregate = aggregate;
    query->rays = rays;
}

// Embree aborts on a coordinate beyond about 1.8e18, in the world or in an instance's own space.
#define EMBREE_REACH 1e18f

// False for a ray that Embree must not see.
static inline bool embree_takes(const Aggregate *aggregate, const Ray *ray) {
    return mask_all(vec3_abs(ray->origin) + vec3_abs(ray->direction) < aggregate->accelerator->reach) &&
           ray->length > 0;
}

// The time as a fraction of the exposure.
static inline float embree_time(const Aggregate *aggregate, const Ray *ray) {
    float exposure = aggregate->shutter_close - aggregate->shutter_open;
    return exposure > 0 ? saturate((ray->time - aggregate->shutter_open) / exposure) : 0;
}

void embree_filter_cutouts(const struct RTCFilterFunctionNArguments *args);
void embree_bound_sphere(const struct RTCBoundsFunctionArguments *args);
void embree_intersect_sphere(const struct RTCIntersectFunctionNArguments *args);
void embree_occlude_sphere(const struct RTCOccludedFunctionNArguments *args);

static inline uint32_t embree_instance(const Accelerator *accelerator, unsigned id) {
    return id == RTC_INVALID_GEOMETRY_ID ? 0 : id - accelerator->world_geometries + 1;
}

Bounds geometry_sphere_bounds(const Geometry *geometry);
