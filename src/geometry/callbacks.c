// What Embree calls while it traces: spheres and cut-outs. Rays come one at a time.
#include "geometry/embree.h"

#include "math/random.h"

static bool is_solid(const Query *query, const Hit *hit) {
    Surface surface;
    geometry_surface_detail(query->geometry, hit, query->ray->direction, query->ray->time, &surface);
    // Embree may offer one triangle twice, so the number depends on the ray and the place alone.
    uint32_t ray_hash = hash_pair(hash_vec3(query->ray->origin), hash_vec3(query->ray->direction));
    return query->geometry->is_solid(&surface, unit_from_bits(hash_pair(ray_hash, hash_vec3(surface.position))));
}

void embree_filter_cutouts(const struct RTCFilterFunctionNArguments *args) {
    const Query *query = (const Query *)args->context;
    const struct RTCHit *found = (const struct RTCHit *)args->hit;
    Hit hit = {.u = found->u,
               .v = found->v,
               .instance = embree_instance(query->geometry->accelerator, found->instID[0]),
               .part = found->geomID,
               .primitive = found->primID};
    if (!is_solid(query, &hit)) {
        args->valid[0] = 0;
    }
}

Bounds geometry_sphere_bounds(const Part *part) {
    const Transform *t = &part->to_object;
    Vec3 reach = vec3_sqrt(t->x * t->x + t->y * t->y + t->z * t->z) * part->radius;
    return (Bounds){t->origin - reach, t->origin + reach};
}

void embree_bound_sphere(const struct RTCBoundsFunctionArguments *args) {
    Bounds b = geometry_sphere_bounds(args->geometryUserPtr);
    *args->bounds_o = (struct RTCBounds){b.low[0], b.low[1], b.low[2], 0, b.high[0], b.high[1], b.high[2], 0};
}

// The roots come from the ray's nearest approach, which keeps their precision far away (Haines et al. 2019).
static bool hit_sphere(const Query *query, const Part *part, uint32_t part_index, const struct RTCRay *ray, Hit *hit) {
    Vec3 origin = transform_point(&part->to_shape, vec3_load_padded(&ray->org_x));
    Vec3 direction = transform_vector(&part->to_shape, vec3_load_padded(&ray->dir_x));
    float inverse_speed2 = 1 / vec3_dot(direction, direction);
    float to_nearest = -vec3_dot(origin, direction) * inverse_speed2;
    Vec3 nearest = origin + direction * to_nearest;
    float half_chord2 = (square(part->radius) - vec3_dot(nearest, nearest)) * inverse_speed2;
    if (!(half_chord2 > 0)) {
        return false;
    }
    float half_chord = sqrtf(half_chord2);
    for (int root = 0; root < 2; root++) {
        float from_nearest = root == 0 ? -half_chord : half_chord;
        float distance = to_nearest + from_nearest;
        if (distance > ray->tnear && distance < ray->tfar) {
            uint32_t instance = embree_instance(query->geometry->accelerator, query->context.instID[0]);
            *hit = (Hit){.distance = distance, .instance = instance, .part = part_index};
            geometry_set_sphere_direction(hit, vec3_normalize(nearest + direction * from_nearest));
            if (!part->has_cutouts || is_solid(query, hit)) {
                return true;
            }
        }
    }
    return false;
}

void embree_intersect_sphere(const struct RTCIntersectFunctionNArguments *args) {
    const Query *query = (const Query *)args->context;
    struct RTCRayHit *found = (struct RTCRayHit *)args->rayhit;
    Hit hit;
    if (hit_sphere(query, args->geometryUserPtr, args->geomID, &found->ray, &hit)) {
        found->ray.tfar = hit.distance;
        found->hit.u = hit.u;
        found->hit.v = hit.v;
        found->hit.primID = hit.primitive;
        found->hit.geomID = hit.part;
        found->hit.instID[0] = query->context.instID[0];
    }
}

void embree_occlude_sphere(const struct RTCOccludedFunctionNArguments *args) {
    struct RTCRay *ray = (struct RTCRay *)args->ray;
    Hit hit;
    if (hit_sphere((const Query *)args->context, args->geometryUserPtr, args->geomID, ray, &hit)) {
        ray->tfar = -INFINITY;
    }
}
