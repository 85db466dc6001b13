#include "geometry/short_list.h"

#include "math/gather.h"

typedef struct Line {
    Float3 direction, moment;
    Float slack; // covers the rounding in `side_of`, so that corners have no holes either
} Line;

static ALWAYS_INLINE Line line_of(const ShortList *list, const Ray *ray) {
    return (Line){ray->direction, cross3(ray->origin, ray->direction),
                  0x1p-23f * (sum3(abs3(ray->origin)) + list->extent) * sum3(abs3(ray->direction))};
}

static ALWAYS_INLINE Float side_of(const ListedEdge *edge, const Line *line) {
    return vx(line->direction) * edge->moment[0] + vy(line->direction) * edge->moment[1] +
           vz(line->direction) * edge->moment[2] + vx(line->moment) * edge->direction[0] +
           vy(line->moment) * edge->direction[1] + vz(line->moment) * edge->direction[2];
}

static ALWAYS_INLINE Mask pierces(const ListedTriangle *triangle, const Line *line) {
    Float a = side_of(&triangle->edges[0], line), b = side_of(&triangle->edges[1], line),
          c = side_of(&triangle->edges[2], line);
    return vmin(vmax(vmax(a, b), c), -vmin(vmin(a, b), c)) <= line->slack;
}

static ALWAYS_INLINE Float distance_to_plane(const ListedTriangle *triangle, const Ray *ray) {
    return dot3(sub3(triangle->corner, ray->origin), triangle->normal) / dot3(ray->direction, triangle->normal);
}

Mask short_list_intersect(const ShortList *list, const Ray *ray, Mask active, Hit *hit) {
    const Line line = line_of(list, ray);
    Float nearest = vselect(active, ray->length, 0);
    Int chosen = isplat(-1);
    for (int i = 0; i < list->count; i++) {
        Float distance = distance_to_plane(&list->triangles[i], ray);
        Mask is_nearer = (distance > 0) & (distance < nearest) & pierces(&list->triangles[i], &line);
        nearest = vselect(is_nearer, distance, nearest);
        chosen = iselect(is_nearer, i, chosen);
    }
    Mask found = chosen >= 0;
    chosen = imax(chosen, 0);
    const ListedTriangle *const met[LANES] = {LANE_LIST(i, &list->triangles[LANE(chosen, i)])};
    Float3 point = madd3(ray->direction, nearest, sub3(ray->origin, GATHER3(i, &met[i]->corner)));
    Float u = vsaturate(dot3(point, GATHER3(i, &met[i]->to_u)));
    *hit = (Hit){.distance = vselect(found, nearest, INFINITY),
                 .u = u,
                 .v = vclamp(dot3(point, GATHER3(i, &met[i]->to_v)), 0, 1 - u),
                 .geometry = GATHER(Bits, i, met[i]->geometry),
                 .primitive = GATHER(Bits, i, met[i]->primitive)};
    return found;
}

// Most planes lie to one side of all the shadow rays, as a room's walls do.
Mask short_list_occludes(const ShortList *list, const Ray *ray, Mask active) {
    const Line line = line_of(list, ray);
    Mask is_blocked = NO_LANES;
    for (int i = 0; i < list->count; i++) {
        Float distance = distance_to_plane(&list->triangles[i], ray);
        Mask crosses = active & (distance > 0) & (distance < ray->length);
        if (vany(crosses)) {
            is_blocked |= crosses & pierces(&list->triangles[i], &line);
        }
    }
    return is_blocked;
}
