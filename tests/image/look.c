#include "image/look.h"
#include "math/color.h"
#include "support/near.h"
#include "support/workspace.h"

TestSuite(look, .init = workspace_open, .fini = workspace_close);

Test(look, the_neutral_look_changes_nothing) {
    Look look = look_neutral();
    Image image = {1, 1, 3, (float[]){0.3f, 40, -1}};
    Image shown = look_apply(&look, &image, workspace.arena);
    expect_relative(vec3_load(shown.pixels), vec3(0.3f, 40, -1), 1e-6f, "a colour");
}

Test(look, white_becomes_a_grey_of_its_own_luminance) {
    Look look = {.exposure = 1, .white = vec3(0.6f, 1, 1)};
    expect_relative(look_gain(&look) * look.white, vec3_splat(2 * color_luminance(look.white)), 1e-6f, "white");
}

Test(look, filmic_rises_keeps_middle_grey_and_burns_out_to_white) {
    expect_near(tone_curve_apply(CURVE_FILMIC, vec3_splat(0.18f)), vec3_splat(0.18f), 1e-6f, "middle grey");
    expect_near(tone_curve_apply(CURVE_VIVID, vec3_splat(0.18f)), vec3_splat(0.18f), 1e-6f, "the same when vivid");
    expect_near(tone_curve_apply(CURVE_VIVID, vec3_splat(0.36f)), vec3_splat(0.72f / 1.54f), 1e-6f, "a stop above it");
    expect_near(tone_curve_apply(CURVE_FILMIC, vec3(-1, 0, NAN)), vec3_splat(0), 0, "black");
    expect_near(tone_curve_apply(CURVE_FILMIC, vec3(0, 0, 1e4f)), vec3_splat(1), 1e-3f, "a blinding blue");
    float last = 0;
    for (int stop = -12; stop < 8; stop++) {
        float luminance = color_luminance(tone_curve_apply(CURVE_FILMIC, vec3(0.1f, 0.6f, 1) * exp2f((float)stop)));
        cr_expect(luminance > last && luminance <= 1, "at %d stops", stop);
        last = luminance;
    }
}

Test(look, the_meter_follows_the_light_and_ignores_black) {
    Image image = image_create(workspace.arena, 64, 64, 3);
    cr_expect_eq(look_measure_exposure(&image), 0);
    for (int stops = -10; stops <= 10; stops += 5) {
        for (size_t i = 0; i < image_area(&image) * 3 / 4; i++) {
            image.pixels[i] = 0.14f * exp2f((float)stops);
        }
        cr_expect_float_eq(look_measure_exposure(&image), -stops, 0.05);
    }
}

Test(look, survives_in_an_exr_part) {
    ExrPart part = {0};
    cr_expect_eq(look_restore(&part).curve, CURVE_NONE);
    look_store(&(Look){1.5f, vec3(0.6f, 1, 1), CURVE_FILMIC}, &part, workspace.arena);
    Look back = look_restore(&part);
    cr_expect(back.exposure == 1.5f && back.white[0] == 0.6f && back.curve == CURVE_FILMIC);
}

static Image flawed(Flaws flaws, int lit_column, Arena *arena) {
    Image image = image_create(arena, 201, 101, 3);
    for (size_t i = 0; i < 3 * image_area(&image); i++) {
        image.pixels[i] = lit_column < 0 || (int)(i / 3 % 201) == lit_column ? 0.18f : 0;
    }
    flaws.full_width = 201;
    flaws.full_height = 101;
    return look_apply(&(Look){.white = vec3_splat(1), .flaws = flaws}, &image, arena);
}

Test(look, a_lens_and_a_sensor_have_the_flaws_that_they_are_given) {
    Arena *arena = arena_create(NULL);
    Image dark = flawed((Flaws){.vignette = 0.5f}, -1, arena), glowing = flawed((Flaws){.bloom = 0.2f}, 100, arena);
    cr_expect_float_eq(image_pixel(&dark, 100, 50)[1], 0.18, 1e-5);
    cr_expect_float_eq(image_pixel(&dark, 0, 0)[1], 0.09, 2e-3);
    Image fringed = flawed((Flaws){.fringe = 0.02f}, 180, arena), grainy = flawed((Flaws){.grain = 0.05f}, -1, arena);
    double light = 0, red = 0, blue = 0, variance = 0;
    for (int x = 0; x < 201; x++) {
        light += image_pixel(&glowing, x, 50)[1] / 0.18;
        red += image_pixel(&fringed, x, 50)[0] / 0.18 * (x - 180);
        blue += image_pixel(&fringed, x, 50)[2] / 0.18 * (x - 180);
    }
    for (size_t i = 0; i < 3 * image_area(&grainy); i++) {
        variance += square(grainy.pixels[i] / 0.18f - 1) / (3.0 * (double)image_area(&grainy));
    }
    cr_expect(fabs(light - 1) < 1e-3 && image_pixel(&glowing, 104, 50)[1] > 0, "bloom keeps the light: %g", light);
    cr_expect_float_eq(red - blue, 0.02 * 80, 0.15);
    cr_expect_float_eq(sqrt(variance), 0.05, 2e-3);
    arena_destroy(arena);
}
