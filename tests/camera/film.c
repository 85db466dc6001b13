#include "camera/film.h"
#include "math/spectrum.h"
#include "support/near.h"
#include "views.h"

TestSuite(film, .init = workspace_open, .fini = workspace_close);

#define SMALL "\"integer xresolution\" 10 \"integer yresolution\" 7 "

static Film film_of(const View *view) {
    Film film = film_describe(view);
    film.wants_layers = film.wants_features = true;
    film_allocate(&film, workspace.arena);
    return film;
}

static Vec3 exposed(const View *view, Vec3 radiance) {
    Film film = film_of(view);
    film_add(&film, 0, 0, &(FilmSample){.light = {radiance}, .weight = 1});
    return film_color(&film, 0, 0);
}

Test(film, pixels_follow_speed_and_shutter_time) {
    View view = view_of("perspective", "\"float shutterclose\" 0.25", SMALL "\"float iso\" 200");
    expect_relative(exposed(&view, vec3(2, 1, 0.5f)), vec3(1, 0.5f, 0.25f), 1e-6f, "pbrt-v4");
    cr_assert(view_set_film(&view, &workspace.load, "image", parsed(SMALL "\"float scale\" 3")));
    expect_relative(exposed(&view, vec3(2, 1, 0.5f)), vec3(6, 3, 1.5f), 1e-6f, "pbrt-v3");
}

Test(film, the_limit_on_a_sample_keeps_its_hue) {
    View view = view_of("perspective", "", SMALL "\"float iso\" 200 \"float maxcomponentvalue\" 10");
    const float sensor_x = 0.4124f * 10 + 0.3576f * 5 + 0.1805f; // pbrt-v4 limits the sensor's XYZ
    expect_relative(exposed(&view, vec3(50, 25, 5)), vec3(10, 5, 1) * 10 / sensor_x, 2e-4f, "a firefly");
    expect_relative(exposed(&view, vec3(4, 2, 1)), vec3(8, 4, 2), 1e-5f, "a plain sample");
}

Test(film, white_balance_makes_its_light_white) {
    View view = view_of("perspective", "", SMALL "\"float whitebalance\" 3000");
    Vec3 lamp = color_with_unit_luminance(spectrum_blackbody(3000, SPECTRUM_EMISSION));
    expect_relative(exposed(&view, lamp), vec3_splat(1), 0.015f, "a lamp");
    view = view_of("perspective", "", SMALL "\"string sensor\" \"canon_eos_5d_mkiv\"");
    expect_relative(exposed(&view, vec3(1, 0.5f, 0.2f)), vec3(1, 0.5f, 0.2f), 0.005f, "daylight");
}

Test(film, crops_round_up_and_pixel_bounds_are_exact) {
    View view = view_of("perspective", "", SMALL "\"float cropwindow\" [0.25 0.61 0.5 1]");
    PixelRect part = view_cropped(&view);
    cr_expect(part.x0 == 3 && part.width == 4 && part.y0 == 4 && part.height == 3);
    view = view_of("perspective", "", "\"integer xresolution\" 65535 \"integer pixelbounds\" [1 4 2 720]");
    part = view_cropped(&view);
    cr_expect(part.x0 == 1 && part.width == 3 && part.y0 == 2 && part.height == 718);
    for (int x = 0; x < view.width; x++) {
        view_crop_pixels(&view, x, 0, x + 1, 1);
        part = view_cropped(&view);
        cr_assert(part.x0 == x && part.width == 1, "at %d", x);
    }
    cr_expect_not(view_set_film(&view, &workspace.load, "rgb", parsed("\"float cropwindow\" [0 0 1 1]")));
    expect_message("no pixel");
    cr_expect_not(view_set_film(&view, &workspace.load, "rgb",
                                parsed("\"integer xresolution\" 60000 \"integer yresolution\" 60000")));
    expect_message("limit");
}

Test(film, gives_means_and_their_variance) {
    View view = view_of("perspective", "", SMALL);
    Film film = film_of(&view);
    film_add(&film, 9, 6,
             &(FilmSample){
                 .light = {[LAYER_CAUSTIC] = vec3_splat(3)}, vec3_splat(1), vec3(0, 1, 0), .depth = 8, .weight = 1});
    film_add(&film, 9, 6, &(FilmSample){.light = {[LAYER_DIRECT] = vec3_splat(1)}, .weight = 1});
    Picture picture = film_develop(&film, workspace.arena);
    expect_near(vec3_load(image_pixel(&picture.color, 9, 6)), vec3_splat(2), 0, "the mean");
    expect_near(film_variance(&film, 9, 6), vec3_splat(1), 0, "its variance");
    expect_near(vec3_load(image_pixel(&picture.layers[LAYER_CAUSTIC], 9, 6)), vec3_splat(1.5f), 0, "a layer");
    cr_expect_float_eq(image_pixel(&picture.layer_variance, 9, 6)[LAYER_CAUSTIC], 2.25, 1e-5);
    expect_near(vec3_load(image_pixel(&picture.albedo, 9, 6)), vec3_splat(0.5f), 0, "the albedo");
    cr_expect_eq(*image_pixel(&picture.depth, 9, 6), 8, "a miss has no depth to average");
    expect_near(vec3_load(image_pixel(&picture.color, 0, 0)), vec3_splat(0), 0, "a pixel without samples");
}

Test(film, weights_that_cancel_give_a_finite_pixel) {
    View view = view_of("perspective", "", SMALL);
    Film film = film_of(&view);
    film_add(&film, 0, 0, &(FilmSample){.light = {vec3_splat(2)}, .weight = 1.2f});
    film_add(&film, 0, 0, &(FilmSample){.light = {vec3_splat(1)}, .weight = -1.2f});
    expect_near(film_color(&film, 0, 0), vec3_splat(1.2f), 1e-6f, "the pixel");
}
