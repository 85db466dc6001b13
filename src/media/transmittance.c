// Transmittance by unbiased ray marching (Kettunen et al. 2021): the exponential of a marched optical depth, which is
// nearly right, times a power series that now and then removes the rest of the error.
#include "media/medium.h"

static const float PIECE_DEPTH = 3; // the most uncertain optical depth that one march covers
enum { MOST_PIECES = 1 << 14 };

// A jittered comb and its mirror image, which together are exact where the density changes linearly.
static Vec3 march(const Medium *medium, const Ray *ray, float start, float length, int teeth, Rng *rng) {
    float spacing = length / (float)teeth;
    float jitter = rng_float(rng);
    Vec3 sum = vec3_splat(0);
    for (int i = 0; i < teeth; i++) {
        float offset = ((float)i + jitter) * spacing;
        MediumPoint near = medium->type->at(medium, ray_at(ray, start + offset), ray->time);
        MediumPoint far = medium->type->at(medium, ray_at(ray, start + length - offset), ray->time);
        sum += near.sigma_a + near.sigma_s + far.sigma_a + far.sigma_s;
    }
    return sum * (0.5f * spacing);
}

// exp(-depth) = exp(-guess) exp(guess - depth), and each further march gives one factor of a term of the series.
static Vec3 cross_piece(const Medium *medium, const Ray *ray, float start, float length, float uncertainty, Rng *rng) {
    int teeth = 1 + (int)(0.7f * uncertainty);
    Vec3 guess = march(medium, ray, start, length, teeth, rng);
    Vec3 series = vec3_splat(1);
    Vec3 term = vec3_splat(1);
    float probability = 0.1f + 0.15f * uncertainty;
    for (int order = 1; rng_float(rng) < probability; order++) {
        term *= (guess - march(medium, ray, start, length, teeth, rng)) / ((float)order * probability);
        series += term;
    }
    return vec3_exp(-guess) * series;
}

Vec3 medium_transmittance(const Medium *medium, const Ray *ray, Rng *rng) {
    Vec3 sigma_t = medium->sigma_a + medium->sigma_s;
    if (!medium->data) {
        return vec3_exp(-sigma_t * minf(ray->length, 1e30f));
    }
    const float faint = 0.003f;
    Vec3 result = vec3_splat(1);
    Stretch stretch = {0};
    float distance = 0;
    for (int i = 0; i < MOST_PIECES && distance < ray->length; i++) {
        stretch = distance < stretch.end ? stretch : medium->type->next_stretch(medium, ray, stretch);
        float length = minf(stretch.end - distance, 1e30f);
        float uncertainty = vec3_largest(sigma_t) * (stretch.high - stretch.low) * length;
        float fraction = minf(PIECE_DEPTH / uncertainty, 1);
        result *= uncertainty > 0 ? cross_piece(medium, ray, distance, length * fraction, uncertainty * fraction, rng)
                                  : vec3_exp(-sigma_t * stretch.low * length);
        distance = fraction < 1 ? distance + length * fraction : stretch.end;
        float survival = vec3_largest(vec3_abs(result)) / faint;
        if (survival < 1 && distance < ray->length) {
            if (rng_float(rng) >= survival) {
                break;
            }
            result /= survival;
        }
    }
    return distance < ray->length ? vec3_splat(0) : result;
}
