// Traces rays through Embree sixteen at a time.
#include "geometry/embree.h"

enum { WIDTH = 16, FEWEST_IN_PACKET = 4, CACHED_TRIANGLES = 256 };

typedef struct Packet {
    _Alignas(64) int valid[WIDTH];
    struct RTCRayHit16 lanes;
} Packet;

// Turns four vectors into four rows of one component each.
static ALWAYS_INLINE void store_components(Vec4 a, Vec4 b, Vec4 c, Vec4 d, float *x, float *y, float *z) {
    Vec4 front_ab = __builtin_shufflevector(a, b, 0, 4, 1, 5);
    Vec4 front_cd = __builtin_shufflevector(c, d, 0, 4, 1, 5);
    Vec4 back_ab = __builtin_shufflevector(a, b, 2, 6, 3, 7);
    Vec4 back_cd = __builtin_shufflevector(c, d, 2, 6, 3, 7);
    Vec4 rows[3] = {__builtin_shufflevector(front_ab, front_cd, 0, 1, 4, 5),
                    __builtin_shufflevector(front_ab, front_cd, 2, 3, 6, 7),
                    __builtin_shufflevector(back_ab, back_cd, 0, 1, 4, 5)};
    memcpy(x, &rows[0], sizeof(Vec4));
    memcpy(y, &rows[1], sizeof(Vec4));
    memcpy(z, &rows[2], sizeof(Vec4));
}

// Spare lanes repeat the last ray, and are not valid. Without AVX-512, Embree 3 ignores the mask of valid lanes and
// skips only rays that end before they start, so lanes are marked both ways.
static ALWAYS_INLINE void fill(Packet *packet, const Aggregate *aggregate, const Ray *const *rays, int count) {
    struct RTCRay16 *out = &packet->lanes.ray;
    for (int i = 0; i < WIDTH; i += 4) {
        const Ray *four[4];
#pragma GCC unroll 4
        for (int j = 0; j < 4; j++) {
            four[j] = rays[MIN(i + j, count - 1)];
            packet->valid[i + j] = i + j < count && embree_takes(aggregate, four[j]) ? -1 : 0;
            out->tfar[i + j] = packet->valid[i + j] ? four[j]->length : -1;
            out->time[i + j] = embree_time(aggregate, four[j]);
        }
        store_components(four[0]->origin, four[1]->origin, four[2]->origin, four[3]->origin, out->org_x + i,
                         out->org_y + i, out->org_z + i);
        store_components(four[0]->direction, four[1]->direction, four[2]->direction, four[3]->direction, out->dir_x + i,
                         out->dir_y + i, out->dir_z + i);
    }
    for (unsigned i = 0; i < WIDTH; i++) {
        out->tnear[i] = 0;
        out->mask[i] = ~0U;
        out->id[i] = i;
        out->flags[i] = 0;
        packet->lanes.hit.geomID[i] = RTC_INVALID_GEOMETRY_ID;
        packet->lanes.hit.instID[0][i] = RTC_INVALID_GEOMETRY_ID;
    }
}

static void intersect_packet(const Aggregate *aggregate, const Ray *const *rays, int count, bool coherent, Hit *hits) {
    Packet packet;
    Query query;
    fill(&packet, aggregate, rays, count);
    embree_begin_query(&query, aggregate, rays);
#if SHOAL_EMBREE >= 4
    struct RTCIntersectArguments arguments;
    rtcInitIntersectArguments(&arguments);
    arguments.context = &query.context;
    arguments.flags = coherent ? RTC_RAY_QUERY_FLAG_COHERENT : RTC_RAY_QUERY_FLAG_INCOHERENT;
    rtcIntersect16(packet.valid, aggregate->accelerator->world, &packet.lanes, &arguments);
#else
    query.context.flags = coherent ? RTC_INTERSECT_CONTEXT_FLAG_COHERENT : RTC_INTERSECT_CONTEXT_FLAG_INCOHERENT;
    rtcIntersect16(packet.valid, aggregate->accelerator->world, &query.context, &packet.lanes);
#endif
    const struct RTCHit16 *found = &packet.lanes.hit;
    for (int i = 0; i < count; i++) {
        hits[i] = (Hit){.distance = found->geomID[i] == RTC_INVALID_GEOMETRY_ID ? INFINITY : packet.lanes.ray.tfar[i],
                        .u = found->u[i],
                        .v = found->v[i],
                        .instance = embree_instance(aggregate->accelerator, found->instID[0][i]),
                        .geometry = found->geomID[i],
                        .primitive = found->primID[i]};
    }
}

static void occlude_packet(const Aggregate *aggregate, const Ray *const *rays, int count, bool *occluded) {
    Packet packet;
    Query query;
    fill(&packet, aggregate, rays, count);
    embree_begin_query(&query, aggregate, rays);
#if SHOAL_EMBREE >= 4
    struct RTCOccludedArguments arguments;
    rtcInitOccludedArguments(&arguments);
    arguments.context = &query.context;
    rtcOccluded16(packet.valid, aggregate->accelerator->world, &packet.lanes.ray, &arguments);
#else
    rtcOccluded16(packet.valid, aggregate->accelerator->world, &query.context, &packet.lanes.ray);
#endif
    for (int i = 0; i < count; i++) {
        occluded[i] = packet.lanes.ray.tfar[i] == -INFINITY;
    }
}

// The triangles are about to be read. Asking for all of them now lets the waits for memory overlap.
static void prefetch_triangles(const Aggregate *aggregate, const Hit *hits, int count) {
    for (int i = 0; i < count; i++) {
        const Mesh *mesh = hits[i].distance < INFINITY
                               ? aggregate_geometry(aggregate, hits[i].instance, hits[i].geometry)->mesh
                               : NULL;
        if (mesh && mesh->triangle_count > CACHED_TRIANGLES) {
            const uint32_t *index = mesh->indices + 3 * (size_t)hits[i].primitive;
            const float *normals = mesh->normals ? mesh->normals : mesh->positions;
            for (int corner = 0; corner < 3; corner++) {
                __builtin_prefetch(mesh->positions + 3 * (size_t)index[corner]);
                __builtin_prefetch(normals + 3 * (size_t)index[corner]);
            }
        }
    }
}

void aggregate_intersect_many(const Aggregate *aggregate, const Ray *const *rays, int count, bool coherent, Hit *hits) {
    int done = 0;
    for (; count - done >= FEWEST_IN_PACKET; done += WIDTH) {
        intersect_packet(aggregate, rays + done, MIN(count - done, WIDTH), coherent, hits + done);
    }
    for (; done < count; done++) {
        hits[done].distance = INFINITY;
        aggregate_intersect_solids(aggregate, rays[done], &hits[done]);
    }
    if (aggregate->field_geometry) {
        aggregate_intersect_field(aggregate, rays, count, hits);
    }
    prefetch_triangles(aggregate, hits, count);
}

void aggregate_occluded_by_solids_many(const Aggregate *aggregate, const Ray *const *rays, int count, bool *occluded) {
    int done = 0;
    for (; count - done >= FEWEST_IN_PACKET; done += WIDTH) {
        occlude_packet(aggregate, rays + done, MIN(count - done, WIDTH), occluded + done);
    }
    for (; done < count; done++) {
        occluded[done] = aggregate_occluded_by_solids(aggregate, rays[done]);
    }
}
