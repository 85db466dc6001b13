// Turns a hit into a point on a surface.
#include "geometry/aggregate.h"

#include "math/frame.h"
#include "math/random.h"

// A few units in the last place: the error in a position, as a fraction of the coordinates that it came from.
static const float ROUNDING = 0x1p-21f;

void geometry_set_sphere_direction(const Geometry *sphere, Hit *hit, Vec3 direction) {
    Vec3 from_pole = direction - sphere->pole;
    hit->u = from_pole[0];
    hit->v = from_pole[1];
    hit->primitive = ((Bits4)from_pole)[2];
}

void geometry_set_sphere_pole(Geometry *sphere, const Transform64 *precise) {
    const float near = 0.125f;
    Vec3 toward = sphere->to_shape.origin / sphere->radius;
    bool is_vast =
        sphere->radius * vec3_length(sphere->to_object.x) > VAST_RADIUS && fabsf(vec3_length(toward) - 1) < near;
    sphere->pole = is_vast ? vec3_normalize(toward) : vec3_splat(0);
    Point64 pole = point64_from(sphere->pole);
    double scale = is_vast ? sphere->radius / hypot(hypot(pole.at[0], pole.at[1]), pole.at[2]) : 0;
    Transform64 to_object = precise ? *precise : transform64_from(sphere->to_object);
    to_object.columns[3] =
        transform64_point(&to_object, (Point64){{pole.at[0] * scale, pole.at[1] * scale, pole.at[2] * scale}});
    sphere->pole_position = transform64_about(&to_object, vec3_splat(0)).origin;
}

// Between steps the matrices are blended, as Embree blends them.
Transform aggregate_instance_transform(const Aggregate *aggregate, uint32_t instance, float time) {
    const Transform *steps = aggregate->instances[instance].steps;
    if (!steps) {
        return aggregate->instances[instance].to_world;
    }
    float shutter = saturate((time - aggregate->shutter_open) / (aggregate->shutter_close - aggregate->shutter_open));
    float position = shutter * (MOTION_STEPS - 1);
    int step = MIN((int)position, MOTION_STEPS - 2);
    return transform_blend(&steps[step], &steps[step + 1], position - (float)step);
}

