// Free flight through a medium: weighted tracking with null collisions (Kutz et al. 2017). The least extinction of each
// stretch is taken in closed form, so a uniform medium has no null collisions, and absorption adds no noise.
#include "media/medium.h"

static const float FARTHEST = 1e30f; // stands in for infinity, which times zero is not a number
enum { MOST_COLLISIONS = 1 << 16 };

// The chance of each channel to guide a choice.
static Vec3 channel_chances(Vec3 throughput) {
    Vec3 size = vec3_abs(throughput) + 1e-30f;
    return size * (1 / vec3_sum(size));
}

// Chooses a channel, and stretches `u` back over [0, 1).
static int choose_channel(Vec3 chances, float *u) {
    int channel = (*u >= chances[0]) + (*u >= chances[0] + chances[1]);
    float before = channel == 0 ? 0 : chances[0] + (channel == 2 ? chances[1] : 0);
    *u = clampf((*u - before) / chances[channel], 0, ONE_BELOW);
    return channel;
}

// Absorption that all channels share ends paths by chance, where following them would be wasted.
static Vec3 collision_rate(const Medium *medium) {
    return medium->sigma_s + vec3_smallest(medium->sigma_a);
}

static Vec3 uniform_emission(const Medium *medium, float length) {
    if (vec3_is_zero(medium->emission)) {
        return vec3_splat(0);
    }
    Vec3 sigma_t = vec3_max(medium->sigma_a + medium->sigma_s, vec3_splat(1e-30f));
    return medium->emission * medium->sigma_a / sigma_t * (1 - vec3_exp(-sigma_t * length));
}

static Flight fly_uniform(const Medium *medium, float length, Vec3 throughput, float u) {
    Vec3 sigma_t = medium->sigma_a + medium->sigma_s;
    Flight flight = {.emitted = uniform_emission(medium, length), .distance = length};
    if (vec3_is_zero(medium->sigma_s)) {
        flight.weight = vec3_exp(-sigma_t * length);
        return flight;
    }
    Vec3 rate = collision_rate(medium);
    Vec3 chances = channel_chances(throughput);
    float chosen_rate = rate[choose_channel(chances, &u)];
    float distance = chosen_rate > 0 ? -logf(1 - u) / chosen_rate : INFINITY;
    flight.scattered = distance < length;
    flight.distance = minf(distance, length);
    Vec3 value = vec3_exp(-sigma_t * flight.distance);
    Vec3 pdfs = vec3_exp(-rate * flight.distance);
    if (flight.scattered) {
        value *= medium->sigma_s;
        pdfs *= rate;
    }
    flight.weight = value / maxf(vec3_dot(chances, pdfs), 1e-30f);
    return flight;
}

// One step within a stretch. True at a collision, real or null; otherwise the flight is at the stretch's end.
static bool step(const Medium *medium, const Ray *ray, Stretch stretch, Vec3 throughput, float u, Rng *rng,
                 Flight *flight) {
    Vec3 sigma_t = medium->sigma_a + medium->sigma_s;
    Vec3 majorant = sigma_t * stretch.low + vec3_largest(sigma_t) * (stretch.high - stretch.low);
    Vec3 rate = vec3_is_zero(medium->emission) ? majorant - (sigma_t - collision_rate(medium)) * stretch.low : majorant;
    Vec3 chances = channel_chances(throughput * flight->weight);
    float chosen_rate = rate[choose_channel(chances, &u)];
    float length = chosen_rate > 0 ? -logf(1 - u) / chosen_rate : INFINITY;
    bool collides = flight->distance + length < stretch.end;
    length = collides ? length : stretch.end - flight->distance;
    flight->distance = collides ? flight->distance + length : stretch.end;
    Vec3 pdfs = chances * vec3_exp(-rate * length) * (collides ? rate : vec3_splat(1));
    flight->weight *= vec3_exp(-majorant * length) / maxf(vec3_sum(pdfs), 1e-30f);
    if (!collides) {
        return false;
    }
    MediumPoint point = medium->type->at(medium, ray_at(ray, flight->distance), ray->time);
    Vec3 sigma_null = majorant - point.sigma_a - point.sigma_s;
    flight->emitted += flight->weight * point.emitted;
    float real = vec3_dot(vec3_abs(throughput * flight->weight), point.sigma_s);
    float null = vec3_dot(vec3_abs(throughput * flight->weight), vec3_abs(sigma_null));
    flight->scattered = rng_float(rng) * (real + null) < real;
    flight->weight *=
        flight->scattered ? point.sigma_s * ((real + null) / real) : sigma_null * ((real + null) / maxf(null, 1e-30f));
    return true;
}

