#include "support/files.h"
#include "image/exr.h"
#include "math/color.h"
#include "support/near.h"
#include "support/program.h"
#include "support/render.h"

TestSuite(image_files, .init = workspace_open, .fini = workspace_close);

static Image gradient(int width, int height) {
    Image image = image_create(workspace.arena, width, height, 3);
    for (int y = 0; y < height; y++) {
        for (int x = 0; x < width; x++) {
            vec3_store(image_pixel(&image, x, y), vec3(0.2f + 0.02f * (float)x, 0.2f + 0.03f * (float)y, 0.5f));
        }
    }
    return image;
}

Test(image_files, every_format_gives_its_picture_back) {
    const struct {
        const char *name;
        float tolerance;
    } formats[] = {{"a.exr", 0},     {"a.png", 0.01f}, {"B.PNG", 0.01f}, {"a.tga", 0.01f},
                   {"a.bmp", 0.01f}, {"a.jpg", 0.08f}, {"a.jpeg", 0.08f}};
    Image image = gradient(21, 13);
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        workspace_write_image(formats[i].name, &image);
        Image back = workspace_image(formats[i].name);
        cr_expect_leq(picture_difference(&back, &image), formats[i].tolerance, "%s", formats[i].name);
    }
    cr_expect_not(image_encode("a.doc", &image, NULL, workspace.arena, &workspace.diag, &(Bytes){0}));
    expect_message("must end in .exr");
}

Test(image_files, eight_bits_are_srgb_and_clamped) {
    Image image = {2, 1, 3, (float[]){0.18f, 7, -1, NAN, 0.5f, 0.002f}};
    Bytes file;
    RawImage raw;
    cr_assert(image_encode("a.png", &image, NULL, workspace.arena, &workspace.diag, &file));
    cr_assert(image_decode_raw("a.png", file, workspace.arena, &workspace.diag, &raw));
    cr_assert(raw.is_srgb && raw.channels == 3 && raw.bytes);
    cr_expect_arr_eq(raw.bytes, ((uint8_t[]){118, 255, 0, 0, 188, 7}), 6);
}

Test(image_files, pfm_rows_run_upward_and_tga_alpha_is_not_multiplied_in) {
    const char pfm[] = "Pf\n1 2\n-1.0\n\0\0\x80\x3f\0\0\0\x40"; // 1, then 2
    workspace_write_bytes("a.pfm", pfm, sizeof pfm - 1);
    Image image = workspace_image("a.pfm");
    expect_near(vec3_load(image_pixel(&image, 0, 0)), vec3_splat(2), 0, "the top row");

    const uint8_t tga[] = {0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 2, 0, 1, 0, 32, 8, 50, 100, 200, 128, 1, 2, 3, 255};
    RawImage raw;
    cr_assert(image_decode_raw("a.tga", (Bytes){tga, sizeof tga}, workspace.arena, &workspace.diag, &raw), "%s",
              workspace.messages);
    cr_assert_eq(raw.channels, 4);
    cr_expect_arr_eq(raw.bytes, ((uint8_t[]){200, 100, 50, 128}), 4);
}

Test(image_files, a_file_cut_short_or_too_large_is_refused) {
    Image image = gradient(21, 13);
    RawImage raw;
    const char *names[] = {"a.png", "a.exr", "a.tga"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        Bytes file;
        cr_assert(image_encode(names[i], &image, NULL, workspace.arena, &workspace.diag, &file));
        for (size_t quarters = 0; quarters < 3; quarters++) {
            Bytes cut = {file.data, file.size * quarters / 4};
            cr_expect_not(image_decode_raw(names[i], cut, workspace.arena, &workspace.diag, &raw), "%s", names[i]);
            expect_message(names[i]);
        }
    }
    const uint8_t huge[32] = {0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 255, 127, 255, 127, 24, 0};
    cr_expect_not(image_decode_raw("a.tga", (Bytes){huge, sizeof huge}, workspace.arena, &workspace.diag, &raw));
    expect_message("limit");
}

