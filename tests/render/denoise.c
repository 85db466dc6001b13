#include "render/denoise.h"
#include "math/random.h"
#include "support/near.h"
#include "support/render.h"
#include "support/workspace.h"

#include <stdlib.h>

TestSuite(denoise, .init = workspace_open, .fini = workspace_close);

enum { SIDE = 48, SAMPLES = 16, CAUSTIC_COLUMN = 12, WALL_COLUMN = 30 };

// A chequered floor with a caustic line one pixel wide, and a darker wall. `luck` has a mean of 1.
static FilmSample sample_at(int x, int y, float luck) {
    bool is_wall = x >= WALL_COLUMN;
    Vec3 albedo = vec3(0.9f, 0.8f, 0.7f) * ((x / 2 + y / 2) % 2 ? 1 : 0.6f);
    FilmSample sample = {
        .albedo = albedo, .normal = is_wall ? vec3(1, 0, 0) : vec3(0, 1, 0), .clearness = 1, .depth = 5, .weight = 1};
    sample.light[LAYER_INDIRECT] = albedo * luck * (is_wall ? 0.3f : 0.5f);
    sample.light[LAYER_CAUSTIC] = albedo * (x == CAUSTIC_COLUMN ? 0.1f : 0);
    return sample;
}

static Film empty_film(void) {
    View view = view_default(&workspace.load);
    view.width = view.height = SIDE;
    Film film = film_describe(&view);
    film.wants_features = film.wants_layers = true;
    film_allocate(&film, workspace.arena);
    return film;
}

static Picture make_picture(bool is_noisy) {
    Film film = empty_film();
    Rng rng = rng_seeded(3, 0);
    for (int i = 0; i < SIDE * SIDE * SAMPLES; i++) {
        int x = i % SIDE;
        int y = i / SIDE % SIDE;
        FilmSample sample = sample_at(x, y, is_noisy ? -logf(1 - rng_float(&rng)) : 1);
        film_add(&film, x, y, &sample);
    }
    return film_develop(&film, workspace.arena);
}

static Image built_in(bool is_noisy) {
    Picture picture = make_picture(is_noisy);
    denoise_built_in(&picture, &(Aovs){0}, (Halt){0}, workspace.arena);
    return picture.color;
}

static float rms_error(const Image *got, const Image *wanted) {
    float sum = 0;
    for (size_t i = 0; i < image_area(got) * 3; i++) {
        sum += square(got->pixels[i] - wanted->pixels[i]);
    }
    return sqrtf(sum / (float)(image_area(got) * 3));
}

static float column_mean(const Image *image, int x) {
    return picture_mean_in(image, (float)x / SIDE, 0, (float)(x + 1) / SIDE, 1)[0];
}

Test(denoise, the_built_in_filter_removes_noise_and_keeps_caustics_textures_and_edges) {
    Picture clean = make_picture(false);
    Picture noisy = make_picture(true);
    Image denoised = built_in(true);
    cr_expect_lt(rms_error(&denoised, &clean.color), rms_error(&noisy.color, &clean.color) / 5);
    expect_relative(picture_mean(&denoised), picture_mean(&noisy.color), 0.02f, "the mean");
    // The line is fainter than the noise over it.
    float line = column_mean(&denoised, CAUSTIC_COLUMN) - column_mean(&denoised, CAUSTIC_COLUMN + 1);
    cr_expect_float_eq(line, 0.1f * 0.72f, 0.007f);
    cr_expect_float_eq(column_mean(&denoised, WALL_COLUMN), 0.3f * 0.72f, 0.015f);
}

// A near, pale surface ends on a slant. Beyond it is haze of the same brightness, which hides a white wall.
Test(denoise, a_silhouette_against_haze_gets_no_rim) {
    Film film = empty_film();
    Rng rng = rng_seeded(5, 0);
    for (int i = 0; i < SIDE * SIDE * SAMPLES; i++) {
        int x = i % SIDE, y = i / SIDE % SIDE;
        bool is_near = (float)y + rng_float(&rng) < 20 + 0.13f * (float)x;
        FilmSample sample = {.albedo = vec3_splat(is_near ? 0.7f : 1),
                             .normal = vec3(0, 1, 0),
                             .clearness = is_near,
                             .depth = is_near ? 1 : 50,
                             .weight = 1};
        sample.light[is_near ? LAYER_INDIRECT : LAYER_INSCATTER] = vec3_splat(-0.5f * logf(1 - rng_float(&rng)));
        film_add(&film, x, y, &sample);
    }
    Picture picture = film_develop(&film, workspace.arena);
    denoise_built_in(&picture, &(Aovs){0}, (Halt){0}, workspace.arena);
    float squares = 0;
    for (int x = 0; x < SIDE; x++) {
        squares += square(*image_pixel(&picture.color, x, (int)(20 + 0.13f * (float)x)) - 0.5f);
    }
    cr_expect_lt(sqrtf(squares / SIDE), 0.05f, "%g, where the noise is 0.125", sqrtf(squares / SIDE));
}

Test(denoise, a_clean_picture_stays_as_it_is) {
    Picture clean = make_picture(false);
    Image denoised = built_in(false);
    cr_expect_lt(picture_difference(&denoised, &clean.color), 1e-3f);
}

Test(denoise, a_library_that_does_not_load_gives_way_to_the_built_in_filter) {
    setenv("SHOAL_OIDN", workspace_write("broken.so", "not a library"), true);
    Picture noisy = make_picture(true);
    denoise_picture(&noisy, &(Aovs){0}, 1, workspace.arena, &workspace.diag);
    cr_expect_not_null(strstr(workspace.messages, "cannot load Open Image Denoise"));
    expect_message("built-in filter");
    Image wanted = built_in(true);
    cr_expect_eq(picture_difference(&noisy.color, &wanted), 0);
}

Test(denoise, open_image_denoise_removes_noise_where_it_is_installed) {
    Picture clean = make_picture(false);
    Picture noisy = make_picture(true);
    Image denoised;
    if (!denoise_with_oidn(&noisy, 1, workspace.arena, &workspace.diag, &denoised)) {
        cr_assert_eq(workspace.diag.warnings, 0, "%s", workspace.messages);
        cr_skip_test("Open Image Denoise is not installed");
    }
    cr_expect_lt(rms_error(&denoised, &clean.color), rms_error(&noisy.color, &clean.color) / 2);
}

Test(denoise, a_glint_stays_in_its_pixel) {
    enum { AT = 20, GLINT = 2000 };
    Image plain = built_in(true);
    Picture picture = make_picture(true);
    vec3_store(image_pixel(&picture.color, AT, AT), vec3_splat(GLINT));
    vec3_store(image_pixel(&picture.layers[LAYER_DIRECT], AT, AT), vec3_splat(GLINT));
    image_pixel(&picture.layer_variance, AT, AT)[LAYER_DIRECT] = square(GLINT);
    denoise_built_in(&picture, &(Aovs){0}, (Halt){0}, workspace.arena);
    cr_expect_float_eq(*image_pixel(&picture.color, AT, AT), GLINT, 2);
    for (int x = AT + 1; x < AT + 6; x++) {
        cr_expect_float_eq(*image_pixel(&picture.color, x, AT), *image_pixel(&plain, x, AT), 0.1f);
    }
}