static Flight fly_varying(const Medium *medium, const Ray *ray, Vec3 throughput, float u, Rng *rng) {
    const float faint = 0.02f;
    Flight flight = {.weight = vec3_splat(1)};
    Stretch stretch = {0};
    for (int i = 0; i < MOST_COLLISIONS; i++) {
        if (flight.distance >= stretch.end) {
            if (stretch.end >= ray->length) {
                return flight;
            }
            stretch = medium->type->next_stretch(medium, ray, stretch);
        }
        if (stretch.high <= 0) {
            flight.distance = stretch.end;
            continue;
        }
        if (step(medium, ray, stretch, throughput, u, rng, &flight) && flight.scattered) {
            return flight;
        }
        float survival = vec3_largest(vec3_abs(flight.weight)) / faint;
        if (survival < 1 && rng_float(rng) >= survival) {
            break;
        }
        flight.weight /= minf(survival, 1);
        u = rng_float(rng);
    }
    flight.weight = vec3_splat(0);
    return flight;
}

Flight medium_fly(const Medium *medium, const Ray *ray, Vec3 throughput, float u, Rng *rng) {
    return medium->data ? fly_varying(medium, ray, throughput, u, rng)
                        : fly_uniform(medium, minf(ray->length, FARTHEST), throughput, u);
}

// Exponential distances, cut off at the ray's end.
typedef struct Forced {
    Vec3 rate, reach, chances;
    float length;
} Forced;

// So that precision holds, no channel is taken as quite clear.
static Forced forced_along(const Medium *medium, const Ray *ray, Vec3 throughput) {
    float length = minf(ray->length, FARTHEST);
    Vec3 rate = vec3_max(medium->sigma_a + medium->sigma_s, vec3_splat(0.01f / length));
    Vec3 reach = 1 - vec3_exp(-rate * length);
    return (Forced){rate, reach, channel_chances(throughput * medium->sigma_s * reach / rate), length};
}

static float forced_sample(const Forced *forced, float u) {
    int channel = choose_channel(forced->chances, &u);
    return minf(-logf(1 - u * forced->reach[channel]) / forced->rate[channel], forced->length);
}

static float forced_pdf(const Forced *forced, float distance) {
    return vec3_dot(forced->chances, forced->rate * vec3_exp(-forced->rate * distance) / forced->reach);
}

static Flight scatter_at(const Medium *medium, float length, float distance, float pdf) {
    return (Flight){.weight = medium->sigma_s * vec3_exp(-(medium->sigma_a + medium->sigma_s) * distance) / pdf,
                    .emitted = uniform_emission(medium, length),
                    .distance = distance,
                    .scattered = pdf > 0 && !vec3_is_zero(medium->sigma_s)};
}

Flight medium_fly_to_scatter(const Medium *medium, const Ray *ray, Vec3 throughput, float u, Rng *rng) {
    if (medium->data) {
        return fly_varying(medium, ray, throughput, u, rng);
    }
    Forced forced = forced_along(medium, ray, throughput);
    float distance = forced_sample(&forced, u);
    return scatter_at(medium, forced.length, distance, forced_pdf(&forced, distance));
}

// Steps of equal angle as seen from the lamp cancel its inverse square (Kulla and Fajardo 2012).
Flight medium_fly_to_lamp(const Medium *medium, const Ray *ray, Vec3 throughput, Vec3 lamp, float u) {
    Forced forced = forced_along(medium, ray, throughput);
    float nearest = vec3_dot(lamp - ray->origin, ray->direction);
    float height = maxf(vec3_length(lamp - ray_at(ray, nearest)), 1e-5f * fabsf(nearest) + 1e-15f);
    float first = atanf(-nearest / height);
    float sweep = atanf((forced.length - nearest) / height) - first;
    float share = sweep > 1e-2f ? 0.5f : 0; // a smaller angle is imprecise, and the lamp is then far from the ray
    float distance = u < share ? clampf(nearest + height * tanf(first + sweep * u / share), 0, forced.length)
                               : forced_sample(&forced, minf((u - share) / (1 - share), ONE_BELOW));
    float lamp_pdf = share > 0 ? height / (sweep * (square(height) + square(distance - nearest))) : 0;
    return scatter_at(medium, forced.length, distance, lerp(forced_pdf(&forced, distance), lamp_pdf, share));
}
