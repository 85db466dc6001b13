#include "math/noise.h"
#include "math/random.h"

#include <criterion/criterion.h>

enum { SAMPLES = 100000 };

static Vec3 random_point(Rng *rng) {
    return 200 * rng_vec4(rng) - 100;
}

Test(noise, has_its_stated_mean_and_spread_and_no_grain) {
    Rng rng = rng_seeded(1, 0);
    double sum = 0;
    double squares = 0;
    double faded_turbulence = 0;
    double correlations[3] = {0};
    for (int i = 0; i < SAMPLES; i++) {
        Vec3 point = random_point(&rng);
        float value = noise_gradient(point, 0);
        sum += value;
        squares += value * value;
        faded_turbulence += noise_turbulence(point, 3, 0) - noise_turbulence(point, 3, 10);
        for (int axis = 0; axis < 3; axis++) {
            correlations[axis] += value * noise_gradient(point + 2 * vec3(axis == 0, axis == 1, axis == 2), 0);
        }
    }
    cr_expect_float_eq(sum / SAMPLES, 0, 0.003);
    cr_expect_float_eq(sqrt(squares / SAMPLES), 0.27, 0.01, "%g", sqrt(squares / SAMPLES));
    cr_expect_float_eq(faded_turbulence / SAMPLES, 0, 0.003, "%g", faded_turbulence / SAMPLES);
    for (int axis = 0; axis < 3; axis++) {
        cr_expect_float_eq(correlations[axis] / squares, 0, 0.015);
    }
}

Test(noise, is_continuous_across_cells_octave_counts_and_widths) {
    Rng rng = rng_seeded(2, 0);
    const float step = 1e-4f;
    float worst = 0;
    for (int i = 0; i < 3000; i++) {
        Vec3 point = random_point(&rng) / 20;
        point[i % 3] = floorf(point[i % 3]);
        float octaves = (float)(1 + i % 10);
        worst = maxf(worst, fabsf(noise_fbm(point - step, 4, 0) - noise_fbm(point + step, 4, 0)));
        worst = maxf(worst, fabsf(noise_fbm(point, octaves, 0) - noise_fbm(point, octaves + step, 0)));
        worst = maxf(worst, fabsf(noise_fbm(point, 5, 0.75f - step) - noise_fbm(point, 5, 0.75f + step)));
        worst = maxf(worst, fabsf(noise_voronoi(point - step) - noise_voronoi(point + step)));
    }
    cr_expect_lt(worst, 30 * step);
}

Test(noise, ranges_hold_it_and_shrink_with_the_box) {
    Rng rng = rng_seeded(3, 0);
    const int boxes = 3000;
    float outside = 0;
    float small_widths = 0;
    for (int i = 0; i < boxes; i++) {
        Vec3 corner = random_point(&rng);
        Vec3 size = rng_vec4(&rng) * (i % 2 ? 1.2f : 0.2f);
        float octaves = 1 + 0.7f * (float)(i % 5);
        NoiseRange range = noise_fbm_range((Bounds){corner, corner + size}, octaves);
        for (int sample = 0; sample < 20; sample++) {
            float value = noise_fbm(corner + size * rng_vec4(&rng), octaves, 0);
            outside = maxf(outside, maxf(range.low - value, value - range.high));
        }
        range = noise_fbm_range((Bounds){corner, corner + 0.1f}, 1);
        small_widths += range.high - range.low;
    }
    cr_expect_eq(outside, 0);
    cr_expect_lt(small_widths / (float)boxes, 0.4f);
}

// With one site in each unit cube, a small ball holds a site as often as its volume says.
Test(noise, voronoi_has_one_site_a_cell) {
    Rng rng = rng_seeded(4, 0);
    const float radius = 0.2f;
    int near = 0;
    int changes_inside_a_cell = 0;
    double cell_sum = 0;
    for (int i = 0; i < SAMPLES; i++) {
        Vec3 point = random_point(&rng);
        near += noise_voronoi(point) < radius;
        cell_sum += noise_voronoi_cell(point);
        bool is_inside = noise_voronoi_edge(point) > 0.05f && noise_voronoi(point) < 0.9f;
        changes_inside_a_cell += is_inside && noise_voronoi_cell(point) != noise_voronoi_cell(point + 0.01f);
    }
    cr_expect_float_eq((float)near / SAMPLES, 4 * PI / 3 * radius * radius * radius, 0.002);
    cr_expect_float_eq(cell_sum / SAMPLES, 0.5, 0.005);
    cr_expect_eq(changes_inside_a_cell, 0);
}

// The value that Perlin's own program is known by. Its corners use none of the gradients that pbrt changes.
Test(noise, the_reference_is_perlins) {
    cr_expect_float_eq(noise_reference(vec3(3.14f, 42, 7)), 0.13691995878400012, 1e-6);
    cr_expect_eq(noise_reference(vec3(0.25f, 0.5f, 0.75f)), noise_reference(vec3(256.25f, -255.5f, 0.75f)));
}
