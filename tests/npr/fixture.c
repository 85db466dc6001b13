#include "fixture.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

static const char *format_text(const char *format, va_list values) {
    char *text = NULL;
    cr_assert_geq(vasprintf(&text, format, values), 0);
    const char *quoted = with_double_quotes(text);
    free(text);
    return quoted;
}

GuidedPicture traced(const char *format, ...) {
    va_list values;
    va_start(values, format);
    const char *text = format_text(format, values);
    va_end(values);
    Arena *scene_arena = arena_create(workspace.arena);
    Trace trace = render_text(scene_arena, text, 4);
    GuidedPicture guided;
    cr_assert(guiding_trace(&trace, (Guiding){GUIDES_WHOLE}, workspace.arena, &workspace.diag, &guided));
    guided.color.pixels =
        arena_copy(workspace.arena, guided.color.pixels, 3 * sizeof(float) * image_area(&guided.color));
    arena_destroy(scene_arena);
    return guided;
}

GuidedPicture plain(float grey) {
    GuidedPicture guided = {image_create(workspace.arena, SIDE, SIDE, 3), .look = look_neutral()};
    for (int i = 0; i < SIDE * SIDE; i++) {
        set_grey(&guided.color, i % SIDE, i / SIDE, grey);
    }
    return guided;
}

static Image apply(Style *style, const GuidedPicture *guided, Load *load) {
    Image image;
    cr_assert(style_bind(style, load) && style_apply(style, guided, "it", workspace.arena, load->diag, &image, NULL),
              "%s", workspace.messages);
    return image;
}

Image styled(const GuidedPicture *guided, const char *format, ...) {
    va_list values;
    va_start(values, format);
    const char *text = format_text(format, values);
    va_end(values);
    Load *load = styling_load_create(&workspace.load.finder.folder, 1, workspace.arena, &workspace.diag);
    Style style = {0};
    cr_assert(style_parse(&style, source_from_text("style", text, workspace.arena).file, workspace_path("."), load),
              "%s", workspace.messages);
    return apply(&style, guided, load);
}

Image styled_as(const GuidedPicture *guided, const char *name, const char *setting) {
    Load *load = styling_load_create(&workspace.load.finder.folder, 1, workspace.arena, &workspace.diag);
    Style style = {0};
    cr_assert(style_read(&style, name, load) && (!setting || style_set(&style, setting, load)), "%s",
              workspace.messages);
    return apply(&style, guided, load);
}

Vec3 color_at(const Image *image, int x, int y) {
    return vec3_load(image_pixel(image, x, y));
}

void set_grey(Image *image, int x, int y, float grey) {
    vec3_store(image_pixel(image, x, y), vec3_splat(grey));
}

float picture_sum(const Image *image) {
    return picture_mean(image)[0] * image_area(image);
}

float largest_difference(const Image *a, const Image *b) {
    cr_assert(a->width == b->width && a->height == b->height);
    float largest = 0;
    for (size_t i = 0; i < 3 * image_area(a); i++) {
        if (!isfinite(a->pixels[i] - b->pixels[i])) {
            cr_assert_fail("value %zu is not finite", i);
        }
        largest = maxf(largest, fabsf(a->pixels[i] - b->pixels[i]));
    }
    return largest;
}
