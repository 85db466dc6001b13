// Free flight through a medium that varies: weighted tracking with null collisions (Kutz et al. 2017). The least
// extinction of each stretch is taken in closed form, so absorption adds little noise.
#include "media/flight.h"

enum { MOST_COLLISIONS = 1 << 16 };

// One step within a stretch. True at a collision, real or null; otherwise the flight is at the stretch's end.
static bool step(const Medium *medium, const Ray *ray, Stretch stretch, Vec3 throughput, float u, Rng *rng,
                 DistanceSample *drawn) {
    Vec3 sigma_t = medium->sigma_a + medium->sigma_s;
    Vec3 majorant = sigma_t * stretch.low + vec3_largest(sigma_t) * (stretch.high - stretch.low);
    Vec3 rate = vec3_is_zero(medium->emission) ? majorant - (sigma_t - collision_rate(medium)) * stretch.low : majorant;
    Vec3 probabilities = channel_probabilities(throughput * drawn->weight);
    float chosen_rate = rate[choose_channel(probabilities, &u)];
    float length = chosen_rate > 0 ? -logf(1 - u) / chosen_rate : INFINITY;
    bool collides = drawn->distance + length < stretch.end;
    length = collides ? length : stretch.end - drawn->distance;
    drawn->distance = collides ? drawn->distance + length : stretch.end;
    Vec3 pdfs = probabilities * vec3_exp(-rate * length) * (collides ? rate : vec3_splat(1));
    drawn->weight *= vec3_exp(-majorant * length) / maxf(vec3_sum(pdfs), 1e-30f);
    if (!collides) {
        return false;
    }
    MediumPoint point = medium->type->at(medium, ray_at(ray, drawn->distance), ray->time);
    Vec3 sigma_null = majorant - point.sigma_a - point.sigma_s;
    drawn->emitted += drawn->weight * point.emitted;
    float real = vec3_dot(vec3_abs(throughput * drawn->weight), point.sigma_s);
    float null = vec3_dot(vec3_abs(throughput * drawn->weight), vec3_abs(sigma_null));
    drawn->scattered = rng_float(rng) * (real + null) < real;
    drawn->weight *=
        drawn->scattered ? point.sigma_s * ((real + null) / real) : sigma_null * ((real + null) / maxf(null, 1e-30f));
    return true;
}

DistanceSample sample_varying(const Medium *medium, const Ray *ray, Vec3 throughput, float u, Rng *rng) {
    const float faint = 0.02f;
    DistanceSample drawn = {.weight = vec3_splat(1)};
    Stretch stretch = {0};
    for (int i = 0; i < MOST_COLLISIONS; i++) {
        if (drawn.distance >= stretch.end) {
            if (stretch.end >= ray->length) {
                return drawn;
            }
            stretch = medium->type->next_stretch(medium, ray, stretch);
        }
        if (stretch.high <= 0) {
            drawn.distance = stretch.end;
            continue;
        }
        if (step(medium, ray, stretch, throughput, u, rng, &drawn) && drawn.scattered) {
            return drawn;
        }
        float survival = vec3_largest(vec3_abs(drawn.weight)) / faint;
        if (survival < 1 && rng_float(rng) >= survival) {
            break;
        }
        drawn.weight /= minf(survival, 1);
        u = rng_float(rng);
    }
    drawn.weight = vec3_splat(0);
    return drawn;
}
