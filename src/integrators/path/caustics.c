// Puts the paths' questions to the estimator of caustics.
#include "integrators/path/caustic_estimator.h"
#include "integrators/path/tracer.h"

static const float LEAST_COSINE = 0.05f; // keeps a grazing photon under a bent shading normal from flaring
static const float SAME_SURFACE = 0.6f;  // the least cosine between normals: light does not turn a corner

static CausticQuery query_of(const Tracer *tracer, const Path *path, const Medium *medium, uint32_t seed, int i) {
    return (CausticQuery){ray_of_lane(&path->ray, i),
                          lane3(path->throughput, i),
                          medium,
                          LANE(path->width, i),
                          LANE(path->spread, i),
                          LANE(path->roulette_scale, i),
                          tracer->max_depth - LANE(path->depth, i),
                          LANE(path->non_delta_count, i) == 0,
                          rng_seeded(seed, 0)};
}

// From three signed bytes.
static ALWAYS_INLINE Float3 unpack_direction(Bits bytes) {
    return mul3(float3(to_float((Int)(bytes << 24) >> 24), to_float((Int)(bytes << 16) >> 24),
                       to_float((Int)(bytes << 8) >> 24)),
                1.0f / 127);
}

static Float3 scattered_by(const Vertex *vertex, const Photon *const photons[LANES], Int spare_depth) {
    Float4 tail = GATHER4(i, &photons[i]->power[1]);
    Bits arrival_and_depth = float_bits(vz(tail)), normal_and_sharpness = float_bits(vw(tail));
    Float3 arrival = normalize3(unpack_direction(arrival_and_depth));
    Mask counts = (Int)(arrival_and_depth >> 24) <= spare_depth;
    Float cosine = splat(1);
    if (!vertex->medium) {
        Float3 normal = vertex->surface->geom_normal;
        cosine = dot3(arrival, normal);
        counts &= dot3(unpack_direction(normal_and_sharpness), normal) * vcopysign(1, cosine) >= SAME_SURFACE;
    }
    BsdfValue scatter = vertex_eval(vertex, arrival);
    Float weight = photon_weight((Int)(normal_and_sharpness >> 24), scatter.pdf) / vmax(vabs(cosine), LEAST_COSINE);
    return select3(counts, mul3(mul3(GATHER3(i, &photons[i]->power), scatter.value), weight), 0.0f);
}

void caustics_at_vertex(Tracer *tracer, const Vertex *vertex, Mask active) {
    static const Photon none;
    Path *path = vertex->path;
    Bits seed = stream_bits(&path->sampler.stream, active);
    NearPhotons near[LANES] = {0};
    FOR_LANES (i, active) {
        CausticQuery query = query_of(tracer, path, vertex->medium, LANE(seed, i), i);
        query.ray.origin = lane3(vertex->context.position, i);
        near[i] = tracer->caustics->at_vertex(tracer->caustics, &query);
    }
    Int count = GATHER(Int, i, near[i].count), stride = GATHER(Int, i, near[i].stride);
    Float3 sum = ZERO3;
    for (Int next = isplat(0); vany(next < count); next += stride) {
        const Photon *const photons[LANES] = {
            LANE_LIST(i, LANE(next, i) < near[i].count ? near[i].photons + LANE(next, i) : &none)};
        sum = select3(next < count, add3(sum, scattered_by(vertex, photons, tracer->max_depth - path->depth)), sum);
    }
    vertex_add_light(tracer, vertex, LAYER_CAUSTIC, mul3(sum, GATHER(Float, i, near[i].scale)), count > 0);
}

void caustics_along_ray(Tracer *tracer, Path *path, const Medium *medium, Float u, Mask active) {
    Bits seed = stream_bits(&path->sampler.stream, active);
    Unpacked radiance = {0};
    FOR_LANES (i, active) {
        CausticQuery query = query_of(tracer, path, medium, LANE(seed, i), i);
        query.spare_depth--;
        radiance.lanes[i] = tracer->caustics->along_ray(tracer->caustics, &query, LANE(u, i));
    }
    add_light(tracer, path->sample, isplat(LAYER_INSCATTER), mul3(pack3(&radiance), path->throughput), active);
}

void caustics_see_specular(Tracer *tracer, Path *path, Float3 position, Mask active) {
    if (!tracer->caustics->saw_specular) {
        return;
    }
    Bits seed = stream_bits(&path->sampler.stream, active);
    FOR_LANES (i, active) {
        CausticQuery query = query_of(tracer, path, NULL, LANE(seed, i), i);
        query.ray.origin = lane3(position, i);
        tracer->caustics->saw_specular(tracer->caustics, &query);
    }
}
