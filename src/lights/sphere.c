// lights/sphere.c: points on a glowing sphere: within the cone that it fills, or by area from inside or when it is
// oval.
#include "lights/area.h"
#include "math/frame.h"
#include "math/warp.h"

static Transform shape_to_world(const AreaLight *light, const Aggregate *aggregate, float time) {
    Transform instance = aggregate_instance_transform(aggregate, light->instance, time);
    return transform_compose(&instance, &light->geometry->to_object);
}

// Of the unit sphere under `t`. It is 4 pi R_G(x, y, z), Carlson's symmetric integral, of the squared factors by which
// `t` stretches areas along its principal axes. With p(s) = (s + x)(s + y)(s + z) = s^3 + a s^2 + b s + c,
//     R_G = 1/4 integral from 0 to infinity of s (a s^2 + 2 b s + 3 c) / p(s)^(3/2) ds,
// so the axes need not be found. In the logarithm of s the integrand is smooth and dies off, and even steps are exact.
static float ellipsoid_area(const Transform *t) {
    const double first = -40, last = 36, step = 1;
    double unit = vec3_length(t->x) + vec3_length(t->y) + vec3_length(t->z);
    Transform scaled = {t->x / (float)unit, t->y / (float)unit, t->z / (float)unit};
    Vec3 faces[3] = {vec3_cross(scaled.y, scaled.z), vec3_cross(scaled.z, scaled.x), vec3_cross(scaled.x, scaled.y)};
    double volume2 = pow(transform_determinant(&scaled), 2);
    double a = vec3_dot(faces[0], faces[0]) + vec3_dot(faces[1], faces[1]) + vec3_dot(faces[2], faces[2]);
    double b = volume2 * (vec3_dot(scaled.x, scaled.x) + vec3_dot(scaled.y, scaled.y) + vec3_dot(scaled.z, scaled.z));
    double c = volume2 * volume2;
    double sum = 0;
    for (int i = 0; i <= (int)((last - first) / step); i++) {
        double s = a * exp(first + i * step);
        double p = ((s + a) * s + b) * s + c;
        sum += s * s * ((a * s + 2 * b) * s + 3 * c) / (p * sqrt(p));
    }
    return (float)(PI * sum * step * unit * unit);
}

Bounds sphere_place(AreaLight *light, const Aggregate *aggregate, float time) {
    Transform t = shape_to_world(light, aggregate, time);
    float radius = light->geometry->radius;
    Vec3 axes = radius * vec3(vec3_length(t.x), vec3_length(t.y), vec3_length(t.z));
    float volume = fabsf(transform_determinant(&t)) * radius * radius * radius;
    float longest = vec3_largest(axes);
    bool is_round = volume > (1 - 1e-4f) * longest * longest * longest;
    light->corners[0] = t.origin;
    light->radius = is_round ? longest : 0;
    light->area = is_round ? 4 * PI * square(longest) : ellipsoid_area(&t) * square(radius);
    Vec3 half = radius * vec3_sqrt(t.x * t.x + t.y * t.y + t.z * t.z);
    return (Bounds){t.origin - half, t.origin + half};
}

// 1 - the cosine of the half angle of the cone that the sphere fills, or 0 if it must be sampled by area.
static inline float cone_cap(const AreaLight *light, Vec3 to_center) {
    const float most_sine2 = 0.999f; // a shaded point on the sphere itself is as good as inside
    float sine2 = square(light->radius) / vec3_dot(to_center, to_center);
    return sine2 < most_sine2 ? sine2 / (1 + sqrtf(1 - sine2)) : 0;
}

// Points outside, and its length is the area that the whole sphere would have if stretched everywhere as it is here.
static Vec3 stretched_normal(const AreaLight *light, const Transform *t, Vec3 unit) {
    Vec3 normal =
        vec3_cross(t->y, t->z) * unit[0] + vec3_cross(t->z, t->x) * unit[1] + vec3_cross(t->x, t->y) * unit[2];
    return vec3_facing(normal, transform_vector(t, unit)) * (4 * PI * square(light->geometry->radius));
}

static Vec3 shape_direction(const Transform *to_world, Vec3 from_center) {
    Transform to_shape;
    transform_invert(to_world, &to_shape);
    return vec3_normalize(transform_vector(&to_shape, from_center));
}

static void sample_by_area(const AreaLight *light, const Transform *to_world, Vec3 from, Vec2 u, AreaPoint *point) {
    Vec3 unit = warp_sphere(u.x, u.y);
    Vec3 offset = transform_point(to_world, unit * light->geometry->radius) - from;
    Vec3 normal = stretched_normal(light, to_world, unit);
    point->distance = vec3_length(offset);
    point->direction = offset * (1 / point->distance);
    point->normal = normal * (1 / vec3_length_wide(normal));
    point->density = area_to_solid_angle(1, offset, normal);
    geometry_set_sphere_direction(light->geometry, &point->hit, unit);
}

bool sphere_sample(const AreaLight *light, const Aggregate *aggregate, const SampleContext *context, Vec2 u,
                   AreaPoint *point) {
    Vec3 to_center = light->corners[0] - context->position;
    float cap = cone_cap(light, to_center);
    if (cap > 0) {
        float distance = vec3_length(to_center);
        Frame frame = frame_about(to_center * (1 / distance));
        Vec3 local = warp_cone(cap, u.x, u.y);
        float half_chord = safe_sqrt(square(light->radius) - square(distance) * (square(local[0]) + square(local[1])));
        point->direction = frame_to_world(&frame, local);
        point->distance = distance * local[2] - half_chord;
        point->density = 1 / (2 * PI * cap);
        // Built in the cone's frame, where a small, far sphere loses no precision.
        Vec3 sideways = frame_to_world(&frame, vec3(local[0], local[1], 0)) * point->distance;
        Vec3 back = frame.z * (half_chord * local[2] + distance * (square(local[0]) + square(local[1])));
        point->normal = (sideways - back) * (1 / light->radius);
        if (!light->is_plain) {
            Transform to_world = shape_to_world(light, aggregate, context->time);
            geometry_set_sphere_direction(light->geometry, &point->hit, shape_direction(&to_world, point->normal));
        }
    } else {
        Transform to_world = shape_to_world(light, aggregate, context->time);
        sample_by_area(light, &to_world, context->position, u, point);
    }
    if (light->geometry->flipped) {
        point->normal = -point->normal;
    }
    return point->density > 0;
}

float sphere_density(const AreaLight *light, const Aggregate *aggregate, const SampleContext *from,
                     const Surface *surface) {
    Vec3 offset = surface->position - from->position;
    Vec3 from_center = surface->position - light->corners[0];
    float cap = cone_cap(light, light->corners[0] - from->position);
    if (cap > 0) {
        return vec3_dot(offset, from_center) < 0 ? 1 / (2 * PI * cap)
                                                 : 0; // the cone's samples are all on the near side
    }
    Transform to_world = shape_to_world(light, aggregate, from->time);
    return area_to_solid_angle(1, offset, stretched_normal(light, &to_world, shape_direction(&to_world, from_center)));
}
