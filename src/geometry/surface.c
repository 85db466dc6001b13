// Turns a hit into a point on a surface.
#include "geometry/geometry.h"

#include "math/frame.h"
#include "math/random.h"

// A few units in the last place: the error in a position, as a share of the coordinates that it came from.
static const float ROUNDING = 0x1p-21f;

Vec3 geometry_sphere_direction(const Hit *hit) {
    float z;
    memcpy(&z, &hit->primitive, sizeof z);
    return vec3(hit->u, hit->v, z);
}

void geometry_set_sphere_direction(Hit *hit, Vec3 direction) {
    hit->u = direction[0];
    hit->v = direction[1];
    hit->primitive = ((Bits4)direction)[2];
}

// Between steps the matrices are blended, as Embree blends them.
Transform geometry_instance_transform(const Geometry *geometry, uint32_t instance, float time) {
    const Transform *steps = geometry->instances[instance].steps;
    if (!steps) {
        return geometry->instances[instance].to_world;
    }
    float shutter = saturate((time - geometry->shutter_open) / (geometry->shutter_close - geometry->shutter_open));
    float position = shutter * (MOTION_STEPS - 1);
    int step = MIN((int)position, MOTION_STEPS - 2);
    return transform_blend(&steps[step], &steps[step + 1], position - (float)step);
}

void geometry_triangle(const Geometry *geometry, const Hit *hit, float time, Vec3 corners[3]) {
    mesh_corners(geometry_part(geometry, hit->instance, hit->part)->mesh, hit->primitive, corners);
    if (hit->instance != 0) {
        Transform to_world = geometry_instance_transform(geometry, hit->instance, time);
        for (int i = 0; i < 3; i++) {
            corners[i] = transform_point(&to_world, corners[i]);
        }
    }
}

static ALWAYS_INLINE Vec3 vertex_value(const float *values, size_t stride, uint32_t vertex) {
    return vec3_load_padded(values + stride * vertex);
}

static ALWAYS_INLINE Vec3 interpolate(const float *values, const uint32_t *index, const Hit *hit) {
    return vertex_value(values, 3, index[0]) * (1 - hit->u - hit->v) + vertex_value(values, 3, index[1]) * hit->u +
           vertex_value(values, 3, index[2]) * hit->v;
}

static void triangle_detail(const Part *part, const Hit *hit, Vec3 edge1, Vec3 edge2, Surface *surface) {
    const Mesh *mesh = part->mesh;
    const uint32_t *index = mesh->indices + 3 * (size_t)hit->primitive;
    Vec3 first = vec3_splat(0);
    Vec3 step1 = vec3(1, 0, 0);
    Vec3 step2 = vec3(1, 1, 0);
    if (mesh->uvs) {
        first = vertex_value(mesh->uvs, 2, index[0]);
        step1 = vertex_value(mesh->uvs, 2, index[1]) - first;
        step2 = vertex_value(mesh->uvs, 2, index[2]) - first;
    }
    Vec3 uv = first + step1 * hit->u + step2 * hit->v;
    surface->uv = vec3_is_finite(vec3(uv[0], uv[1], 0)) ? (Vec2){uv[0], uv[1]} : (Vec2){0, 0};
    float determinant = step1[0] * step2[1] - step1[1] * step2[0];
    if (fabsf(determinant) > 1e-14f && fabsf(determinant) < INFINITY) {
        surface->dpdu = (edge1 * step2[1] - edge2 * step1[1]) * (1 / determinant);
        surface->dpdv = (edge2 * step1[0] - edge1 * step2[0]) * (1 / determinant);
    } else {
        Frame frame = frame_about(surface->geom_normal);
        surface->dpdu = frame.x;
        surface->dpdv = frame.y;
    }
    surface->color = mesh->colors ? interpolate(mesh->colors, index, hit) : vec3_splat(1);
    surface->object_position = transform_point(&part->to_shape, surface->position);
    surface->object_dpdu = transform_vector(&part->to_shape, surface->dpdu);
    surface->object_dpdv = transform_vector(&part->to_shape, surface->dpdv);
}

static ALWAYS_INLINE void on_triangle(const Part *part, const Hit *hit, bool detail, Surface *surface) {
    const Mesh *mesh = part->mesh;
    const uint32_t *index = mesh->indices + 3 * (size_t)hit->primitive;
    Vec3 first = mesh_position(mesh, index[0]);
    Vec3 edge1 = mesh_position(mesh, index[1]) - first;
    Vec3 edge2 = mesh_position(mesh, index[2]) - first;
    Vec3 geom_normal = vec3_normalize_or(vec3_cross(edge1, edge2), vec3(0, 0, 1));
    Vec3 normal = geom_normal;
    if (mesh->normals) {
        normal = vec3_normalize_or(interpolate(mesh->normals, index, hit), geom_normal);
        geom_normal = vec3_facing(geom_normal, normal);
    }
    surface->position = first + edge1 * hit->u + edge2 * hit->v;
    surface->geom_normal = geom_normal;
    surface->normal = normal;
    // Only error along the normal matters, so a wide level floor gets a small offset.
    Vec3 size = vec3_abs(first) + vec3_abs(edge1) + vec3_abs(edge2);
    surface->offset = ROUNDING * vec3_dot(vec3_abs(geom_normal) + 0.05f, size);
    if (detail) {
        triangle_detail(part, hit, edge1, edge2, surface);
    }
}

