// geometry/embree.h: what this folder's files share about Embree, and the differences between versions 3 and 4.
#pragma once

#include "geometry/short_list.h"

#if SHOAL_EMBREE >= 4
#include <embree4/rtcore.h>
typedef struct RTCRayQueryContext EmbreeContext;
#else
#include <embree3/rtcore.h>
typedef struct RTCIntersectContext EmbreeContext;
#endif

enum { MOST_LOOSE_SPHERES = 8 };

// In the world's Embree scene, its own geometries come first and the instances from 1 on follow.
typedef struct Accelerator {
    RTCScene world;
    uint32_t world_geometries;
    float reach; // the least of any instance
    // A second tree for spheres costs every ray more than testing a few in lanes does. So if the world has only a few,
    // and they are plain, Embree is not told of them.
    const Geometry *loose_spheres[MOST_LOOSE_SPHERES];
    int loose_count;
    const ShortList *short_list; // the same triangles as in `world`, or NULL
} Accelerator;

// Embree hands this back to the callbacks, which know one lane only.
typedef struct Query {
    EmbreeContext context;
    const Aggregate *aggregate;
    const void *rays;                                // in the world, as they were asked for
    SingleRay (*ray)(const void *rays, unsigned id); // one of them
} Query;

// Embree aborts on a coordinate beyond about 1.8e18, in the world or in an instance's own space.
#define EMBREE_REACH 1e18f

// trees.c. Without `takes_spheres`, the world's own are left out.
RTCScene embree_build_world(RTCDevice device, const Aggregate *aggregate, bool takes_spheres, Arena *arena);

void embree_filter_cutouts(const struct RTCFilterFunctionNArguments *args);
void embree_bound_sphere(const struct RTCBoundsFunctionArguments *args);
void embree_intersect_sphere(const struct RTCIntersectFunctionNArguments *args);
void embree_occlude_sphere(const struct RTCOccludedFunctionNArguments *args);

static inline Bits embree_instance(const Accelerator *accelerator, Bits id) {
    return bselect(id == RTC_INVALID_GEOMETRY_ID, bsplat(0U), id - accelerator->world_geometries + 1);
}

Bounds geometry_sphere_bounds(const Geometry *geometry);
