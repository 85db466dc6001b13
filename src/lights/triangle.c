// Points on a glowing triangle: uniform by area from afar, by solid angle from near.
#include "lights/area.h"
#include "math/warp.h"

// Nearer than twice a triangle's size, the squared distance and the cosine vary enough to be worth the dearer method.
static const float NEAR_SIZES = 2;
// Outside these, single precision cannot place a direction well within the spherical triangle.
static const float LEAST_SOLID_ANGLE = 1e-3f, MOST_SOLID_ANGLE = 6.2f;

typedef struct Triangle {
    Float3 to_corner;     // from the shaded point to the first
    Float3 first, second; // the edges from there
    Float3 normal;
    Float area;
} Triangle;

typedef struct SphericalTriangle {
    Float3 a, b, c;
    Float volume; // of the box on a, b and c
    Float ab_term, c_term;
    Float solid_angle;
} SphericalTriangle;

static ALWAYS_INLINE Triangle triangle_from(const Areas *areas, Float3 from) {
    Float3 corner = GATHER3(i, &areas->lights[i]->corners[0]);
    return (Triangle){sub3(corner, from), sub3(GATHER3(i, &areas->lights[i]->corners[1]), corner),
                      sub3(GATHER3(i, &areas->lights[i]->corners[2]), corner), GATHER3(i, &areas->lights[i]->normal),
                      areas->area};
}

// False where the triangle is better sampled by area.
static ALWAYS_INLINE Mask project(const Triangle *triangle, Mask active, SphericalTriangle *seen) {
    Float3 a = triangle->to_corner;
    Float3 b = add3(a, triangle->first);
    Float3 c = add3(a, triangle->second);
    Float3 third = sub3(triangle->second, triangle->first);
    Float3 distances2 = float3(dot3(a, a), dot3(b, b), dot3(c, c));
    Float size2 = largest3(
        float3(dot3(triangle->first, triangle->first), dot3(triangle->second, triangle->second), dot3(third, third)));
    active &= smallest3(distances2) <= square(NEAR_SIZES) * size2;
    if (!vany(active)) {
        *seen = (SphericalTriangle){0};
        return active;
    }
    Float3 inverse = div3(1.0f, sqrt3(distances2));
    seen->a = mul3(a, vx(inverse));
    seen->b = mul3(b, vy(inverse));
    seen->c = mul3(c, vz(inverse));
    seen->volume = 2 * triangle->area * vabs(dot3(a, triangle->normal)) * vx(inverse) * vy(inverse) * vz(inverse);
    seen->ab_term = 1 + dot3(seen->a, seen->b);
    seen->c_term = dot3(add3(seen->a, seen->b), seen->c);
    seen->solid_angle = 2 * vatan2(seen->volume, seen->ab_term + seen->c_term); // Van Oosterom and Strackee 1983
    return active & (seen->solid_angle > LEAST_SOLID_ANGLE) & (seen->solid_angle < MOST_SOLID_ANGLE);
}

// Arvo 1995, in the form of Peters 2021, "BRDF importance sampling for polygonal lights".
static ALWAYS_INLINE Float3 draw_direction(const SphericalTriangle *seen, Float2 u) {
    Float half_angle = u.x * seen->solid_angle / 2;
    Float cosine = small_sine(PI / 2 - half_angle);
    Float sine = small_sine(vmin(half_angle, PI - half_angle));
    Float3 mirror = madd3(seen->a, seen->volume * cosine - seen->c_term * sine, mul3(seen->c, seen->ab_term * sine));
    Float3 on_edge = sub3(mul3(mirror, 2 * dot3(seen->a, mirror) / dot3(mirror, mirror)), seen->a);
    Float3 chord = sub3(on_edge, seen->b);
    Float whole_drop = dot3(chord, chord) / 2; // 1 - the cosine of the arc from b to that point
    Float drop = u.y * whole_drop;
    Float fraction = vsafe_sqrt(u.y * (2 - drop) / (2 - whole_drop));
    return normalize3(madd3(seen->b, 1 - drop + fraction * whole_drop, mul3(chord, fraction)));
}

static ALWAYS_INLINE AreaPoint sample_by_area(const Triangle *triangle, Float2 u) {
    Float2 weights = warp_triangle(u.x, u.y);
    Float3 offset = madd3(triangle->second, weights.y, madd3(triangle->first, weights.x, triangle->to_corner));
    Float distance = length3(offset);
    return (AreaPoint){mul3(offset, 1 / distance), triangle->normal, distance,
                       area_to_solid_angle(triangle->area, offset, triangle->normal), float3(weights.x, weights.y, 0)};
}

static Float3 weights_at(const Triangle *triangle, Float3 offset) {
    Float3 within = sub3(offset, triangle->to_corner);
    Float scale = 1 / dot3(cross3(triangle->first, triangle->second), triangle->normal);
    Float u = vsaturate(dot3(cross3(within, triangle->second), triangle->normal) * scale);
    return float3(u, vclamp(dot3(cross3(triangle->first, within), triangle->normal) * scale, 0, 1 - u), 0);
}

AreaPoint triangle_sample(const Areas *areas, Float3 from, Float2 u, Mask active) {
    Triangle triangle = triangle_from(areas, from);
    SphericalTriangle seen;
    Mask is_near = project(&triangle, active, &seen);
    if (!vany(is_near)) {
        return sample_by_area(&triangle, u);
    }
    AreaPoint near = {draw_direction(&seen, u), triangle.normal};
    near.distance = dot3(triangle.to_corner, triangle.normal) / dot3(near.direction, triangle.normal);
    near.density = vselect((near.distance > 0) & (near.distance < INFINITY), 1 / seen.solid_angle, 0);
    if (vany(has_flag(areas->traits, AREA_PATTERNED))) {
        near.place = weights_at(&triangle, mul3(near.direction, near.distance));
    }
    if (!vany(active & vnot(is_near))) {
        return near;
    }
    AreaPoint far = sample_by_area(&triangle, u);
    return area_point_select(is_near, &near, &far);
}

Float triangle_density(const Areas *areas, Float3 from, Float3 position) {
    Triangle triangle = triangle_from(areas, from);
    SphericalTriangle seen;
    Mask is_near = project(&triangle, ALL_LANES, &seen);
    return vselect(is_near, 1 / seen.solid_angle,
                   area_to_solid_angle(triangle.area, sub3(position, from), triangle.normal));
}