// Takes the surface from the space of `to_inner` to that of `to_outer`.
static void move_surface(const Transform *to_outer, const Transform *to_inner, bool detail, Surface *surface) {
    Vec3 geom_normal = transform_normal(to_inner, surface->geom_normal);
    float thinning = vec3_length(geom_normal);
    surface->position = transform_point(to_outer, surface->position);
    surface->geom_normal = geom_normal * (1 / thinning);
    surface->normal = vec3_normalize(transform_normal(to_inner, surface->normal));
    surface->offset =
        surface->offset / thinning + ROUNDING * vec3_largest(vec3_abs(surface->position) + vec3_abs(to_outer->origin));
    if (detail) {
        surface->dpdu = transform_vector(to_outer, surface->dpdu);
        surface->dpdv = transform_vector(to_outer, surface->dpdv);
    }
}

// For shapes that are described in their own space.
static void keep_shape_space(Surface *surface) {
    surface->object_position = surface->position;
    surface->object_dpdu = surface->dpdu;
    surface->object_dpdv = surface->dpdv;
    surface->color = vec3_splat(1);
}

// As in pbrt, u goes round the z axis and v from the bottom to the top.
static void on_sphere(const Part *part, const Hit *hit, bool detail, Surface *surface) {
    Vec3 unit = geometry_sphere_direction(hit);
    surface->position = unit * part->radius;
    surface->geom_normal = unit;
    surface->normal = unit;
    surface->offset = 8 * ROUNDING * part->radius;
    if (detail) {
        float turns = atan2f(unit[1], unit[0]) * (0.5f * INV_PI);
        float ring = maxf(sqrtf(square(unit[0]) + square(unit[1])), 1e-6f);
        surface->uv = (Vec2){turns < 0 ? turns + 1 : turns, atan2f(ring, -unit[2]) * INV_PI};
        surface->dpdu = vec3(-unit[1], unit[0], 0) * (2 * PI * part->radius);
        surface->dpdv = vec3(-unit[2] * unit[0] / ring, -unit[2] * unit[1] / ring, ring) * (PI * part->radius);
        keep_shape_space(surface);
    }
    move_surface(&part->to_object, &part->to_shape, detail, surface);
    surface->primitive = 0;
}

static void on_field(const Part *part, const Hit *hit, bool detail, Surface *surface) {
    Vec3 normal = height_field_normal(part->field, hit->u, hit->v);
    surface->position = vec3(hit->u, height_field_height(part->field, hit->u, hit->v), hit->v);
    surface->geom_normal = normal;
    surface->normal = normal;
    surface->offset = 16 * ROUNDING * part->field->tile;
    if (detail) {
        surface->uv = (Vec2){hit->u, hit->v};
        surface->dpdu = vec3(1, -normal[0] / normal[1], 0);
        surface->dpdv = vec3(0, -normal[2] / normal[1], 1);
        keep_shape_space(surface);
    }
    move_surface(&part->to_object, &part->to_shape, detail, surface);
}

static void place_in_world(const Geometry *geometry, bool detail, Surface *surface) {
    const Instance *instance = &geometry->instances[surface->instance];
    if (instance->steps) {
        Transform to_world = geometry_instance_transform(geometry, surface->instance, surface->time);
        Transform to_object;
        transform_invert(&to_world, &to_object);
        move_surface(&to_world, &to_object, detail, surface);
        surface->offset *= 4;
    } else {
        move_surface(&instance->to_world, &instance->to_object, detail, surface);
    }
}

static ALWAYS_INLINE void describe(const Geometry *geometry, const Hit *hit, Vec3 direction, float time,
                                   bool always_detail, Surface *surface) {
    const Part *part = geometry_part(geometry, hit->instance, hit->part);
    bool detail = always_detail || part->needs_detail;
    surface->view = -direction;
    surface->footprint = 0;
    surface->time = time;
    surface->part = part;
    surface->instance = hit->instance;
    surface->primitive = hit->primitive;
    if (part->kind == PART_MESH) {
        on_triangle(part, hit, detail, surface);
    } else if (part->kind == PART_SPHERE) {
        on_sphere(part, hit, detail, surface);
    } else {
        on_field(part, hit, detail, surface);
    }
    if (hit->instance != 0) {
        place_in_world(geometry, detail, surface);
    }
    if (part->flipped) {
        surface->geom_normal = -surface->geom_normal;
        surface->normal = -surface->normal;
    }
    if (detail) {
        surface->instance_random = unit_from_bits(hash_pair(hit->instance, hit->instance != 0 ? 0 : hit->part));
    }
}

void geometry_surface(const Geometry *geometry, const Hit *hit, Vec3 direction, float time, Surface *surface) {
    describe(geometry, hit, direction, time, false, surface);
}

void geometry_surface_detail(const Geometry *geometry, const Hit *hit, Vec3 direction, float time, Surface *surface) {
    describe(geometry, hit, direction, time, true, surface);
}
