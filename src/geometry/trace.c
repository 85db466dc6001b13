// Traces rays: through Embree for the solids, and by marching for the height field.
#include "geometry/embree.h"

static const float FARTHEST = 1e18f; // Embree takes no coordinate beyond about 1.8e18

void geometry_prepare_thread(void) {
#ifdef __SSE2__
    enum { FLUSH_TO_ZERO = 0x8000, DENORMALS_ARE_ZERO = 0x40 };
    _mm_setcsr(_mm_getcsr() | FLUSH_TO_ZERO | DENORMALS_ARE_ZERO);
#endif
}

// False for a ray that Embree must not see.
static ALWAYS_INLINE bool begin_query(const Geometry *geometry, const Ray *ray, Query *query, struct RTCRay *out) {
#if SHOAL_EMBREE >= 4
    rtcInitRayQueryContext(&query->context);
#else
    rtcInitIntersectContext(&query->context);
#endif
    query->geometry = geometry;
    query->ray = ray;
    float exposure = geometry->shutter_close - geometry->shutter_open;
    float shutter = exposure > 0 ? saturate((ray->time - geometry->shutter_open) / exposure) : 0;
    // Embree loads each of these with one instruction, which is quick only if it was stored with one.
    Vec4 origin_and_near = __builtin_shufflevector(ray->origin, vec3_splat(0), 0, 1, 2, 7);
    Vec4 direction_and_time = __builtin_shufflevector(ray->direction, vec3_splat(shutter), 0, 1, 2, 7);
    memcpy(out, (Vec4[]){origin_and_near, direction_and_time}, 2 * sizeof(Vec4));
    out->tfar = ray->length;
    out->mask = ~0U;
    out->id = 0;
    out->flags = 0;
    return mask_all(vec3_abs(ray->origin) + vec3_abs(ray->direction) < FARTHEST) && ray->length > 0;
}

bool geometry_intersect_solids(const Geometry *geometry, const Ray *ray, Hit *hit) {
    Query query;
    struct RTCRayHit found;
    if (!begin_query(geometry, ray, &query, &found.ray)) {
        return false;
    }
    found.hit.geomID = RTC_INVALID_GEOMETRY_ID;
    found.hit.instID[0] = RTC_INVALID_GEOMETRY_ID;
#if SHOAL_EMBREE >= 4
    struct RTCIntersectArguments arguments;
    rtcInitIntersectArguments(&arguments);
    arguments.context = &query.context;
    rtcIntersect1(geometry->accelerator->world, &found, &arguments);
#else
    rtcIntersect1(geometry->accelerator->world, &query.context, &found);
#endif
    if (found.hit.geomID == RTC_INVALID_GEOMETRY_ID) {
        return false;
    }
    *hit = (Hit){.distance = found.ray.tfar,
                 .u = found.hit.u,
                 .v = found.hit.v,
                 .instance = embree_instance(geometry->accelerator, found.hit.instID[0]),
                 .part = found.hit.geomID,
                 .primitive = found.hit.primID};
    return true;
}

bool geometry_occluded_by_solids(const Geometry *geometry, const Ray *ray) {
    Query query;
    struct RTCRay shadow;
    if (!begin_query(geometry, ray, &query, &shadow)) {
        return false;
    }
#if SHOAL_EMBREE >= 4
    struct RTCOccludedArguments arguments;
    rtcInitOccludedArguments(&arguments);
    arguments.context = &query.context;
    rtcOccluded1(geometry->accelerator->world, &shadow, &arguments);
#else
    rtcOccluded1(geometry->accelerator->world, &query.context, &shadow);
#endif
    return shadow.tfar < 0;
}

static bool intersect_field(const Geometry *geometry, const Ray *ray, float far, Hit *hit) {
    const Part *part = geometry->field_part;
    Vec3 origin = transform_point(&part->to_shape, ray->origin);
    Vec3 direction = transform_vector(&part->to_shape, ray->direction);
    float distance = height_field_intersect(part->field, origin, direction, far);
    if (!(distance < far)) {
        return false;
    }
    Vec3 point = origin + direction * distance;
    *hit = (Hit){
        .distance = distance, .u = point[0], .v = point[2], .part = (uint32_t)(part - geometry->objects[0].parts)};
    return true;
}

bool geometry_intersect(const Geometry *geometry, const Ray *ray, Hit *hit) {
    bool found = geometry_intersect_solids(geometry, ray, hit);
    return (geometry->field_part && intersect_field(geometry, ray, found ? hit->distance : ray->length, hit)) || found;
}

bool geometry_occluded(const Geometry *geometry, const Ray *ray) {
    Hit hit;
    return (geometry->field_part && intersect_field(geometry, ray, ray->length, &hit)) ||
           geometry_occluded_by_solids(geometry, ray);
}
