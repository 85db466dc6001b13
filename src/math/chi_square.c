#include "math/chi_square.h"

#include "math/random.h"

enum { RINGS = 16, SECTORS = 16, CELLS = RINGS * SECTORS };
enum { DEEPEST_SPLIT = 9, LEAST_EXPECTED = 10, POLAR_STRIPS = 128 };

// A patch of the sphere, in polar angle and azimuth.
typedef struct Patch {
    double polar, azimuth, polar_size, azimuth_size;
} Patch;

// Gauss's rule with two points on each axis.
static double estimate(const SphereSampler *sampler, Patch patch) {
    const double nodes[2] = {0.2113248654, 0.7886751346};
    double sum = 0;
    for (int i = 0; i < 2; i++) {
        float polar = (float)(patch.polar + nodes[i] * patch.polar_size);
        float sine = sinf(polar);
        for (int j = 0; j < 2; j++) {
            float azimuth = (float)(patch.azimuth + nodes[j] * patch.azimuth_size);
            sum += sine * sampler->pdf(sampler->data, vec3(sine * cosf(azimuth), sine * sinf(azimuth), cosf(polar)));
        }
    }
    return sum * patch.polar_size * patch.azimuth_size / 4;
}

// Splits a patch `forced` times, and further while its quarters disagree with `whole`, its own estimate.
// NOLINTNEXTLINE(misc-no-recursion): at most DEEPEST_SPLIT deep
static double integrate(const SphereSampler *sampler, Patch patch, double whole, double tolerance, int forced,
                        int depth) {
    Patch quarters[4];
    double parts[4];
    double sum = 0;
    for (int i = 0; i < 4; i++) {
        quarters[i] = (Patch){patch.polar, patch.azimuth, patch.polar_size / 2, patch.azimuth_size / 2};
        quarters[i].polar += i & 1 ? quarters[i].polar_size : 0;
        quarters[i].azimuth += i & 2 ? quarters[i].azimuth_size : 0;
        parts[i] = estimate(sampler, quarters[i]);
        sum += parts[i];
    }
    if (depth == DEEPEST_SPLIT || (depth >= forced && !(fabs(sum - whole) > tolerance))) {
        return sum;
    }
    sum = 0;
    for (int i = 0; i < 4; i++) {
        sum += integrate(sampler, quarters[i], parts[i], tolerance / 1.5, forced, depth + 1);
    }
    return sum;
}

static double expected_in(const SphereSampler *sampler, int cell, int observed, int sample_count) {
    int ring = cell / SECTORS;
    int sector = cell % SECTORS;
    Patch patch = {ring * M_PI / RINGS, sector * 2 * M_PI / SECTORS, M_PI / RINGS, 2 * M_PI / SECTORS};
    double noise = sqrt(observed + 1.0);
    double tolerance = 0.02 * noise / sample_count;
    int strips = ring == 0 || ring == RINGS - 1 ? POLAR_STRIPS : 1; // lobes about the axis have their peak there
    double expected = 0;
    for (int i = 0; i < strips; i++) {
        Patch strip = {patch.polar + i * patch.polar_size / strips, patch.azimuth, patch.polar_size / strips,
                       patch.azimuth_size};
        expected += sample_count * integrate(sampler, strip, estimate(sampler, strip), tolerance, 0, 0);
    }
    // A peak or an edge may have slipped between the points: look closely before blaming the sampler.
    if (fabs(expected - observed) > 2.5 * noise && strips == 1) {
        expected = sample_count * integrate(sampler, patch, estimate(sampler, patch), tolerance, 4, 0);
    }
    return expected;
}

static int cell_of(Vec3 direction) {
    float azimuth = atan2f(direction[1], direction[0]);
    int sector = (int)((azimuth < 0 ? azimuth + 2 * PI : azimuth) * (SECTORS / (2 * PI)));
    int ring = (int)(acosf(clampf(direction[2], -1, 1)) * (RINGS / PI));
    return clampi(ring, 0, RINGS - 1) * SECTORS + clampi(sector, 0, SECTORS - 1);
}

// The cube root of chi-square is close to normal (Wilson and Hilferty 1931).
static double upper_tail(double statistic, int freedom) {
    double variance = 2.0 / (9 * freedom);
    return 0.5 * erfc((cbrt(statistic / freedom) - 1 + variance) / sqrt(2 * variance));
}

ChiSquare chi_square_sphere(SphereSampler sampler, int sample_count, uint32_t seed) {
    int observed[CELLS] = {0};
    Rng rng = rng_seeded(seed, 0);
    for (int i = 0; i < sample_count; i++) {
        Vec3 u = {0};
        for (int axis = 0; axis < 3; axis++) {
            u[axis] = rng_float(&rng);
        }
        Vec3 direction;
        if (sampler.sample(sampler.data, u, &direction) && vec3_is_finite(direction)) {
            observed[cell_of(direction)]++;
        }
    }

    // Cells that expect too few samples for the test are pooled into one.
    ChiSquare result = {0};
    double statistic = 0;
    double pool_excess = 0;
    double pool_expected = 0;
    int freedom = 1;
    for (int cell = 0; cell < CELLS; cell++) {
        double expected = expected_in(&sampler, cell, observed[cell], sample_count);
        double excess = observed[cell] - expected;
        result.claimed += expected / sample_count;
        result.produced += (double)observed[cell] / sample_count;
        if (expected < LEAST_EXPECTED) {
            pool_excess += excess;
            pool_expected += expected;
        } else {
            statistic += excess * excess / expected;
            freedom++;
        }
    }
    statistic += pool_excess * pool_excess / fmax(pool_expected, LEAST_EXPECTED);
    result.p_value = isfinite(statistic) ? upper_tail(statistic, freedom) : 0;
    return result;
}
