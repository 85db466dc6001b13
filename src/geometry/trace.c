// Traces rays: through Embree for the solids, and by marching for the height field.
#include "geometry/embree.h"

void geometry_prepare_thread(void) {
#ifdef __SSE2__
    enum { FLUSH_TO_ZERO = 0x8000, DENORMALS_ARE_ZERO = 0x40 };
    _mm_setcsr(_mm_getcsr() | FLUSH_TO_ZERO | DENORMALS_ARE_ZERO);
#endif
}

static ALWAYS_INLINE void convert_ray(const Aggregate *aggregate, const Ray *ray, struct RTCRay *out) {
    // Embree loads each of these with one instruction, which is quick only if it was stored with one.
    Vec4 origin_and_near = __builtin_shufflevector(ray->origin, vec3_splat(0), 0, 1, 2, 7);
    Vec4 direction_and_time =
        __builtin_shufflevector(ray->direction, vec3_splat(embree_time(aggregate, ray)), 0, 1, 2, 7);
    memcpy(out, (Vec4[]){origin_and_near, direction_and_time}, 2 * sizeof(Vec4));
    out->tfar = ray->length;
    out->mask = ~0U;
    out->id = 0;
    out->flags = 0;
}

bool aggregate_intersect_solids(const Aggregate *aggregate, const Ray *ray, Hit *hit) {
    Query query;
    struct RTCRayHit found;
    if (!embree_takes(aggregate, ray)) {
        return false;
    }
    embree_begin_query(&query, aggregate, &ray);
    convert_ray(aggregate, ray, &found.ray);
    found.hit.geomID = RTC_INVALID_GEOMETRY_ID;
    found.hit.instID[0] = RTC_INVALID_GEOMETRY_ID;
#if SHOAL_EMBREE >= 4
    struct RTCIntersectArguments arguments;
    rtcInitIntersectArguments(&arguments);
    arguments.context = &query.context;
    rtcIntersect1(aggregate->accelerator->world, &found, &arguments);
#else
    rtcIntersect1(aggregate->accelerator->world, &query.context, &found);
#endif
    if (found.hit.geomID == RTC_INVALID_GEOMETRY_ID) {
        return false;
    }
    *hit = (Hit){.distance = found.ray.tfar,
                 .u = found.hit.u,
                 .v = found.hit.v,
                 .instance = embree_instance(aggregate->accelerator, found.hit.instID[0]),
                 .geometry = found.hit.geomID,
                 .primitive = found.hit.primID};
    return true;
}

bool aggregate_occluded_by_solids(const Aggregate *aggregate, const Ray *ray) {
    Query query;
    struct RTCRay shadow;
    if (!embree_takes(aggregate, ray)) {
        return false;
    }
    embree_begin_query(&query, aggregate, &ray);
    convert_ray(aggregate, ray, &shadow);
#if SHOAL_EMBREE >= 4
    struct RTCOccludedArguments arguments;
    rtcInitOccludedArguments(&arguments);
    arguments.context = &query.context;
    rtcOccluded1(aggregate->accelerator->world, &shadow, &arguments);
#else
    rtcOccluded1(aggregate->accelerator->world, &query.context, &shadow);
#endif
    return shadow.tfar < 0;
}

void aggregate_intersect_field(const Aggregate *aggregate, const Ray *const *rays, int count, Hit *hits) {
    const Geometry *geometry = aggregate->field_geometry;
    for (int first = 0; first < count; first += FIELD_RAYS) {
        int size = MIN(count - first, FIELD_RAYS);
        FieldRay local[FIELD_RAYS];
        float distances[FIELD_RAYS];
        for (int i = 0; i < size; i++) {
            const Ray *ray = rays[first + i];
            local[i] = (FieldRay){transform_point(&geometry->to_shape, ray->origin),
                                  transform_vector(&geometry->to_shape, ray->direction),
                                  minf(hits[first + i].distance, ray->length)};
        }
        height_field_intersect(geometry->field, local, size, distances);
        for (int i = 0; i < size; i++) {
            if (distances[i] < local[i].length) {
                Vec3 point = local[i].origin + local[i].direction * distances[i];
                hits[first + i] = (Hit){.distance = distances[i],
                                        .u = point[0],
                                        .v = point[2],
                                        .geometry = (uint32_t)(geometry - aggregate->objects[0].geometries)};
            }
        }
    }
}

bool aggregate_intersect(const Aggregate *aggregate, const Ray *ray, Hit *hit) {
    hit->distance = INFINITY;
    aggregate_intersect_solids(aggregate, ray, hit);
    if (aggregate->field_geometry) {
        aggregate_intersect_field(aggregate, &ray, 1, hit);
    }
    return hit->distance < INFINITY;
}

bool aggregate_occluded_by_field(const Aggregate *aggregate, const Ray *ray) {
    Hit hit = {.distance = INFINITY};
    if (aggregate->field_geometry) {
        aggregate_intersect_field(aggregate, &ray, 1, &hit);
    }
    return hit.distance < INFINITY;
}

bool aggregate_occluded(const Aggregate *aggregate, const Ray *ray) {
    return aggregate_occluded_by_field(aggregate, ray) || aggregate_occluded_by_solids(aggregate, ray);
}

bool aggregate_is_under_field(const Aggregate *aggregate, Vec3 position) {
    const Geometry *geometry = aggregate->field_geometry;
    if (!geometry) {
        return false;
    }
    Vec3 point = transform_point(&geometry->to_shape, position);
    return point[1] < (fabsf(point[1]) >= geometry->field->amplitude
                           ? 0
                           : height_field_height(geometry->field, point[0], point[2]));
}
