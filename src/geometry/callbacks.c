// What Embree calls while it traces: spheres and cut-outs. Rays come singly or in packets.
#include "geometry/embree.h"

#include "geometry/sphere.h"
#include "math/random.h"

// A packet of n holds n of each member of the single form, in the same order. Embree's own accessors need C++.
#define MEMBER(Single, packet, member, n, i)                                                                           \
    (((__typeof__(((Single *)NULL)->member) *)(packet))[offsetof(Single, member) / 4 * (n) + (i)])
#define RAY_LANE(packet, member, n, i) MEMBER(struct RTCRay, packet, member, n, i)
#define HIT_LANE(packet, member, n, i) MEMBER(struct RTCHit, packet, member, n, i)

static bool is_solid(const Query *query, unsigned ray_id, const Hit *hit) {
    Ray ray = query->ray(query->rays, ray_id);
    Surface surface;
    aggregate_surface_detail(query->aggregate, hit, ray.direction, ray.time, &surface);
    // Embree may offer one triangle twice, so the number depends on the ray and the place alone.
    uint32_t ray_hash = hash_pair(hash_vec3(ray.origin), hash_vec3(ray.direction));
    return query->aggregate->is_solid(&surface, unit_from_bits(hash_pair(ray_hash, hash_vec3(surface.position))));
}

void embree_filter_cutouts(const struct RTCFilterFunctionNArguments *args) {
    const Query *query = (const Query *)args->context;
    unsigned n = args->N;
    for (unsigned i = 0; i < n; i++) {
        if (!args->valid[i]) {
            continue;
        }
        Hit hit = {.u = HIT_LANE(args->hit, u, n, i),
                   .v = HIT_LANE(args->hit, v, n, i),
                   .instance = embree_instance(query->aggregate->accelerator, HIT_LANE(args->hit, instID[0], n, i)),
                   .geometry = HIT_LANE(args->hit, geomID, n, i),
                   .primitive = HIT_LANE(args->hit, primID, n, i)};
        args->valid[i] = is_solid(query, RAY_LANE(args->ray, id, n, i), &hit) ? -1 : 0;
    }
}

Bounds geometry_sphere_bounds(const Geometry *geometry) {
    const Transform *t = &geometry->to_object;
    Vec3 reach = vec3_sqrt(t->x * t->x + t->y * t->y + t->z * t->z) * geometry->radius;
    reach += 0x1p-22f * (reach + vec3_abs(t->origin)); // for rounding
    return (Bounds){t->origin - reach, t->origin + reach};
}

void embree_bound_sphere(const struct RTCBoundsFunctionArguments *args) {
    Bounds b = geometry_sphere_bounds(args->geometryUserPtr);
    *args->bounds_o = (struct RTCBounds){b.low[0], b.low[1], b.low[2], 0, b.high[0], b.high[1], b.high[2], 0};
}

// With q measured from the pole, the sphere is q . q + 2 r q . pole = 0, in which no large terms cancel.
static bool roots_about_pole(float radius, Vec3 pole, Vec3 origin, Vec3 direction, SphereRoots *roots) {
    double a = 0, b = 0, c = 0;
    for (int i = 0; i < 3; i++) {
        double to_pole = (double)radius * pole[i];
        a += (double)direction[i] * direction[i];
        b += direction[i] * (origin[i] + to_pole);
        c += origin[i] * (origin[i] + 2 * to_pole);
    }
    double k = -(b + copysign(sqrt(b * b - a * c), b));
    const double distances[2] = {fmin(k / a, c / k), fmax(k / a, c / k)};
    *roots = (SphereRoots){{(float)distances[0], (float)distances[1]}};
    for (int i = 0; i < 6; i++) {
        roots->from_pole[i / 3][i % 3] = (float)((origin[i % 3] + direction[i % 3] * distances[i / 3]) / radius);
    }
    return b * b > a * c;
}

static bool hit_sphere(const Query *query, const Geometry *geometry, uint32_t geometry_index, struct RTCRayN *rays,
                       unsigned n, unsigned i, Hit *hit) {
    Vec3 origin = vec3(RAY_LANE(rays, org_x, n, i), RAY_LANE(rays, org_y, n, i), RAY_LANE(rays, org_z, n, i));
    Vec3 direction = vec3(RAY_LANE(rays, dir_x, n, i), RAY_LANE(rays, dir_y, n, i), RAY_LANE(rays, dir_z, n, i));
    origin = transform_vector(&geometry->to_shape, origin - geometry->pole_position);
    direction = transform_vector(&geometry->to_shape, direction);
    SphereRoots roots;
    if (vec3_is_zero(geometry->pole)
            ? !sphere_roots(geometry->radius, origin, direction, RAY_LANE(rays, tfar, n, i), &roots)
            : !roots_about_pole(geometry->radius, geometry->pole, origin, direction, &roots)) {
        return false;
    }
    for (int root = 0; root < 2; root++) {
        if (roots.distances[root] > 0 && roots.distances[root] < RAY_LANE(rays, tfar, n, i)) {
            Vec3 from_pole = roots.from_pole[root];
            *hit = (Hit){.distance = roots.distances[root],
                         .u = from_pole[0],
                         .v = from_pole[1],
                         .instance = embree_instance(query->aggregate->accelerator, query->context.instID[0]),
                         .geometry = geometry_index,
                         .primitive = ((Bits4)from_pole)[2]};
            if (!geometry->has_cutouts || is_solid(query, RAY_LANE(rays, id, n, i), hit)) {
                return true;
            }
        }
    }
    return false;
}

void embree_intersect_sphere(const struct RTCIntersectFunctionNArguments *args) {
    const Query *query = (const Query *)args->context;
    unsigned n = args->N;
    struct RTCRayN *rays = (struct RTCRayN *)args->rayhit;
    struct RTCHitN *hits = (struct RTCHitN *)((struct RTCRay *)args->rayhit + n);
    for (unsigned i = 0; i < n; i++) {
        Hit hit;
        if (args->valid[i] && hit_sphere(query, args->geometryUserPtr, args->geomID, rays, n, i, &hit)) {
            RAY_LANE(rays, tfar, n, i) = hit.distance;
            HIT_LANE(hits, u, n, i) = hit.u;
            HIT_LANE(hits, v, n, i) = hit.v;
            HIT_LANE(hits, primID, n, i) = hit.primitive;
            HIT_LANE(hits, geomID, n, i) = hit.geometry;
            HIT_LANE(hits, instID[0], n, i) = query->context.instID[0];
        }
    }
}

void embree_occlude_sphere(const struct RTCOccludedFunctionNArguments *args) {
    for (unsigned i = 0; i < args->N; i++) {
        Hit hit;
        if (args->valid[i] && hit_sphere((const Query *)args->context, args->geometryUserPtr, args->geomID, args->ray,
                                         args->N, i, &hit)) {
            RAY_LANE(args->ray, tfar, args->N, i) = -INFINITY;
        }
    }
}
