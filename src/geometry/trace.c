// Traces rays: through Embree for the solids, and by marching for the height field.
#include "geometry/embree.h"
#include "geometry/sphere.h"

// Embree's packet of this width, or its single ray.
#if LANES == 1
typedef struct RTCRayHit Packet;
#define TRACE(name, valid, ...) ((void)(valid), name##1(__VA_ARGS__))
#else
typedef struct WITH_LANES(RTCRayHit) Packet;
#define TRACE(name, valid, ...) WITH_LANES(name)((const int *)(valid), __VA_ARGS__)
#endif

#define PUT(member, ...) memcpy(&(member), (__typeof__(__VA_ARGS__)[]){__VA_ARGS__}, sizeof(member))
#define GET(Type, member) (*(Type *)memcpy(&(Type){0}, &(member), sizeof(member)))

typedef struct Request {
    Packet packet;
    _Alignas(64) Int valid;
    Query query;
} Request;

static SingleRay ray_by_id(const void *rays, unsigned id) {
    return ray_of_lane(rays, (int)id);
}

static ALWAYS_INLINE Mask is_traceable(const Aggregate *aggregate, const Ray *ray) {
    return (sum3(add3(abs3(ray->origin), abs3(ray->direction))) < aggregate->accelerator->reach) & (ray->length > 0);
}

// False if Embree may see none of the rays. Without AVX-512, Embree 3 ignores the mask of valid lanes and skips only
// rays that end before they start, so lanes are marked both ways.
static ALWAYS_INLINE bool begin(const Aggregate *aggregate, const Ray *ray, Request *request) {
    Mask valid = is_traceable(aggregate, ray);
    if (!vany(valid)) {
        return false;
    }
    request->valid = iselect(valid, -1, 0);
    Float3 origin = select3(valid, ray->origin, 0.0f);
    Float3 direction = select3(valid, ray->direction, 1.0f);
    float exposure = aggregate->shutter_close - aggregate->shutter_open;
    __typeof__(request->packet.ray) *out = &request->packet.ray;
    PUT(out->org_x, vx(origin));
    PUT(out->org_y, vy(origin));
    PUT(out->org_z, vz(origin));
    PUT(out->tnear, splat(0));
    PUT(out->dir_x, vx(direction));
    PUT(out->dir_y, vy(direction));
    PUT(out->dir_z, vz(direction));
    PUT(out->time, exposure > 0 ? vsaturate((ray->time - aggregate->shutter_open) / exposure) : splat(0));
    PUT(out->tfar, vselect(valid, ray->length, -1));
    PUT(out->mask, isplat(-1));
    PUT(out->id, lane_numbers());
    PUT(out->flags, isplat(0));
#if SHOAL_EMBREE >= 4
    rtcInitRayQueryContext(&request->query.context);
#else
    rtcInitIntersectContext(&request->query.context);
#endif
    request->query.aggregate = aggregate;
    request->query.rays = ray;
    request->query.ray = ray_by_id;
    return true;
}

static ALWAYS_INLINE Mask intersect_embree(const Aggregate *aggregate, const Ray *ray, bool coherent, Hit *hit) {
    Request request;
    if (!begin(aggregate, ray, &request)) {
        *hit = (Hit){splat(INFINITY)};
        return NO_LANES;
    }
    Packet *packet = &request.packet;
    PUT(packet->hit.geomID, bsplat(RTC_INVALID_GEOMETRY_ID));
    PUT(packet->hit.instID[0], bsplat(RTC_INVALID_GEOMETRY_ID));
#if SHOAL_EMBREE >= 4
    struct RTCIntersectArguments arguments;
    rtcInitIntersectArguments(&arguments);
    arguments.context = &request.query.context;
    arguments.flags = coherent ? RTC_RAY_QUERY_FLAG_COHERENT : RTC_RAY_QUERY_FLAG_INCOHERENT;
    TRACE(rtcIntersect, &request.valid, aggregate->accelerator->world, packet, &arguments);
#else
    request.query.context.flags =
        coherent ? RTC_INTERSECT_CONTEXT_FLAG_COHERENT : RTC_INTERSECT_CONTEXT_FLAG_INCOHERENT;
    TRACE(rtcIntersect, &request.valid, aggregate->accelerator->world, &request.query.context, packet);
#endif
    Bits geometry = GET(Bits, packet->hit.geomID);
    Mask found = geometry != RTC_INVALID_GEOMETRY_ID;
    *hit = (Hit){.distance = vselect(found, GET(Float, packet->ray.tfar), INFINITY),
                 .u = GET(Float, packet->hit.u),
                 .v = GET(Float, packet->hit.v),
                 .instance = embree_instance(aggregate->accelerator, GET(Bits, packet->hit.instID[0])),
                 .geometry = geometry,
                 .primitive = GET(Bits, packet->hit.primID)};
    return found;
}

static ALWAYS_INLINE Mask occlude_embree(const Aggregate *aggregate, const Ray *ray) {
    Request request;
    if (!begin(aggregate, ray, &request)) {
        return NO_LANES;
    }
#if SHOAL_EMBREE >= 4
    struct RTCOccludedArguments arguments;
    rtcInitOccludedArguments(&arguments);
    arguments.context = &request.query.context;
    TRACE(rtcOccluded, &request.valid, aggregate->accelerator->world, &request.packet.ray, &arguments);
#else
    TRACE(rtcOccluded, &request.valid, aggregate->accelerator->world, &request.query.context, &request.packet.ray);
#endif
    return (GET(Float, request.packet.ray.tfar) == -INFINITY) & (request.valid != 0);
}

