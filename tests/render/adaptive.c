#include "render/adaptive.h"
#include "support/near.h"
#include "support/render.h"
#include "support/workspace.h"

TestSuite(adaptive, .init = workspace_open, .fini = workspace_close);

// The left half is plain sky. The right is a ball of smoke.
#define HALF_NOISY                                                                                                     \
    "Camera \"orthographic\"\nFilm \"rgb\" \"integer xresolution\" 64 \"integer yresolution\" 32\n"                    \
    "Integrator \"path\" \"integer maxdepth\" 2\nWorldBegin\nLightSource \"infinite\" \"rgb L\" [1 1 1]\n"             \
    "MakeNamedMedium \"fog\" \"string type\" \"homogeneous\" \"rgb sigma_a\" [1 1 1] \"rgb sigma_s\" [2 2 2]\n"        \
    "MediumInterface \"fog\" \"\"\nMaterial \"interface\"\nTranslate 1 0 3\nShape \"sphere\"\n"

static float relative_error(const Image *got, const Image *wanted) {
    double sum = 0;
    for (size_t i = 0; i < image_area(got) * 3; i++) {
        sum += square(got->pixels[i] - wanted->pixels[i]) / (square(wanted->pixels[i]) + 0.01f);
    }
    return (float)sqrt(sum / (double)(image_area(got) * 3));
}

Test(adaptive, stops_at_the_level_and_spares_clean_pixels) {
    const float level = 0.05f;
    Trace reference = render_text_with(workspace.arena, HALF_NOISY, (JobOptions){.has_seed = true, .seed = 9},
                                       (TraceOptions){.samples = 512});
    Trace trace = render_text_with(workspace.arena, HALF_NOISY, (JobOptions){0}, (TraceOptions){.noise = level});
    float error = relative_error(&trace.picture.color, &reference.picture.color);
    cr_expect(trace.noise <= level && trace.noise > 0.8f * level, "it reports %g", trace.noise);
    cr_expect(error < 1.15f * level && error > 0.5f * level, "the error is %g", error);
    cr_expect_lt(trace.counts.samples, 0.75 * 64 * 32 * trace.passes, "in %u passes", trace.passes);
    expect_relative(picture_mean(&trace.picture.color), picture_mean(&reference.picture.color), 0.005f, "the mean");
}

Test(adaptive, resumes_exactly_from_between_two_reviews) {
    TraceOptions options = {.noise = 0.02f, .samples = 45};
    Trace plain = render_text_with(workspace.arena, HALF_NOISY, (JobOptions){0}, options);
    options.checkpoint = workspace_path("c.sums");
    const int stops[] = {19, 32, 45};
    Trace resumed;
    for (size_t i = 0; i < COUNT_OF(stops); i++) {
        options.samples = stops[i];
        resumed = render_text_with(workspace.arena, HALF_NOISY, (JobOptions){0}, options);
    }
    cr_expect_eq(picture_difference(&resumed.picture.color, &plain.picture.color), 0);
}

Test(adaptive, reviews_come_four_times_a_doubling) {
    const uint32_t reviews[] = {0, 16, 20, 24, 28, 32, 40, 48, 56, 64, 80};
    for (size_t i = 1; i < COUNT_OF(reviews); i++) {
        cr_expect_eq(adaptive_next_review(reviews[i - 1]), reviews[i]);
        cr_expect_eq(adaptive_next_review(reviews[i] - 1), reviews[i]);
    }
}
