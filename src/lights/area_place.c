// The form of a glowing triangle or sphere in the world.
#include "lights/area.h"

Transform area_to_world(const AreaLight *light, const Aggregate *aggregate, float time) {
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

static Bounds sphere_place(AreaLight *light, const Aggregate *aggregate, float time) {
    Transform t = area_to_world(light, aggregate, time);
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

static Bounds triangle_place(AreaLight *light, const Aggregate *aggregate, float time) {
    Hit hit = {.instance = light->instance, .geometry = light->geometry_index, .primitive = light->primitive};
    hit.u = hit.v = 1.0f / 3;
    const Vec3 *corners = light->corners;
    aggregate_triangle(aggregate, &hit, time, light->corners);
    Vec3 across = vec3_cross(corners[1] - corners[0], corners[2] - corners[0]);
    light->area = vec3_length_wide(across) / 2;
    if (light->area > 0) {
        Surface middle;
        light->normal = across * (0.5f / light->area);
        aggregate_surface(aggregate, &hit, light->normal, time, &middle);
        light->normal = vec3_facing(light->normal, middle.geom_normal);
    }
    return bounds_with(bounds_with((Bounds){corners[0], corners[0]}, corners[1]), corners[2]);
}

Bounds area_place(AreaLight *light, const Aggregate *aggregate, float time) {
    return light->traits & AREA_SPHERE ? sphere_place(light, aggregate, time) : triangle_place(light, aggregate, time);
}
