#include "integrators/casters.h"

#include "math/morton.h"
#include "math/warp.h"

static const double OCEAN_TILES = 128; // of the endless ocean, a square this many tiles wide about the camera casts

typedef struct Caster {
    uint32_t instance, part;
    const double *triangle_ends; // running shares of a mesh's area
} Caster;

struct Casters {
    const Geometry *geometry;
    ARRAY(Caster) list;
    double *ends; // running shares of the interval
    Vec3 ocean_center;
};

// The index of the share that holds `*place`, which becomes the position within it. `*share` is its size.
static size_t find_share(const double *ends, size_t count, double *place, double *share) {
    size_t index = 0;
    for (size_t size = count; size > 1; size -= size / 2) {
        index += ends[index + size / 2 - 1] <= *place ? size / 2 : 0;
    }
    double start = index > 0 ? ends[index - 1] : 0;
    *share = ends[index] - start;
    *place = *share > 0 ? (*place - start) / *share : 0;
    return index;
}

static float triangle_area(const Vec3 corners[3]) {
    float area = 0.5f * vec3_length(vec3_cross(corners[1] - corners[0], corners[2] - corners[0]));
    return area < INFINITY ? area : 0;
}

// Turns sizes into running shares, and returns their sum.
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

static Measure measure(const Part *part, Arena *arena) {
    if (part->kind != PART_MESH) {
        double scale = pow(fabsf(transform_determinant(&part->to_object)), 2.0 / 3);
        double area =
            part->kind == PART_SPHERE ? 4 * PI * square(part->radius) : pow(OCEAN_TILES * part->field->tile, 2);
        return (Measure){NULL, scale * area, true};
    }
    double *ends = ARENA_ARRAY(arena, double, part->mesh->triangle_count);
    for (uint32_t i = 0; i < part->mesh->triangle_count; i++) {
        Vec3 corners[3];
        mesh_corners(part->mesh, i, corners);
        ends[i] = triangle_area(corners);
    }
    return (Measure){ends, accumulate(ends, part->mesh->triangle_count), true};
}

// Shares go by the square root of area, so that a glass on the shore of a sea is not lost.
const Casters *casters_create(const Scene *scene, Arena *arena) {
    const Geometry *geometry = &scene->geometry;
    Casters *casters = ARENA_NEW(arena, Casters);
    casters->geometry = geometry;
    Measure **measures = ARENA_ARRAY(arena, Measure *, geometry->object_count);
    ARRAY(double) sizes = {0};
    for (uint32_t i = 0; i < geometry->instance_count; i++) {
        const Instance *instance = &geometry->instances[i];
        const Object *object = &geometry->objects[instance->object];
        for (uint32_t j = 0; j < object->part_count; j++) {
            if (!(object->parts[j].material->lobes & LOBE_SPECULAR)) {
                continue;
            }
            if (!measures[instance->object]) {
                measures[instance->object] = ARENA_ARRAY(arena, Measure, object->part_count);
            }
            Measure *known = &measures[instance->object][j];
            *known = known->known ? *known : measure(&object->parts[j], arena);
            if (known->area > 0) {
                ARRAY_PUSH(arena, &casters->list, (Caster){i, j, known->triangle_ends});
                ARRAY_PUSH(arena, &sizes, sqrt(known->area) * cbrtf(fabsf(transform_determinant(&instance->to_world))));
            }
        }
    }
    casters->ends = sizes.items;
    if (geometry->field_part) {
        Vec3 eye = motion_at(&scene->settings.view.camera_to_world, scene->time).origin;
        casters->ocean_center = transform_point(&geometry->field_part->to_shape, eye);
    }
    return accumulate(sizes.items, sizes.count) > 0 ? casters : NULL;
}

// Follows the Z curve over the unit square.
static Vec2 square_point(double place) {
    uint64_t code = (uint64_t)(fmin(place, 1 - 0x1p-48) * 0x1p48);
    return (Vec2){(float)morton_decode2(code) * 0x1p-24f, (float)morton_decode2(code >> 1) * 0x1p-24f};
}

static double on_mesh(const Casters *casters, const Caster *caster, const Part *part, double place, float time,
                      Hit *hit) {
    double share;
    hit->primitive = (uint32_t)find_share(caster->triangle_ends, part->mesh->triangle_count, &place, &share);
    Vec2 u = square_point(place);
    Vec2 weights = warp_triangle(u.x, u.y);
    hit->u = weights.x;
    hit->v = weights.y;
    Vec3 corners[3];
    geometry_triangle(casters->geometry, hit, time, corners);
    return share > 0 ? triangle_area(corners) / share : 0;
}

static double on_sphere(const Casters *casters, const Part *part, double place, float time, Hit *hit) {
    Vec2 u = square_point(place);
    Vec3 direction = warp_sphere(u.x, u.y);
    geometry_set_sphere_direction(hit, direction);
    Transform placed = geometry_instance_transform(casters->geometry, hit->instance, time);
    Transform to_world = transform_compose(&placed, &part->to_object);
    Frame tangents = frame_about(direction);
    return 4 * PI * square(part->radius) *
           vec3_length(vec3_cross(transform_vector(&to_world, tangents.x), transform_vector(&to_world, tangents.y)));
}

static double on_ocean(const Casters *casters, const Part *part, double place, Hit *hit) {
    Vec2 u = square_point(place);
    float side = (float)OCEAN_TILES * part->field->tile;
    hit->u = casters->ocean_center[0] + (u.x - 0.5f) * side;
    hit->v = casters->ocean_center[2] + (u.y - 0.5f) * side;
    return square(side * vec3_length(part->to_object.x)) / height_field_normal(part->field, hit->u, hit->v)[1];
}

float casters_point(const Casters *casters, double place, float time, Surface *surface) {
    double share;
    const Caster *caster = &casters->list.items[find_share(casters->ends, casters->list.count, &place, &share)];
    const Part *part = geometry_part(casters->geometry, caster->instance, caster->part);
    Hit hit = {.instance = caster->instance, .part = caster->part};
    double area = 0;
    switch (part->kind) {
    case PART_MESH:
        area = on_mesh(casters, caster, part, place, time, &hit);
        break;
    case PART_SPHERE:
        area = on_sphere(casters, part, place, time, &hit);
        break;
    case PART_HEIGHT_FIELD:
        area = on_ocean(casters, part, place, &hit);
        break;
    }
    (part->has_cutouts ? geometry_surface_detail : geometry_surface)(casters->geometry, &hit, vec3_splat(0), time,
                                                                     surface);
    return share > 0 ? (float)(area / share) : 0;
}
