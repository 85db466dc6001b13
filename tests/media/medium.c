#include "media/medium.h"

#include "math/stream.h"
#include "shaderlang/graph.h"
#include "support/near.h"
#include "support/workspace.h"

TestSuite(medium, .init = workspace_open, .fini = workspace_close);

enum { TRIES = 100000 };

static const Medium *try_medium(const char *type, const char *text) {
    Params params = {0};
    cr_assert(params_from_text(text, workspace.arena, &workspace.diag, &params));
    workspace.load.graph = graph_create(workspace.arena);
    Transform identity = transform_identity();
    return medium_create(&workspace.load, type, &params, &identity);
}

static const Medium *make_medium(const char *type, const char *text) {
    const Medium *medium = try_medium(type, text);
    cr_assert(medium, "%s", workspace.messages);
    return medium;
}

typedef struct Budget {
    Vec3 crossed, scattered, emitted;
} Budget;

// By the midpoint rule, in fine steps.
static Budget true_budget(const Medium *medium, const Ray *ray) {
    enum { STEPS = 4000 };
    Budget budget = {.crossed = vec3_splat(1)};
    float step = ray->length / STEPS;
    for (int i = 0; i < STEPS; i++) {
        MediumPoint point = medium_at(medium, ray_at(ray, ((float)i + 0.5f) * step), 0, true);
        Vec3 half = vec3_exp(-0.5f * step * (point.sigma_a + point.sigma_s));
        budget.scattered += budget.crossed * half * point.sigma_s * step;
        budget.emitted += budget.crossed * half * point.emitted * step;
        budget.crossed *= half * half;
    }
    return budget;
}

static void expect_unbiased(const Medium *medium, Ray ray) {
    Budget flown = {0};
    Vec3 marched = vec3_splat(0);
    Vec3 forced = vec3_splat(0);
    Stream stream = {1};
    for (int i = 0; i < TRIES; i++) {
        Flight flight = {vec3(1, 0.5f, 2), stream_float(&stream, true), stream_bits(&stream, true)};
        DistanceSample drawn = medium_sample_distance(medium, &ray, &flight, true);
        *(drawn.scattered ? &flown.scattered : &flown.crossed) += drawn.weight;
        flown.emitted += drawn.emitted;
        flight = (Flight){vec3_splat(1), stream_float(&stream, true), stream_bits(&stream, true), .must_scatter = true};
        drawn = medium_sample_distance(medium, &ray, &flight, true);
        forced += drawn.scattered ? drawn.weight : vec3_splat(0);
        marched += medium_transmittance(medium, &ray, stream_bits(&stream, true), true);
    }
    Budget truth = true_budget(medium, &ray);
    expect_near(marched / TRIES, truth.crossed, 0.004f, "transmittance");
    expect_near(flown.crossed / TRIES, truth.crossed, 0.008f, "flights that cross");
    expect_near(flown.scattered / TRIES, truth.scattered, 0.008f, "flights that scatter");
    expect_near(forced / TRIES, truth.scattered, 0.008f, "flights made to scatter");
    expect_near(flown.emitted / TRIES, truth.emitted, 0.008f, "emission");
}

static const Ray through_unit_box = {{-0.5f, -0.1f, 0.2f}, {0.8f, 0.48f, 0.36f}, 2.5f, 0};

Test(medium, homogeneous_is_unbiased) {
    expect_unbiased(
        make_medium("homogeneous", "\"rgb sigma_a\" [0.3 0 0.1] \"rgb sigma_s\" [0 0.5 1] \"rgb Le\" [1 1 1]"),
        through_unit_box);
}

Test(medium, a_ray_of_no_length_scatters_nothing) {
    const Medium *media[] = {make_medium("homogeneous", ""), make_medium("water", "\"string density\" \"position x\"")};
    for (size_t i = 0; i < 2 * COUNT_OF(media); i++) {
        Ray ray = {{1, 0, 0}, {1, 0, 0}, i % 2 ? 1e-42f : 0};
        DistanceSample drawn =
            medium_sample_distance(media[i / 2], &ray, &(Flight){vec3_splat(1), 0.5f, .must_scatter = true}, true);
        expect_near(drawn.scattered ? drawn.weight : vec3_splat(0), vec3_splat(0), 1e-20f, "its weight");
    }
}

Test(medium, a_density_program_is_unbiased) {
    const char *programs[] = {"position x 3 *", "position x 9 * sin 8 *", "position 5 * noise 6 * 1 +",
                              "position x 4 * exp 0.1 *"};
    for (size_t i = 0; i < COUNT_OF(programs); i++) {
        expect_unbiased(make_medium("water", arena_format(workspace.arena, "\"string density\" \"%s\"", programs[i])),
                        through_unit_box);
    }
}

Test(medium, grids_and_clouds_are_unbiased) {
    Rng rng = rng_seeded(4, 4);
    const char *numbers = "";
    for (int i = 0; i < 3 * 20 * 9 * 2; i++) {
        numbers = arena_format(workspace.arena, "%s %.2f", numbers, i % 20 < 9 ? 0 : 2 * rng_float(&rng));
    }
    const char *size = "\"integer nx\" 20 \"integer ny\" 9 \"integer nz\"";
    expect_unbiased(make_medium("uniformgrid",
                                arena_format(workspace.arena,
                                             "%s 6 \"float density\" [%s] \"rgb sigma_s\" [0.2 1 2] \"rgb Le\" [1 1 1]",
                                             size, numbers)),
                    through_unit_box);
    expect_unbiased(make_medium("rgbgrid", arena_format(workspace.arena, "%s 2 \"rgb sigma_a\" [%s] \"rgb Le\" [%s]",
                                                        size, numbers, numbers)),
                    through_unit_box);
    expect_unbiased(make_medium("cloud", ""), through_unit_box);
}

Test(medium, jerlov_types_have_their_published_coefficients) {
    const Medium *water = make_medium("water", "\"string jerlov\" \"3C\"");
    expect_near(water->sigma_a, vec3(0.328f, 0.128f, 0.2f), 0, "absorption");
    expect_near(water->sigma_s, vec3(0.621f, 0.644f, 0.686f), 0, "scattering");
}

Test(medium, an_endless_ray_ends) {
    Ray ray = {vec3_splat(0), vec3(0, 1, 0), INFINITY, 0};
    expect_near(medium_transmittance(make_medium("water", "\"string density\" \"position y -\""), &ray, 1, true),
                vec3_splat(1), 0, "clear");
    expect_near(medium_transmittance(make_medium("water", "\"string density\" \"position y\""), &ray, 2, true),
                vec3_splat(0), 1e-6f, "murky");
}

Test(medium, a_grid_of_the_wrong_size_is_refused) {
    cr_expect_null(try_medium("uniformgrid", "\"integer nx\" 3 \"float density\" [1 2]"));
    expect_message("3 x 1 x 1 cells need 3");
}
