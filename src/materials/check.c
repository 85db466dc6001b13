// The tests of one material.
#include "materials/check.h"

#include "materials/type.h"
#include "math/chi_square.h"
#include "math/random.h"
#include "math/warp.h"

enum { SAMPLES = 20000, CLOSE_LOOK_EVERY = 8 };

// A lobe whose density falls steeply within this many radians is too narrow for the tests to resolve.
#define NARROW_ANGLE 0.008f
#define TOLERANCE 0.01f

// One material from one view.
typedef struct Trial {
    const Material *material;
    bool is_physical;
    Vec3 view;
    Bsdf bsdf;
    Arena *arena;
    const char *faults[MATERIAL_TESTS]; // the first of each
} Trial;

typedef struct Sums {
    double all[3], squares[3], perfect[3], perfect_squares[3];
    int narrow;
} Sums;

const char *material_test_name(MaterialTest test) {
    static const char *const names[MATERIAL_TESTS] = {"valid numbers", "white furnace", "chi-square", "sample weights",
                                                      "reciprocity"};
    return names[test];
}

Surface material_test_surface(Vec3 view) {
    Vec3 up = vec3(0, 0, 1);
    return (Surface){.geom_normal = up,
                     .normal = up,
                     .view = view,
                     .dpdu = vec3(1, 0, 0),
                     .dpdv = vec3(0, 1, 0),
                     .uv = {0.3f, 0.3f},
                     .color = vec3_splat(1)};
}

static void shade(const Material *material, Vec3 view, Bsdf *bsdf) {
    Surface surface = material_test_surface(view);
    material_bsdf(material, &surface, 0.5f, bsdf);
}

static void require(Trial *trial, MaterialTest test, bool holds, const char *fault) {
    if (!holds && !trial->faults[test]) {
        trial->faults[test] = fault;
    }
}

static bool is_light(Vec3 color) {
    return vec3_is_finite(color) && mask_all(color >= 0);
}

static bool agree(Vec3 a, Vec3 b) {
    return mask_all(vec3_abs(a - b) <= TOLERANCE * vec3_max(a, b) + 1e-4f);
}

static void check_valid(Trial *trial, const BsdfSample *sample) {
    bool crosses = sample->direction[2] * trial->view[2] < 0;
    require(trial, TEST_VALID, fabsf(vec3_length(sample->direction) - 1) < 1e-3f, "a direction is not of unit length");
    require(trial, TEST_VALID, is_light(sample->weight), "a sample's weight is negative, infinite or NaN");
    require(trial, TEST_VALID, !(sample->lobes & ~(trial->bsdf.lobes & trial->material->lobes)),
            "a sample is of a kind that was not declared, such as one that crosses an opaque surface");
    require(trial, TEST_VALID, sample->direction[2] == 0 || crosses == ((sample->lobes & LOBE_TRANSMIT) != 0),
            "a sample leaves on the wrong side");
}

static bool is_in_narrow_lobe(const Trial *trial, const BsdfSample *sample, float turns) {
    Frame frame = frame_about(sample->direction);
    Vec3 beside = frame_to_world(&frame, warp_direction(cosf(NARROW_ANGLE), turns));
    return bsdf_eval(&trial->bsdf, beside).pdf < 0.3f * sample->pdf;
}

static void check_rough(Trial *trial, const BsdfSample *sample) {
    BsdfValue value = bsdf_eval(&trial->bsdf, sample->direction);
    Vec3 power = value.value * square(sample->eta);
    require(trial, TEST_WEIGHTS, agree(vec3_splat(value.pdf), vec3_splat(sample->pdf)), "a sample's pdf is not eval's");
    require(trial, TEST_WEIGHTS, agree(power / value.pdf, sample->weight), "a sample's weight is not value over pdf");
    // No material is reciprocal about a normal that is not the surface's.
    if (!trial->bsdf.is_tilted && !trial->material->type->is_one_way &&
        (trial->is_physical || !(sample->lobes & LOBE_TRANSMIT))) {
        Bsdf reversed;
        shade(trial->material, sample->direction, &reversed);
        Vec3 backward = bsdf_eval(&reversed, trial->view).value / fabsf(trial->view[2]);
        require(trial, TEST_RECIPROCITY, agree(power / fabsf(sample->direction[2]), backward),
                "the BSDF changes when the view and the light are swapped");
    }
}

static void check_anywhere(Trial *trial, Vec3 direction) {
    BsdfValue value = bsdf_eval(&trial->bsdf, direction);
    require(trial, TEST_VALID, is_light(value.value) && is_light(vec3_splat(value.pdf)),
            "eval gives a value or pdf that is negative, infinite or NaN");
    require(trial, TEST_WEIGHTS, value.pdf > 0 || !mask_any(value.value > 1e-6f),
            "eval gives light in a direction that is never sampled");
}

