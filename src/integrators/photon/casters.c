#include "integrators/photon/casters.h"

#include "math/morton.h"
#include "math/search.h"
#include "math/warp.h"

static const double OCEAN_TILES = 128; // of the endless ocean, a square this many tiles wide about the camera casts

typedef struct Caster {
    uint32_t instance, geometry;
    const double *triangle_ends; // cumulative fractions of a mesh's area
} Caster;

struct Casters {
    const Aggregate *aggregate;
    ARRAY(Caster) list;
    double *ends; // cumulative fractions of the interval
    Vec3 ocean_center;
};

// The index of the piece that holds `*place`, which becomes the position within it. `*fraction` is its size.
static size_t find_in_cdf(const double *ends, size_t count, double *place, double *fraction) {
    size_t index = SEARCH_LAST(i, 0, count - 1, ends[i - 1] <= *place);
    double start = index > 0 ? ends[index - 1] : 0;
    *fraction = ends[index] - start;
    *place = *fraction > 0 ? (*place - start) / *fraction : 0;
    return index;
}

static float triangle_area(const Vec3 corners[3]) {
    float area = 0.5f * vec3_length_wide(vec3_cross(corners[1] - corners[0], corners[2] - corners[0]));
    return area < INFINITY ? area : 0;
}

// Turns sizes into cumulative fractions, and returns their sum.
static double accumulate(double *sizes, size_t count) {
    double total = 0;
    for (size_t i = 0; i < count; i++) {
        sizes[i] = total += sizes[i];
    }
    for (size_t i = 0; i < count && total > 0; i++) {
        sizes[i] /= total;
    }
    return total;
}

typedef struct Measure {
    double *triangle_ends;
    double area; // roughly, in the object's space
    bool known;
} Measure;

static Measure measure(const Geometry *geometry, Arena *arena) {
    if (geometry->kind != GEOMETRY_MESH) {
        double scale = pow(fabsf(transform_determinant(&geometry->to_object)), 2.0 / 3);
        double area = geometry->kind == GEOMETRY_SPHERE ? 4 * PI * square(geometry->radius)
                                                        : pow(OCEAN_TILES * geometry->field->tile, 2);
        return (Measure){NULL, scale * area, true};
    }
    double *ends = ARENA_ARRAY(arena, double, geometry->mesh->triangle_count);
    for (uint32_t i = 0; i < geometry->mesh->triangle_count; i++) {
        Vec3 corners[3];
        mesh_corners(geometry->mesh, i, corners);
        ends[i] = triangle_area(corners);
    }
    return (Measure){ends, accumulate(ends, geometry->mesh->triangle_count), true};
}

// Pieces of the interval go by the square root of area, so that a glass on the shore of a sea is not lost.
const Casters *casters_create(const Scene *scene, Arena *arena) {
    const Aggregate *aggregate = &scene->aggregate;
    Casters *casters = ARENA_NEW(arena, Casters);
    casters->aggregate = aggregate;
    Measure **measures = ARENA_ARRAY(arena, Measure *, aggregate->object_count);
    ARRAY(double) sizes = {0};
    for (uint32_t i = 0; i < aggregate->instance_count; i++) {
        const Instance *instance = &aggregate->instances[i];
        const Object *object = &aggregate->objects[instance->object];
        for (uint32_t j = 0; j < object->geometry_count; j++) {
            if (!(appearance_of(&object->geometries[j])->material->lobes & LOBE_SPECULAR)) {
                continue;
            }
            if (!measures[instance->object]) {
                measures[instance->object] = ARENA_ARRAY(arena, Measure, object->geometry_count);
            }
            Measure *known = &measures[instance->object][j];
            *known = known->known ? *known : measure(&object->geometries[j], arena);
            if (known->area > 0) {
                ARRAY_PUSH(arena, &casters->list, (Caster){i, j, known->triangle_ends});
                ARRAY_PUSH(arena, &sizes, sqrt(known->area) * cbrtf(fabsf(transform_determinant(&instance->to_world))));
            }
        }
    }
    casters->ends = sizes.items;
    if (aggregate->field_geometry) {
        Vec3 eye = motion_at(&scene->settings.view.camera_to_world, scene->time).origin;
        casters->ocean_center = transform_point(&aggregate->field_geometry->to_shape, eye);
    }
    return accumulate(sizes.items, sizes.count) > 0 ? casters : NULL;
}

// Follows the Z curve over the unit square.
static Vec2 square_point(double place) {
    uint64_t code = (uint64_t)(fmin(place, 1 - 0x1p-48) * 0x1p48);
    return (Vec2){(float)morton_decode2(code) * 0x1p-24f, (float)morton_decode2(code >> 1) * 0x1p-24f};
}

static double on_mesh(const Casters *casters, const Caster *caster, const Geometry *geometry, double place, float time,
                      Hit *hit) {
    double fraction;
    hit->primitive = (uint32_t)find_in_cdf(caster->triangle_ends, geometry->mesh->triangle_count, &place, &fraction);
    Vec2 u = square_point(place);
    Vec2 weights = warp_triangle(u.x, u.y);
    hit->u = weights.x;
    hit->v = weights.y;
    Vec3 corners[3];
    aggregate_triangle(casters->aggregate, hit, time, corners);
    return fraction > 0 ? triangle_area(corners) / fraction : 0;
}

static double on_sphere(const Casters *casters, const Geometry *geometry, double place, float time, Hit *hit) {
    Vec2 u = square_point(place);
    Vec3 direction = warp_sphere(u.x, u.y);
    hit_set_sphere_direction(hit, geometry->pole, direction);
    Transform placed = aggregate_instance_transform(casters->aggregate, hit->instance, time);
    Transform to_world = transform_compose(&placed, &geometry->to_object);
    Frame tangents = frame_about(direction);
    return 4 * PI * square(geometry->radius) *
           vec3_length_wide(
               vec3_cross(transform_vector(&to_world, tangents.x), transform_vector(&to_world, tangents.y)));
}

static double on_ocean(const Casters *casters, const Geometry *geometry, double place, Hit *hit) {
    Vec2 u = square_point(place);
    float side = (float)OCEAN_TILES * geometry->field->tile;
    hit->u = casters->ocean_center[0] + (u.x - 0.5f) * side;
    hit->v = casters->ocean_center[2] + (u.y - 0.5f) * side;
    return square(side * vec3_length(geometry->to_object.x)) / height_field_normal(geometry->field, hit->u, hit->v)[1];
}

float casters_point(const Casters *casters, double place, float time, Surface *surface) {
    double fraction;
    const Caster *caster = &casters->list.items[find_in_cdf(casters->ends, casters->list.count, &place, &fraction)];
    const Geometry *geometry = aggregate_geometry(casters->aggregate, caster->instance, caster->geometry);
    Hit hit = {.instance = caster->instance, .geometry = caster->geometry};
    double area = 0;
    switch (geometry->kind) {
    case GEOMETRY_MESH:
        area = on_mesh(casters, caster, geometry, place, time, &hit);
        break;
    case GEOMETRY_SPHERE:
        area = on_sphere(casters, geometry, place, time, &hit);
        break;
    case GEOMETRY_HEIGHT_FIELD:
        area = on_ocean(casters, geometry, place, &hit);
        break;
    }
    (geometry->has_cutouts ? aggregate_surface_detail : aggregate_surface)(casters->aggregate, &hit, vec3_splat(0),
                                                                           time, surface);
    return fraction > 0 ? (float)(area / fraction) : 0;
}
