// lights/triangle.c: points on a glowing triangle: uniform by area from afar, by solid angle from near.
#include "lights/angle.h"
#include "lights/area.h"
#include "math/warp.h"

// Nearer than twice a triangle's size, the squared distance and the cosine vary enough to be worth the dearer method.
static const float NEAR_SIZES = 2;
// Outside these, single precision cannot place a direction well within the spherical triangle.
static const float LEAST_SOLID_ANGLE = 1e-3f, MOST_SOLID_ANGLE = 6.2f;

typedef struct SphericalTriangle {
    Vec3 a, b, c;
    float volume; // of the box on a, b and c
    float ab_term, c_term;
    float solid_angle;
} SphericalTriangle;

Bounds triangle_place(AreaLight *light, const Aggregate *aggregate, float time) {
    Hit hit = area_hit(light);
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

// False if the triangle is better sampled by area.
static inline bool project(const AreaLight *light, Vec3 from, SphericalTriangle *seen) {
    Vec3 a = light->corners[0] - from;
    Vec3 b = light->corners[1] - from;
    Vec3 c = light->corners[2] - from;
    Vec3 distances2 = vec3(vec3_dot(a, a), vec3_dot(b, b), vec3_dot(c, c));
    float size2 = maxf(maxf(vec3_dot(b - a, b - a), vec3_dot(c - a, c - a)), vec3_dot(c - b, c - b));
    if (vec3_smallest(distances2) > square(NEAR_SIZES) * size2) {
        return false;
    }
    Vec3 inverse = 1 / vec3_sqrt(distances2);
    seen->a = a * inverse[0];
    seen->b = b * inverse[1];
    seen->c = c * inverse[2];
    seen->volume = 2 * light->area * fabsf(vec3_dot(a, light->normal)) * inverse[0] * inverse[1] * inverse[2];
    seen->ab_term = 1 + vec3_dot(seen->a, seen->b);
    seen->c_term = vec3_dot(seen->a + seen->b, seen->c);
    seen->solid_angle = 2 * angle_of(seen->volume, seen->ab_term + seen->c_term); // Van Oosterom and Strackee 1983
    return seen->solid_angle > LEAST_SOLID_ANGLE && seen->solid_angle < MOST_SOLID_ANGLE;
}

// Arvo 1995, in the form of Peters 2021, "BRDF importance sampling for polygonal lights".
static inline Vec3 draw_direction(const SphericalTriangle *seen, Vec2 u) {
    float half_angle = u.x * seen->solid_angle / 2;
    Vec2 turn = warp_circle(half_angle * (INV_PI / 2));
    if (half_angle < 0.03f) { // where the sine needs relative precision
        turn.y = half_angle * (1 - square(half_angle) / 6);
    }
    Vec3 mirror = (seen->volume * turn.x - seen->c_term * turn.y) * seen->a + seen->ab_term * turn.y * seen->c;
    Vec3 on_edge = mirror * (2 * vec3_dot(seen->a, mirror) / vec3_dot(mirror, mirror)) - seen->a;

    Vec3 chord = on_edge - seen->b;
    float whole_drop = vec3_dot(chord, chord) / 2; // 1 - the cosine of the arc from b to that point
    float drop = u.y * whole_drop;
    float fraction = safe_sqrt(u.y * (2 - drop) / (2 - whole_drop));
    return vec3_normalize((1 - drop + fraction * whole_drop) * seen->b + fraction * chord);
}

bool triangle_sample(const AreaLight *light, Vec3 from, Vec2 u, AreaPoint *point) {
    Vec3 first = light->corners[1] - light->corners[0];
    Vec3 second = light->corners[2] - light->corners[0];
    Vec3 to_corner = light->corners[0] - from;
    point->normal = light->normal;
    SphericalTriangle seen;
    if (!project(light, from, &seen)) {
        Vec2 weights = warp_triangle(u.x, u.y);
        Vec3 offset = to_corner + weights.x * first + weights.y * second;
        point->distance = vec3_length(offset);
        point->direction = offset * (1 / point->distance);
        point->density = area_to_solid_angle(light->area, offset, light->normal);
        point->hit.u = weights.x;
        point->hit.v = weights.y;
        return point->density > 0;
    }
    point->direction = draw_direction(&seen, u);
    point->distance = vec3_dot(to_corner, light->normal) / vec3_dot(point->direction, light->normal);
    point->density = 1 / seen.solid_angle;
    if (!light->is_plain) {
        Vec3 within = point->direction * point->distance - to_corner;
        float scale = 1 / vec3_dot(vec3_cross(first, second), light->normal);
        point->hit.u = saturate(vec3_dot(vec3_cross(within, second), light->normal) * scale);
        point->hit.v = clampf(vec3_dot(vec3_cross(first, within), light->normal) * scale, 0, 1 - point->hit.u);
    }
    return point->distance > 0 && point->distance < INFINITY;
}

float triangle_density(const AreaLight *light, Vec3 from, const Surface *surface) {
    SphericalTriangle seen;
    return project(light, from, &seen) ? 1 / seen.solid_angle
                                       : area_to_solid_angle(light->area, surface->position - from, light->normal);
}
