#include "geometry/embree.h"

// The edges' rounding goes with their distance from the origin, and must stay far below the smallest shape's size.
static const float MOST_EXTENT_OVER_SIZE = 1024;

static Double4 widened(Vec3 v) {
    return (Double4){v[0], v[1], v[2]};
}
static Vec3 narrowed(Double4 v) {
    return __builtin_convertvector(v, Vec3);
}
static Double4 wide_cross(Double4 a, Double4 b) {
    return (Double4){a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}
static double wide_length(Double4 v) {
    return sqrt(v[0] * v[0] + v[1] * v[1] + v[2] * v[2]);
}

// Products of floats are exact in doubles, so swapping the ends changes nothing but the signs.
static ListedEdge edge_between(Double4 from, Double4 to) {
    double length = wide_length(to - from);
    return (ListedEdge){narrowed((to - from) / length), narrowed(wide_cross(from, to) / length)};
}

// Returns its least height. One with no area is left out.
static float add_triangle(ShortList *list, const Mesh *mesh, uint32_t geometry, uint32_t primitive) {
    Vec3 corners[3];
    mesh_corners(mesh, primitive, corners);
    Double4 a = widened(corners[0]), b = widened(corners[1]), c = widened(corners[2]);
    Double4 normal = wide_cross(b - a, c - a);
    double twice_area = wide_length(normal);
    if (!(twice_area > 0)) {
        return INFINITY;
    }
    normal /= twice_area;
    list->triangles[list->count++] = (ListedTriangle){{edge_between(a, b), edge_between(b, c), edge_between(c, a)},
                                                      narrowed(a),
                                                      narrowed(normal),
                                                      narrowed(wide_cross(c - a, normal) / twice_area),
                                                      narrowed(wide_cross(normal, b - a) / twice_area),
                                                      geometry,
                                                      primitive};
    for (int i = 0; i < 3; i++) {
        list->extent = maxf(list->extent, vec3_largest(vec3_abs(corners[i])));
    }
    return (float)(twice_area / fmax(wide_length(b - a), fmax(wide_length(c - b), wide_length(a - c))));
}

const ShortList *short_list_create(const Aggregate *aggregate, bool has_loose_spheres, Arena *arena) {
    if (aggregate->instance_count > 1) {
        return NULL;
    }
    const Object *world = &aggregate->objects[0];
    ShortList *list = ARENA_NEW(arena, ShortList);
    float smallest = INFINITY;
    for (uint32_t i = 0; i < world->geometry_count; i++) {
        const Geometry *geometry = &world->geometries[i];
        if (geometry->is_invisible || geometry->kind == GEOMETRY_HEIGHT_FIELD) {
            continue;
        }
        if (geometry->kind == GEOMETRY_SPHERE) {
            if (!has_loose_spheres) {
                return NULL;
            }
            smallest = minf(smallest, geometry->radius * vec3_length(geometry->to_object.x));
            continue;
        }
        if (geometry->curves || geometry->has_cutouts ||
            geometry->mesh->triangle_count > (uint32_t)(MOST_LISTED - list->count)) {
            return NULL;
        }
        for (uint32_t k = 0; k < geometry->mesh->triangle_count; k++) {
            smallest = minf(smallest, add_triangle(list, geometry->mesh, i, k));
        }
    }
    return list->extent <= MOST_EXTENT_OVER_SIZE * smallest && list->extent < EMBREE_REACH ? list : NULL;
}
