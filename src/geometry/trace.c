// Traces rays: through Embree for the solids, and by marching for the height field.
#include "geometry/embree.h"

void geometry_prepare_thread(void) {
#ifdef __SSE2__
    enum { FLUSH_TO_ZERO = 0x8000, DENORMALS_ARE_ZERO = 0x40 };
    _mm_setcsr(_mm_getcsr() | FLUSH_TO_ZERO | DENORMALS_ARE_ZERO);
#endif
}

static ALWAYS_INLINE void convert_ray(const Geometry *geometry, const Ray *ray, struct RTCRay *out) {
    // Embree loads each of these with one instruction, which is quick only if it was stored with one.
    Vec4 origin_and_near = __builtin_shufflevector(ray->origin, vec3_splat(0), 0, 1, 2, 7);
    Vec4 direction_and_time =
        __builtin_shufflevector(ray->direction, vec3_splat(embree_time(geometry, ray)), 0, 1, 2, 7);
    memcpy(out, (Vec4[]){origin_and_near, direction_and_time}, 2 * sizeof(Vec4));
    out->tfar = ray->length;
    out->mask = ~0U;
    out->id = 0;
    out->flags = 0;
}

bool geometry_intersect_solids(const Geometry *geometry, const Ray *ray, Hit *hit) {
    Query query;
    struct RTCRayHit found;
    if (!embree_takes(geometry, ray)) {
        return false;
    }
    embree_begin_query(&query, geometry, &ray);
    convert_ray(geometry, ray, &found.ray);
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
    if (!embree_takes(geometry, ray)) {
        return false;
    }
    embree_begin_query(&query, geometry, &ray);
    convert_ray(geometry, ray, &shadow);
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

void geometry_intersect_field(const Geometry *geometry, const Ray *const *rays, int count, Hit *hits) {
    const Part *part = geometry->field_part;
    for (int first = 0; first < count; first += FIELD_RAYS) {
        int size = MIN(count - first, FIELD_RAYS);
        FieldRay local[FIELD_RAYS];
        float distances[FIELD_RAYS];
        for (int i = 0; i < size; i++) {
            const Ray *ray = rays[first + i];
            local[i] = (FieldRay){transform_point(&part->to_shape, ray->origin),
                                  transform_vector(&part->to_shape, ray->direction),
                                  minf(hits[first + i].distance, ray->length)};
        }
        height_field_intersect(part->field, local, size, distances);
        for (int i = 0; i < size; i++) {
            if (distances[i] < local[i].length) {
                Vec3 point = local[i].origin + local[i].direction * distances[i];
                hits[first + i] = (Hit){.distance = distances[i],
                                        .u = point[0],
                                        .v = point[2],
                                        .part = (uint32_t)(part - geometry->objects[0].parts)};
            }
        }
    }
}

bool geometry_intersect(const Geometry *geometry, const Ray *ray, Hit *hit) {
    hit->distance = INFINITY;
    geometry_intersect_solids(geometry, ray, hit);
    if (geometry->field_part) {
        geometry_intersect_field(geometry, &ray, 1, hit);
    }
    return hit->distance < INFINITY;
}

bool geometry_occluded_by_field(const Geometry *geometry, const Ray *ray) {
    Hit hit = {.distance = INFINITY};
    if (geometry->field_part) {
        geometry_intersect_field(geometry, &ray, 1, &hit);
    }
    return hit.distance < INFINITY;
}

bool geometry_occluded(const Geometry *geometry, const Ray *ray) {
    return geometry_occluded_by_field(geometry, ray) || geometry_occluded_by_solids(geometry, ray);
}