static Sums take_samples(Trial *trial, uint32_t seed) {
    Sums sums = {0};
    Rng rng = rng_seeded(seed, 1);
    for (int i = 0; i < SAMPLES; i++) {
        Vec4 u = rng_vec4(&rng);
        u[2] = minf(((float)i + u[2]) / SAMPLES, ONE_BELOW);
        bool looks_closely = i % CLOSE_LOOK_EVERY == 0;
        if (looks_closely) {
            check_anywhere(trial, warp_sphere(u[0], u[1]));
        }
        BsdfSample sample;
        if (!bsdf_sample(&trial->bsdf, u, TRANSPORT_PHOTON, &sample)) {
            continue;
        }
        check_valid(trial, &sample);
        // Near the horizon, single precision is not enough for a close look.
        if (looks_closely && (sample.lobes & LOBE_NON_DELTA) && fabsf(sample.direction[2]) > 0.02f) {
            if (is_in_narrow_lobe(trial, &sample, u[3])) {
                sums.narrow++;
            } else {
                check_rough(trial, &sample);
            }
        }
        for (int channel = 0; channel < 3; channel++) {
            double weight = sample.weight[channel];
            double perfect = sample.lobes & LOBE_SPECULAR ? weight : 0;
            sums.all[channel] += weight / SAMPLES;
            sums.squares[channel] += weight * weight / SAMPLES;
            sums.perfect[channel] += perfect / SAMPLES;
            sums.perfect_squares[channel] += perfect * perfect / SAMPLES;
        }
    }
    return sums;
}

// Four standard errors of a mean, and a little for rounding and tables.
static double margin(double mean, double mean_square) {
    return 4 * sqrt(fmax(mean_square - mean * mean, 0) / SAMPLES) + 0.003;
}

static void check_sums(Trial *trial, const Sums *sums, MaterialReport *report) {
    SpecularLobes lobes = bsdf_specular(&trial->bsdf);
    Vec3 perfect = lobes.reflected.weight + lobes.transmitted.weight;
    if (lobes.reflected.lobes) {
        check_valid(trial, &lobes.reflected);
    }
    if (lobes.transmitted.lobes) {
        check_valid(trial, &lobes.transmitted);
    }
    for (int channel = 0; channel < 3; channel++) {
        double sampled = sums->perfect[channel];
        require(trial, TEST_WEIGHTS,
                fabs(sampled - perfect[channel]) <= margin(sampled, sums->perfect_squares[channel]),
                "samples of the perfect lobes do not add up to those lobes' fractions");
        double returned = sums->all[channel];
        if (trial->is_physical) {
            report->brightest = maxf((float)returned, report->brightest);
            if (returned > 1 + margin(returned, sums->squares[channel])) {
                require(trial, TEST_FURNACE, false, arena_format(trial->arena, "returns %.3f of the light", returned));
            }
        }
    }
}

static bool sample_rough(const void *bsdf, Vec3 u, Vec3 *direction) {
    BsdfSample sample = {0};
    bool is_non_delta = bsdf_sample(bsdf, u, TRANSPORT_CAMERA, &sample) && (sample.lobes & LOBE_NON_DELTA);
    *direction = sample.direction;
    return is_non_delta;
}

static float pdf_rough(const void *bsdf, Vec3 direction) {
    return bsdf_eval(bsdf, direction).pdf;
}

static void check_density(Trial *trial, uint32_t seed) {
    ChiSquare result = chi_square_sphere((SphereSampler){sample_rough, pdf_rough, &trial->bsdf}, SAMPLES, seed);
    if (result.p_value < CHI_SQUARE_LEAST_P) {
        trial->faults[TEST_CHI_SQUARE] = arena_format(
            trial->arena,
            "samples do not follow the pdf (p = %.1g; the pdf adds up to %.3f, and %.3f of the tries give a direction)",
            result.p_value, result.claimed, result.produced);
    }
}

void material_check(const Material *material, bool is_physical, const char *label, Arena *arena,
                    MaterialReport *report) {
    static const float view_degrees[] = {10, 55, 84, 150};
    for (uint32_t i = 0; i < COUNT_OF(view_degrees); i++) {
        Vec3 view = warp_direction(cosf(radians(view_degrees[i])), 0.1f + 0.2f * (float)i);
        Trial trial = {.material = material, .is_physical = is_physical, .view = view, .arena = arena};
        shade(material, view, &trial.bsdf);
        uint32_t seed = (uint32_t)report->tests[TEST_VALID].runs;
        Sums sums = take_samples(&trial, seed);
        check_sums(&trial, &sums, report);
        bool is_broad = sums.narrow * CLOSE_LOOK_EVERY < SAMPLES / 200;
        if (is_broad && (trial.bsdf.lobes & LOBE_NON_DELTA)) {
            check_density(&trial, seed);
        }
        for (int test = 0; test < MATERIAL_TESTS; test++) {
            TestOutcome *outcome = &report->tests[test];
            outcome->runs += (test != TEST_CHI_SQUARE || is_broad) && (test != TEST_FURNACE || is_physical);
            if (trial.faults[test] && outcome->failures++ == 0) {
                outcome->first_failure = arena_format(arena, "%s, seen %g degrees from the normal, with %s",
                                                      trial.faults[test], view_degrees[i], label);
            }
        }
    }
}
