// Free flight through a uniform medium, in closed form.
#include "media/flight.h"

static const float FARTHEST = 1e30f; // stands in for infinity, which times zero is not a number

static Vec3 uniform_emission(const Medium *medium, float length) {
    if (vec3_is_zero(medium->emission)) {
        return vec3_splat(0);
    }
    Vec3 sigma_t = vec3_max(medium->sigma_a + medium->sigma_s, vec3_splat(1e-30f));
    return medium->emission * medium->sigma_a / sigma_t * (1 - vec3_exp(-sigma_t * length));
}

// Exponential distances. If the flight must scatter, they are cut off at the ray's end.
typedef struct Distances {
    Vec3 rate, reach, probabilities;
    float length;
    bool must_scatter;
} Distances;

static ALWAYS_INLINE Distances distances_along(const Medium *medium, const Ray *ray, Vec3 throughput,
                                               bool must_scatter) {
    float length = minf(ray->length, FARTHEST);
    if (!must_scatter) {
        return (Distances){collision_rate(medium), vec3_splat(1), channel_probabilities(throughput), length, false};
    }
    // So that precision holds, no channel is taken as quite clear.
    Vec3 rate = vec3_max(medium->sigma_a + medium->sigma_s, vec3_splat(0.01f / length));
    Vec3 reach = 1 - vec3_exp(-rate * length);
    return (Distances){rate, reach, channel_probabilities(throughput * medium->sigma_s * reach / rate), length, true};
}

static ALWAYS_INLINE float draw_distance(const Distances *distances, float u) {
    int channel = choose_channel(distances->probabilities, &u);
    float rate = distances->rate[channel];
    return rate > 0 ? minf(-logf(1 - u * distances->reach[channel]) / rate, distances->length) : distances->length;
}

// The flight was drawn from `distances` with the probability `fraction`, and otherwise in a way whose density is
// `other_pdf`.
static ALWAYS_INLINE DistanceSample finish_sample(const Medium *medium, const Distances *distances, float distance,
                                                  float fraction, float other_pdf) {
    DistanceSample drawn = {.weight = vec3_exp(-(medium->sigma_a + medium->sigma_s) * distance),
                            .emitted = uniform_emission(medium, distances->length),
                            .distance = distance,
                            .scattered = distances->must_scatter || distance < distances->length};
    Vec3 pdfs = vec3_exp(-distances->rate * distance);
    if (drawn.scattered) {
        drawn.weight *= medium->sigma_s;
        pdfs *= distances->rate / distances->reach;
    }
    drawn.weight /=
        maxf(lerp(drawn.scattered ? other_pdf : 0, vec3_dot(distances->probabilities, pdfs), fraction), 1e-30f);
    return drawn;
}

static ALWAYS_INLINE DistanceSample sample_uniform(const Medium *medium, const Ray *ray, Vec3 throughput,
                                                   bool must_scatter, float u) {
    if (vec3_is_zero(medium->sigma_s)) {
        float length = minf(ray->length, FARTHEST);
        return (DistanceSample){vec3_exp(-medium->sigma_a * length), uniform_emission(medium, length), length, false};
    }
    Distances distances = distances_along(medium, ray, throughput, must_scatter);
    return finish_sample(medium, &distances, draw_distance(&distances, u), 1, 0);
}

DistanceSample medium_sample_distance(const Medium *medium, const Ray *ray, Vec3 throughput, float u, Rng *rng) {
    return medium->data ? sample_varying(medium, ray, throughput, u, rng)
                        : sample_uniform(medium, ray, throughput, false, u);
}

DistanceSample medium_sample_scatter(const Medium *medium, const Ray *ray, Vec3 throughput, float u, Rng *rng) {
    return medium->data ? sample_varying(medium, ray, throughput, u, rng)
                        : sample_uniform(medium, ray, throughput, true, u);
}

// Steps of equal angle as seen from the lamp cancel its inverse square (Kulla and Fajardo 2012).
DistanceSample medium_sample_equiangular(const Medium *medium, const Ray *ray, Vec3 throughput, LampSpan lamp,
                                         bool must_scatter, float u) {
    float nearest = vec3_dot(lamp.position - ray->origin, ray->direction);
    float height = maxf(vec3_length(lamp.position - ray_at(ray, nearest)), 1e-5f * fabsf(nearest) + 1e-15f);
    float leave = minf(lamp.leave, minf(ray->length, FARTHEST)) * ONE_BELOW;
    float first = atanf((lamp.enter - nearest) / height);
    float sweep = atanf((leave - nearest) / height) - first;
    if (!(sweep > 1e-3f) || vec3_is_zero(medium->sigma_s)) { // a smaller angle is imprecise
        return sample_uniform(medium, ray, throughput, must_scatter, u);
    }
    Distances distances = distances_along(medium, ray, throughput, must_scatter);
    float distance = u < 0.5f ? clampf(nearest + height * tanf(first + sweep * 2 * u), lamp.enter, leave)
                              : draw_distance(&distances, 2 * u - 1);
    bool is_within = distance >= lamp.enter && distance <= leave;
    return finish_sample(medium, &distances, distance, 0.5f,
                         is_within ? height / (sweep * (square(height) + square(distance - nearest))) : 0);
}