Test(image_files, an_exr_keeps_parts_channels_and_attributes) {
    Arena *arena = workspace.arena;
    Image image = gradient(5, 4);
    const uint32_t ids[] = {0, 0xffffffffU, 16777217, 7, 8, 9};
    const float halves[] = {0.5f, 1, 2, 0.25f, -3, 1024};
    ExrFile file = {.full_width = 30, .full_height = 20};
    ExrPart *first = exr_new_part(&file, arena, "picture", 5, 4);
    first->x0 = 11;
    exr_add_image(first, arena, "", "RGB", EXR_FLOAT, &image);
    exr_set_text(first, arena, "shoal:note", "two\nlines");
    exr_set_numbers(first, arena, "shoal:one", (double[]){16777217.5}, 1);
    ExrPart *second = exr_new_part(&file, arena, "list", 3, 2);
    exr_new_channel(second, arena, "id", EXR_UINT, ids, 1);
    exr_new_channel(second, arena, "half", EXR_HALF, halves, 1);
    for (int count = 2; count <= 17; count++) {
        exr_set_numbers(second, arena, arena_format(arena, "shoal:n%d", count), (double[17]){1, 2.5}, count);
    }
    workspace_write_exr("a.exr", &file);

    ExrFile back = read_whole_exr(workspace_path("a.exr"));
    cr_assert(back.parts.count == 2 && back.full_width == 30 && back.parts.items[0]->x0 == 11);
    Image picture;
    cr_assert(exr_read_color(back.parts.items[0], arena, &picture));
    cr_expect_eq(picture_difference(&picture, &image), 0);
    cr_expect_str_eq(exr_text(back.parts.items[0], "shoal:note"), "two\nlines");
    cr_expect_eq(exr_numbers(back.parts.items[0], "shoal:one", 1)[0], 16777217.5);
    const ExrPart *list = exr_find_part(&back, "list");
    cr_expect_arr_eq(exr_uints(list, "id"), ids, sizeof ids);
    cr_expect_arr_eq(exr_floats(list, "half"), halves, sizeof halves);
    cr_expect_null(exr_floats(list, "id"));
    for (int count = 2; count <= 17; count++) {
        const double *numbers = exr_numbers(list, arena_format(arena, "shoal:n%d", count), count);
        cr_expect(numbers && numbers[1] == 2.5, "an attribute of %d numbers", count);
    }
}

// Every half, and floats and whole numbers from all over their range, as another library wrote them.
Test(image_files, an_exr_reads_the_same_in_every_lossless_compression) {
    enum { WIDTH = 331, HEIGHT = 100, AREA = WIDTH * HEIGHT, HALVES = 31 << 10 };
    Arena *arena = workspace.arena;
    float *halves = ARENA_ARRAY(arena, float, AREA), *floats = ARENA_ARRAY(arena, float, AREA);
    uint32_t *wholes = ARENA_ARRAY(arena, uint32_t, AREA);
    for (int i = 0; i < AREA; i++) {
        int exponent = i % HALVES >> 10, sign = i % 3 ? 1 : -1;
        halves[i] = (float)sign * ldexpf((float)((i & 1023) + (exponent ? 1024 : 0)), MAX(exponent, 1) - 25);
        floats[i] = ldexpf((float)(sign * i), i % 100 - 50);
        wholes[i] = (uint32_t)i * 0x9e3779b9U;
    }
    static const char *const compressions[] = {"none", "rle", "zips", "zip", "piz", "pxr24"};
    for (size_t i = 0; i < COUNT_OF(compressions); i++) {
        ExrFile file = {0};
        ExrPart *part = exr_new_part(&file, arena, "", WIDTH, HEIGHT);
        part->y0 = 5;
        exr_set_text(part, arena, "compression", compressions[i]);
        exr_new_channel(part, arena, "half", EXR_HALF, halves, 1);
        exr_new_channel(part, arena, "float", EXR_FLOAT, floats, 1);
        exr_new_channel(part, arena, "whole", EXR_UINT, wholes, 1);
        const ExrPart *back = read_whole_exr(workspace_write_exr("a.exr", &file)).parts.items[0];
        cr_expect_arr_eq(exr_floats(back, "half"), halves, AREA * sizeof *halves, "%s", compressions[i]);
        cr_expect_arr_eq(exr_floats(back, "float"), floats, AREA * sizeof *floats, "%s", compressions[i]);
        cr_expect_arr_eq(exr_uints(back, "whole"), wholes, AREA * sizeof *wholes, "%s", compressions[i]);
    }
}

Test(image_files, a_png_holds_the_nearest_srgb_level) {
    Image image = image_create(workspace.arena, 30000, 1, 3);
    for (int i = 0; i < 3 * image.width; i++) {
        image.pixels[i] = square((float)i / 89000);
    }
    RawImage back;
    cr_assert(
        image_read_raw(workspace_write_image("a.png", &image), workspace.arena, &workspace.diag, NO_PLACE, &back));
    float worst = 0;
    for (int i = 0; i < 3 * image.width; i++) {
        worst = maxf(worst, fabsf((float)back.bytes[i] - 255 * srgb_from_linear(saturate(image.pixels[i]))));
    }
    cr_expect_lt(worst, 0.5001f);
}

Test(image_files, text_is_drawn_above_its_baseline) {
    Image image = image_create(workspace.arena, 80, 40, 3);
    cr_assert(image_draw_text(&image, 4, 20, "HELLO", 16, vec3(1, 0, 0), &workspace.diag), "%s", workspace.messages);
    Vec3 above = picture_mean_in(&image, 0, 0.2f, 0.7f, 0.5f);
    cr_expect(above[0] > 0.15f && above[1] == 0);
    expect_near(picture_mean_in(&image, 0, 0.6f, 1, 1), vec3_splat(0), 0, "under the baseline");
}
