// Where photons start: the lights' charts, and the guide over them.
#include "integrators/scenes.h"

#include "integrators/photon/guide.h"
#include "lights/emission.h"
#include "math/sampler.h"

TestSuite(photon_emission, .init = workspace_open, .fini = workspace_close);

static const Bounds REACH = {{-4, -4, -4}, {4, 4, 4}};

// Returns the mean power of photons that are spread evenly over the charts. Each must be found again where it began.
static float emit(const char *light, bool must_cross_ball) {
    enum { PHOTONS = 400000 };
    const Scene *scene = load_scene(TEXT("WorldBegin %s", light));
    const Charts *charts = charts_create(scene->lights, vec3(0.3f, -0.2f, 0.1f), REACH, workspace.arena);
    cr_assert_eq(charts_count(charts), 2);
    Rng rng = rng_seeded(3, 0);
    double power = 0;
    int strays = 0;
    for (int i = 0; i < PHOTONS; i++) {
        Vec4 u = 2 * unit_from_bits4(sobol_point((uint32_t)i / 2, 5)) - 1;
        Emission emission;
        if (!charts_sample_emission(charts, i % 2, (Vec2){u[0], u[1]}, rng_vec4(&rng), 0, true, &emission)) {
            continue;
        }
        Arrival arrival = {ray_at(&emission.ray, 0.01f), -emission.ray.direction,
                           emission.behind + emission.gap + 0.01f};
        EmissionPdf pdf = charts_pdf_emission(charts, charts_find(charts, emission.source, true), &arrival, true);
        strays += !(pdf.per_area > 0 && pdf.chart == i % 2 && hypotf(pdf.point.x - u[0], pdf.point.y - u[1]) < 1e-3f);
        if (!must_cross_ball || vec3_length(vec3_cross(emission.ray.origin, emission.ray.direction)) < 2) {
            power += 8.0 * emission.power[1] / PHOTONS;
        }
    }
    cr_expect_lt(strays, PHOTONS / 500, "%d strays of %s", strays, light);
    return (float)power;
}

Test(photon_emission, lights_give_off_their_whole_power) {
    const char *const lights[] = {
        "LightSource 'point' 'point3 from' [1 2 0] 'float power' 7",
        "LightSource 'point' 'point3 from' [0.3 -0.2 0.1] 'float power' 7 'float radius' 0.2",
        "LightSource 'spot' 'point3 from' [1 2 0] 'point3 to' [2 2 1] 'float power' 7",
        "Translate 1 1 0 AreaLightSource 'diffuse' 'float power' 7 Shape 'sphere' 'float radius' 0.5",
        "Scale 1 0.4 2 AreaLightSource 'diffuse' 'float power' 7 Shape 'sphere'",
        TEXT("AreaLightSource 'diffuse' 'float power' 3.5 %s", level(1, 2)),
        TEXT("AreaLightSource 'diffuse' 'float power' 3.5 'bool twosided' true %s", level(1, 0.1)),
    };
    for (size_t i = 0; i < COUNT_OF(lights); i++) {
        cr_expect_float_eq(emit(lights[i], false), 7, 0.07f, "%s", lights[i]);
    }
}

// The power that crosses a ball of radius 2.
Test(photon_emission, far_lights_give_their_irradiance) {
    const struct {
        const char *light;
        float irradiance;
    } cases[] = {
        {"LightSource 'distant' 'point3 from' [1 2 3] 'point3 to' [0 0 0]", 1},
        {"LightSource 'distant' 'point3 from' [1 2 0] 'point3 to' [0 0 0] 'float angle' 20",
         2 / (1 + cosf(radians(10)))},
        {"LightSource 'infinite'", 4 * PI},
        {"LightSource 'infinite' 'string program' 'view_dir x 0 max 8 pow'", 2 * PI / 9},
        {"Translate 6e5 8e5 0 AreaLightSource 'diffuse' 'rgb L' [1e4 1e4 1e4] Shape 'sphere' 'float radius' 1e4", PI},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        float got = emit(cases[i].light, true) / (4 * PI);
        cr_expect_float_eq(got, cases[i].irradiance, 0.025f * cases[i].irradiance, "%g from %s", got, cases[i].light);
    }
}

static GuideMarks marks_about(Vec2 center, float side, int chart, Rng *rng) {
    GuideMarks marks = {0};
    for (int i = 0; i < 500; i++) {
        Vec4 u = (rng_vec4(rng) - 0.5f) * side;
        ARRAY_PUSH(workspace.arena, &marks, (GuideMark){{center.x + u[0], center.y + u[1]}, 1, side / 30, chart});
    }
    return marks;
}

Test(photon_emission, a_guide_draws_points_with_the_density_that_it_states) {
    enum { PHOTONS = 1 << 18, BINS = 8, STEPS = 128 };
    Rng rng = rng_seeded(4, 0);
    Guide guide = guide_create(2, marks_about((Vec2){0.1f, -0.3f}, 0.6f, 1, &rng),
                               marks_about((Vec2){-0.5f, 0.5f}, 0.9f, 0, &rng), workspace.arena);
    int counts[2][BINS][BINS] = {0};
    for (int i = 0; i < PHOTONS; i++) {
        GuideSample sample = guide_sample(&guide, i, PHOTONS, (Vec2){0.3f, 0.7f});
        counts[sample.chart][(int)((sample.point.x + 1) * BINS / 2)][(int)((sample.point.y + 1) * BINS / 2)]++;
    }
    double chi_square = 0;
    for (int bin = 0; bin < 2 * BINS * BINS; bin++) {
        int chart = bin / (BINS * BINS), x = bin / BINS % BINS, y = bin % BINS;
        double expected = 0;
        for (int i = 0; i < STEPS * STEPS; i++) {
            int row = i / STEPS;
            Vec2 point = {((float)(x * STEPS + i % STEPS) + 0.5f) * 2 / (BINS * STEPS) - 1,
                          ((float)(y * STEPS + row) + 0.5f) * 2 / (BINS * STEPS) - 1};
            expected += guide_density(&guide, chart, point) * square(2.0f / (BINS * STEPS)) * PHOTONS;
        }
        cr_assert_gt(expected, 5, "every place keeps some photons");
        chi_square += pow(counts[chart][x][y] - expected, 2) / expected;
    }
    cr_expect_lt(chi_square, 2 * BINS * BINS);
}

Test(photon_emission, a_guide_finds_a_millionth_of_a_charts_width) {
    Rng rng = rng_seeded(5, 0);
    Guide guide = guide_create(1, marks_about((Vec2){0, 0}, 2e-6f, 0, &rng), (GuideMarks){0}, workspace.arena);
    int inside = 0;
    for (int i = 0; i < 1000; i++) {
        Vec2 point = guide_sample(&guide, i, 1000, (Vec2){0.5f, 0.5f}).point;
        inside += fabsf(point.x) < 1e-6f && fabsf(point.y) < 1e-6f;
    }
    cr_expect_gt(inside, 250);
}