void aggregate_triangle(const Aggregate *aggregate, const Hit *hit, float time, Vec3 corners[3]) {
    mesh_corners(aggregate_geometry(aggregate, hit->instance, hit->geometry)->mesh, hit->primitive, corners);
    if (hit->instance != 0) {
        Transform to_world = aggregate_instance_transform(aggregate, hit->instance, time);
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

static void triangle_detail(const Geometry *geometry, const Hit *hit, Vec3 edge1, Vec3 edge2, Surface *surface) {
    const Mesh *mesh = geometry->mesh;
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
    surface->object_position = transform_point(&geometry->to_shape, surface->position);
    surface->object_dpdu = transform_vector(&geometry->to_shape, surface->dpdu);
    surface->object_dpdv = transform_vector(&geometry->to_shape, surface->dpdv);
}

static ALWAYS_INLINE void on_triangle(const Geometry *geometry, const Hit *hit, bool detail, Surface *surface) {
    const Mesh *mesh = geometry->mesh;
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
    surface->weights = (Vec2){hit->u, hit->v};
    surface->geom_normal = geom_normal;
    surface->normal = normal;
    // Only error along the normal matters, so a wide level floor gets a small offset.
    Vec3 size = vec3_abs(first) + vec3_abs(edge1) + vec3_abs(edge2);
    surface->offset = ROUNDING * vec3_dot(vec3_abs(geom_normal) + 0.05f, size);
    if (detail) {
        triangle_detail(geometry, hit, edge1, edge2, surface);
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
static void on_sphere(const Geometry *geometry, const Hit *hit, bool detail, Surface *surface) {
    float z;
    memcpy(&z, &hit->primitive, sizeof z);
    Vec3 from_pole = vec3(hit->u, hit->v, z);
    Vec3 unit = geometry->pole + from_pole;
    surface->position = unit * geometry->radius;
    surface->geom_normal = unit;
    surface->normal = unit;
    surface->offset = 8 * ROUNDING * geometry->radius * vec3_length(from_pole);
    if (detail) {
        float turns = atan2f(unit[1], unit[0]) * (0.5f * INV_PI);
        float ring = maxf(sqrtf(square(unit[0]) + square(unit[1])), 1e-6f);
        surface->uv = (Vec2){turns < 0 ? turns + 1 : turns, atan2f(ring, -unit[2]) * INV_PI};
        surface->dpdu = vec3(-unit[1], unit[0], 0) * (2 * PI * geometry->radius);
        surface->dpdv = vec3(-unit[2] * unit[0] / ring, -unit[2] * unit[1] / ring, ring) * (PI * geometry->radius);
        keep_shape_space(surface);
    }
    Transform from_pole_space = geometry->to_object;
    from_pole_space.origin = geometry->pole_position;
    surface->position = from_pole * geometry->radius;
    move_surface(&from_pole_space, &geometry->to_shape, detail, surface);
    surface->primitive = 0;
}

static void on_field(const Geometry *geometry, const Hit *hit, bool detail, Surface *surface) {
    Vec3 normal = height_field_normal(geometry->field, hit->u, hit->v);
    surface->position = vec3(hit->u, height_field_height(geometry->field, hit->u, hit->v), hit->v);
    surface->geom_normal = normal;
    surface->normal = normal;
    surface->offset = 16 * ROUNDING * geometry->field->tile;
    if (detail) {
        surface->uv = (Vec2){hit->u, hit->v};
        surface->dpdu = vec3(1, -normal[0] / normal[1], 0);
        surface->dpdv = vec3(0, -normal[2] / normal[1], 1);
        keep_shape_space(surface);
    }
    move_surface(&geometry->to_object, &geometry->to_shape, detail, surface);
}

static void place_in_world(const Aggregate *aggregate, bool detail, Surface *surface) {
    const Instance *instance = &aggregate->instances[surface->instance];
    if (instance->steps) {
        Transform to_world = aggregate_instance_transform(aggregate, surface->instance, surface->time);
        Transform to_object;
        transform_invert(&to_world, &to_object);
        move_surface(&to_world, &to_object, detail, surface);
        surface->offset *= 4;
    } else {
        move_surface(&instance->to_world, &instance->to_object, detail, surface);
    }
}

static ALWAYS_INLINE void describe(const Aggregate *aggregate, const Hit *hit, Vec3 direction, float time,
                                   bool always_detail, Surface *surface) {
    const Geometry *geometry = aggregate_geometry(aggregate, hit->instance, hit->geometry);
    bool detail = always_detail || geometry->needs_detail;
    surface->view = -direction;
    surface->footprint = 0;
    surface->time = time;
    surface->geometry = geometry;
    surface->instance = hit->instance;
    surface->primitive = hit->primitive;
    if (geometry->kind == GEOMETRY_MESH) {
        on_triangle(geometry, hit, detail, surface);
    } else if (geometry->kind == GEOMETRY_SPHERE) {
        on_sphere(geometry, hit, detail, surface);
    } else {
        on_field(geometry, hit, detail, surface);
    }
    if (hit->instance != 0) {
        place_in_world(aggregate, detail, surface);
    }
    if (geometry->flipped) {
        surface->geom_normal = -surface->geom_normal;
        surface->normal = -surface->normal;
    }
    if (detail) {
        surface->instance_random = unit_from_bits(hash_pair(hit->instance, hit->instance != 0 ? 0 : hit->geometry));
    }
}

void aggregate_surface(const Aggregate *aggregate, const Hit *hit, Vec3 direction, float time, Surface *surface) {
    describe(aggregate, hit, direction, time, false, surface);
}

void aggregate_surface_detail(const Aggregate *aggregate, const Hit *hit, Vec3 direction, float time,
                              Surface *surface) {
    describe(aggregate, hit, direction, time, true, surface);
}

void aggregate_surface_on_ray(const Aggregate *aggregate, const Hit *hit, const Ray *ray, Surface *surface) {
    const float coarse = 1e-4f; // an offset, as a fraction of the ray's own numbers
    describe(aggregate, hit, ray->direction, ray->time, false, surface);
    float magnitude = vec3_largest(vec3_abs(ray->origin)) + hit->distance;
    if (surface->offset < coarse * magnitude || surface->geometry->kind != GEOMETRY_MESH) {
        return;
    }
    Vec3 normal = surface->geom_normal;
    Vec3 on_ray = ray_at(ray, hit->distance);
    // Across a triangle that is square to an axis there is no error at all, here or in Embree.
    Int4 is_along = normal != 0;
    if (is_along[0] + is_along[1] + is_along[2] == -1 && hit->instance == 0) {
        surface->position = vec3_select(is_along, surface->position, on_ray);
        surface->offset = ROUNDING * (fabsf(vec3_dot(surface->position, normal)) + magnitude);
    } else {
        surface->position = on_ray + normal * vec3_dot(surface->position - on_ray, normal);
    }
}

// Each corner's tangent plane pushes the point out, by the corner's weight (Hanika 2021).
Vec3 aggregate_smooth_lift(const Aggregate *aggregate, const Surface *surface, Vec3 side) {
    const Mesh *mesh = surface->geometry->mesh;
    if (surface->geometry->kind != GEOMETRY_MESH || !mesh->normals) {
        return vec3_splat(0);
    }
    const uint32_t *index = mesh->indices + 3 * (size_t)surface->primitive;
    const float weights[3] = {1 - surface->weights.x - surface->weights.y, surface->weights.x, surface->weights.y};
    Vec3 point = interpolate(mesh->positions, index, &(Hit){.u = weights[1], .v = weights[2]});
    float facing = copysignf(1, vec3_dot(side, surface->geom_normal)) * (surface->geometry->flipped ? -1.0f : 1.0f);
    Vec3 lift = vec3_splat(0);
    for (int i = 0; i < 3; i++) {
        Vec3 normal = vec3_normalize_or(vertex_value(mesh->normals, 3, index[i]), vec3_splat(0)) * facing;
        lift += normal * (weights[i] * maxf(vec3_dot(mesh_position(mesh, index[i]) - point, normal), 0));
    }
    lift = transform_vector(&aggregate->instances[surface->instance].to_world, lift);
    return vec3_dot(lift, side) > 0 ? lift : vec3_splat(0);
}
