// geometry/short_list.h: a scene of a few triangles needs no tree. Testing each for all lanes at once is quicker than
// rays that go their own ways through Embree's. Private to this folder.
#pragma once

#include "geometry/aggregate.h"

enum { LISTED_PER_LANE = 6, MOST_LISTED = 16 * LISTED_PER_LANE };

// In Pluecker's coordinates, with a unit direction. Two triangles that share an edge hold exactly opposite numbers, so
// no ray slips between them.
typedef struct ListedEdge {
    Vec3 direction, moment;
} ListedEdge;

typedef struct ListedTriangle {
    ListedEdge edges[3];
    Vec3 corner, normal;
    Vec3 to_u, to_v; // give the weights of corners 1 and 2, from a point less `corner`
    uint32_t geometry, primitive;
} ListedTriangle;

typedef struct ShortList {
    int count;
    float extent; // the largest coordinate
    ListedTriangle triangles[MOST_LISTED];
} ShortList;

// All the world's triangles; or NULL if they are too many, too small for their place, or not all that Embree holds.
const ShortList *short_list_create(const Aggregate *aggregate, bool has_loose_spheres, Arena *arena);

static inline bool short_list_pays(const ShortList *list) {
    return LANES > 1 && list && list->count <= LISTED_PER_LANE * LANES;
}

Mask short_list_intersect(const ShortList *list, const Ray *ray, Mask active, Hit *hit) PER_WIDTH(short_list_intersect);
Mask short_list_occludes(const ShortList *list, const Ray *ray, Mask active) PER_WIDTH(short_list_occludes);
