// Free flight through a uniform medium, in closed form.
#include "media/flight.h"

static const float FARTHEST = 1e30f; // stands in for infinity, which times zero is not a number

static Float3 uniform_emission(const Medium *medium, Float length) {
    if (vec3_is_zero(medium->emission)) {
        return ZERO3;
    }
    Vec3 sigma_t = vec3_max(medium->sigma_a + medium->sigma_s, vec3_splat(1e-30f));
    return mul3(medium->emission * medium->sigma_a / sigma_t, sub3(1.0f, exp3(mul3(-sigma_t, length))));
}

// Exponential distances. If the flight must scatter, they are cut off at the ray's end.
typedef struct Distances {
    Float3 rate, reach, probabilities;
    Float length;
} Distances;

static ALWAYS_INLINE Distances distances_along(const Medium *medium, Float length, const Flight *flight) {
    if (!flight->must_scatter) {
        return (Distances){splat3(collision_rate(medium)), splat3(1.0f), channel_probabilities(flight->throughput),
                           length};
    }
    // So that precision holds, no channel is taken as quite clear.
    Float3 rate = max3(medium->sigma_a + medium->sigma_s, 0.01f / length);
    Float3 reach = sub3(1.0f, exp3(mul3(rate, -length)));
    Float3 scattered = div3(mul3(mul3(flight->throughput, medium->sigma_s), reach), rate);
    return (Distances){rate, reach, channel_probabilities(scattered), length};
}

static ALWAYS_INLINE Float draw_distance(const Distances *distances, Float u) {
    Channel channel = choose_channel(distances->probabilities, &u);
    Float rate = channel_of(distances->rate, channel);
    Float distance = vmin(-vlog(1 - u * channel_of(distances->reach, channel)) / rate, distances->length);
    return vselect(rate > 0, distance, distances->length);
}

// A second way to draw distances, which takes `fraction` of them.
typedef struct Mixture {
    Float distance; // by either way
    Float fraction, pdf;
} Mixture;

// Steps of equal angle as seen from the lamp cancel its inverse square (Kulla and Fajardo 2012).
static Mixture draw_near_lamp(const Distances *distances, const Ray *ray, const LampSpan *lamp, Float u) {
    Float nearest = dot3(sub3(lamp->position, ray->origin), ray->direction);
    Float height = vmax(length3(sub3(lamp->position, ray_at(ray, nearest))), 1e-5f * vabs(nearest) + 1e-15f);
    Float leave = vmin(lamp->leave, distances->length) * ONE_BELOW;
    Float first = vatan2(lamp->enter - nearest, height);
    Float sweep = vatan2(leave - nearest, height) - first;
    Mask mixes = sweep > 1e-3f; // a smaller angle is imprecise
    Float angle = first + sweep * 2 * u;
    Float near = vclamp(nearest + height * vsin(angle) / vmax(vcos(angle), 1e-20f), lamp->enter, leave);
    Float distance = vselect(mixes & (u < 0.5f), near, draw_distance(distances, vselect(mixes, 2 * u - 1, u)));
    Mask is_within = mixes & (distance >= lamp->enter) & (distance <= leave);
    return (Mixture){distance, vselect(mixes, 0.5f, 0),
                     vselect(is_within, height / (sweep * (vsquare(height) + vsquare(distance - nearest))), 0)};
}

DistanceSample medium_sample_distance(const Medium *medium, const Ray *ray, const Flight *flight, Mask active) {
    if (medium_varies(medium)) {
        return sample_varying(medium, ray, flight, active);
    }
    Float length = vmin(ray->length, FARTHEST);
    if (vec3_is_zero(medium->sigma_s)) {
        return (DistanceSample){exp3(mul3(-medium->sigma_a, length)), uniform_emission(medium, length), length};
    }
    Distances distances = distances_along(medium, length, flight);
    Mixture drawn = flight->lamp ? draw_near_lamp(&distances, ray, flight->lamp, flight->u)
                                 : (Mixture){draw_distance(&distances, flight->u)};
    Mask scattered = mask_if(flight->must_scatter) | (drawn.distance < length);
    Float3 pdfs = mul3(exp3(mul3(distances.rate, -drawn.distance)),
                       select3(scattered, div3(distances.rate, distances.reach), 1.0f));
    Float pdf = vlerp(dot3(distances.probabilities, pdfs), vselect(scattered, drawn.pdf, 0), drawn.fraction);
    Float3 weight = mul3(exp3(mul3(-(medium->sigma_a + medium->sigma_s), drawn.distance)),
                         select3(scattered, medium->sigma_s, 1.0f));
    // A ray of no length, as between two faces that touch, has no density.
    return (DistanceSample){select3(pdf > 1e-30f, mul3(weight, 1 / pdf), 0.0f), uniform_emission(medium, length),
                            drawn.distance, scattered};
}