// Replaces the hits of these lanes by ones on a geometry of the world itself.
static ALWAYS_INLINE void replace_hits(const Aggregate *aggregate, const Geometry *geometry, Float distance,
                                       Float3 place, Mask found, Hit *hit) {
    uint32_t index = (uint32_t)(geometry - aggregate->objects[0].geometries);
    *hit = (Hit){.distance = vselect(found, distance, hit->distance),
                 .u = vselect(found, vx(place), hit->u),
                 .v = vselect(found, vy(place), hit->v),
                 .instance = bselect(found, bsplat(0U), hit->instance),
                 .geometry = bselect(found, bsplat(index), hit->geometry),
                 .primitive = bselect(found, float_bits(vz(place)), hit->primitive)};
}

// Returns the lanes whose hits they come before.
static Mask intersect_loose_spheres(const Aggregate *aggregate, const Ray *ray, Hit *hit) {
    Mask found = NO_LANES;
    for (int i = 0; i < aggregate->accelerator->loose_count; i++) {
        const Geometry *sphere = aggregate->accelerator->loose_spheres[i];
        Float3 origin = move_vector(&sphere->to_shape, sub3(ray->origin, sphere->pole_position));
        SphereRoots roots = {0};
        Mask meets = sphere_roots(sphere->radius, origin, move_vector(&sphere->to_shape, ray->direction),
                                  vmin(hit->distance, ray->length), &roots);
        if (vany(meets)) {
            Mask enters = roots.distances[0] > 0;
            replace_hits(aggregate, sphere, vselect(enters, roots.distances[0], roots.distances[1]),
                         select3(enters, roots.from_pole[0], roots.from_pole[1]), meets, hit);
            found |= meets;
        }
    }
    return found;
}

static Mask intersect_solids(const Aggregate *aggregate, const Ray *ray, bool coherent, Hit *hit) {
    const ShortList *list = aggregate->accelerator->short_list;
    Mask found = short_list_pays(list) ? short_list_intersect(list, ray, is_traceable(aggregate, ray), hit)
                                       : intersect_embree(aggregate, ray, coherent, hit);
    return aggregate->accelerator->loose_count > 0 ? found | intersect_loose_spheres(aggregate, ray, hit) : found;
}

Mask aggregate_occluded_by_solids(const Aggregate *aggregate, const Ray *ray) {
    const ShortList *list = aggregate->accelerator->short_list;
    Mask is_blocked = short_list_pays(list) ? short_list_occludes(list, ray, is_traceable(aggregate, ray))
                                            : occlude_embree(aggregate, ray);
    return aggregate->accelerator->loose_count > 0
               ? is_blocked | intersect_loose_spheres(aggregate, ray, &(Hit){splat(INFINITY)})
               : is_blocked;
}

Mask aggregate_intersect_solids(const Aggregate *aggregate, const Ray *ray, Hit *hit) {
    return intersect_solids(aggregate, ray, false, hit);
}

// Replaces the hits that the height field comes before, and returns their lanes.
static Mask intersect_field(const Aggregate *aggregate, const Ray *ray, Hit *hit) {
    const Geometry *geometry = aggregate->field_geometry;
    if (!geometry) {
        return NO_LANES;
    }
    Ray local = {move_point(&geometry->to_shape, ray->origin), move_vector(&geometry->to_shape, ray->direction),
                 vmin(hit->distance, ray->length)};
    Float distance = height_field_intersect(geometry->field, &local);
    Mask found = distance < local.length;
    Float3 point = ray_at(&local, distance);
    replace_hits(aggregate, geometry, distance, float3(vx(point), vz(point), 0), found, hit);
    return found;
}

Mask aggregate_intersect(const Aggregate *aggregate, const Ray *ray, Hit *hit) {
    Mask found = intersect_solids(aggregate, ray, false, hit);
    return found | intersect_field(aggregate, ray, hit);
}

Mask aggregate_intersect_coherent(const Aggregate *aggregate, const Ray *ray, Hit *hit) {
    Mask found = intersect_solids(aggregate, ray, true, hit);
    return found | intersect_field(aggregate, ray, hit);
}

Mask aggregate_occluded_by_field(const Aggregate *aggregate, const Ray *ray) {
    return intersect_field(aggregate, ray, &(Hit){splat(INFINITY)});
}

Mask aggregate_occluded(const Aggregate *aggregate, const Ray *ray) {
    Mask by_field = aggregate_occluded_by_field(aggregate, ray);
    Ray rest = ray_where(vnot(by_field), *ray);
    return by_field | aggregate_occluded_by_solids(aggregate, &rest);
}

Mask aggregate_is_under_field(const Aggregate *aggregate, Float3 position) {
    const Geometry *geometry = aggregate->field_geometry;
    if (!geometry) {
        return NO_LANES;
    }
    Float3 point = move_point(&geometry->to_shape, position);
    Mask is_among_waves = vabs(vy(point)) < geometry->field->amplitude;
    if (!vany(is_among_waves)) {
        return vy(point) < 0;
    }
    Float height = height_field_height(geometry->field, vselect(is_among_waves, vx(point), 0),
                                       vselect(is_among_waves, vz(point), 0));
    return vy(point) < vselect(is_among_waves, height, 0);
}
