// math/ray.h: rays, and the transforms that move them, in lanes.
#pragma once

#include "math/gather.h"
#include "math/transform.h"

// One ray, at any width.
typedef struct SingleRay {
    Vec3 origin;
    Vec3 direction; // of unit length
    float length;   // may be INFINITY
    float time;     // seconds
} SingleRay;

#if LANES == 1
typedef SingleRay Ray;
typedef Transform Affine;
#else
typedef struct Ray {
    Float3 origin, direction;
    Float length, time;
} Ray;

// A Transform for each lane.
typedef struct Affine {
    Float3 x, y, z, origin;
} Affine;
#endif

static ALWAYS_INLINE Ray endless_ray(Float3 origin, Float3 direction, Float time) {
    return (Ray){origin, direction, splat(INFINITY), time};
}

static ALWAYS_INLINE Float3 ray_at(const Ray *ray, Float distance) {
    return madd3(ray->direction, distance, ray->origin);
}

static ALWAYS_INLINE SingleRay ray_of_lane(const Ray *ray, int i) {
    return (SingleRay){lane3(ray->origin, i), lane3(ray->direction, i), LANE(ray->length, i), LANE(ray->time, i)};
}

static ALWAYS_INLINE Ray ray_select(Mask mask, const Ray *yes, const Ray *no) {
    return (Ray){select3(mask, yes->origin, no->origin), select3(mask, yes->direction, no->direction),
                 vselect(mask, yes->length, no->length), vselect(mask, yes->time, no->time)};
}

// The same ray where `active`, and elsewhere one that is not traced.
static ALWAYS_INLINE Ray ray_where(Mask active, Ray ray) {
    ray.length = vselect(active, ray.length, 0);
    return ray;
}

// As `bounds_clip`.
static ALWAYS_INLINE Mask ray_clip(const Ray *ray, Bounds box, Float *near, Float *far) {
    Float3 d = ray->direction;
    Float3 inverse = div3(1, float3(vselect(vx(d) == 0, 1e-30f, vx(d)), vselect(vy(d) == 0, 1e-30f, vy(d)),
                                    vselect(vz(d) == 0, 1e-30f, vz(d))));
    Float3 to_low = mul3(sub3(box.low, ray->origin), inverse);
    Float3 to_high = mul3(sub3(box.high, ray->origin), inverse);
    *near = vmax(largest3(min3(to_low, to_high)), *near);
    *far = vmin(smallest3(max3(to_low, to_high)), *far);
    return *near < *far;
}

static ALWAYS_INLINE Mask box_holds(Bounds box, Float3 point) {
    return smallest3(min3(sub3(point, box.low), sub3(box.high, point))) >= 0;
}

static ALWAYS_INLINE Affine affine_of(const Transform *t) {
    return (Affine){splat3(t->x), splat3(t->y), splat3(t->z), splat3(t->origin)};
}

static ALWAYS_INLINE Affine affine_gather(const void *const transforms[LANES]) {
    return (Affine){xyz(gather_quads(transforms, 0)), xyz(gather_quads(transforms, sizeof(Vec3))),
                    xyz(gather_quads(transforms, 2 * sizeof(Vec3))), xyz(gather_quads(transforms, 3 * sizeof(Vec3)))};
}

// From the address of a Transform for each lane `i`.
#define GATHER_AFFINE(i, ...) affine_gather((const void *const[LANES]){LANE_LIST(i, __VA_ARGS__)})

// As the functions of transform.h, for a pointer to a Transform or to an Affine.
#define move_vector(t, v) float3_combine(splat3((t)->x), splat3((t)->y), splat3((t)->z), v)
#define move_point(t, p) add3(move_vector(t, p), (t)->origin)
#define move_normal(inverse, n) float3_project(splat3((inverse)->x), splat3((inverse)->y), splat3((inverse)->z), n)

static ALWAYS_INLINE Float3 float3_combine(Float3 x, Float3 y, Float3 z, Float3 v) {
    return madd3(z, vz(v), madd3(y, vy(v), mul3(x, vx(v))));
}
static ALWAYS_INLINE Float3 float3_project(Float3 x, Float3 y, Float3 z, Float3 v) {
    return float3(dot3(x, v), dot3(y, v), dot3(z, v));
}
