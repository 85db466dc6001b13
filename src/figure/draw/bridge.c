#include "figure/draw/bridge.h"

#include <cairo-pdf.h>
#include <math.h>
#include <string.h>

static void choose_font(cairo_t *context, double size) {
    cairo_select_font_face(context, FIGURE_FONT, CAIRO_FONT_SLANT_NORMAL, CAIRO_FONT_WEIGHT_NORMAL);
    cairo_set_font_size(context, size);
}

double figure_text_size(const FigureItem *item) {
    const double least_fraction = 0.6; // past that, the text is cut off
    cairo_surface_t *surface = cairo_image_surface_create(CAIRO_FORMAT_RGB24, 1, 1);
    cairo_t *context = cairo_create(surface);
    cairo_text_extents_t extents;
    choose_font(context, item->height);
    cairo_text_extents(context, item->text, &extents);
    cairo_destroy(context);
    cairo_surface_destroy(surface);
    return item->height * fmax(fmin(0.97 * item->width / fmax(extents.x_advance, 1), 1), least_fraction);
}

static cairo_status_t read_png(void *data, unsigned char *to, unsigned size) {
    FigureItem *rest = data;
    if (size > rest->png_size) {
        return CAIRO_STATUS_READ_ERROR;
    }
    memcpy(to, rest->png, size);
    rest->png += size;
    rest->png_size -= size;
    return CAIRO_STATUS_SUCCESS;
}

static void draw_picture(cairo_t *context, FigureItem item) {
    cairo_surface_t *picture = cairo_image_surface_create_from_png_stream(read_png, &item);
    int width = cairo_image_surface_get_width(picture), height = cairo_image_surface_get_height(picture);
    cairo_translate(context, item.x, item.y);
    cairo_scale(context, item.width / width, item.height / height);
    cairo_set_source_surface(context, picture, 0, 0);
    cairo_pattern_set_filter(cairo_get_source(context), item.is_enlarged ? CAIRO_FILTER_NEAREST : CAIRO_FILTER_GOOD);
    cairo_paint(context);
    cairo_surface_destroy(picture);
}

static void draw_item(cairo_t *context, const FigureItem *item) {
    cairo_set_source_rgb(context, (item->color >> 16) / 255.0, (item->color >> 8 & 0xff) / 255.0,
                         (item->color & 0xff) / 255.0);
    if (item->kind == FIGURE_PICTURE) {
        draw_picture(context, *item);
    } else if (item->kind == FIGURE_TEXT) {
        cairo_rectangle(context, item->x, item->y - item->height, item->width, 3 * item->height);
        cairo_clip(context);
        choose_font(context, figure_text_size(item));
        cairo_move_to(context, item->x, item->y + item->height);
        cairo_show_text(context, item->text);
    } else {
        cairo_rectangle(context, item->x, item->y, item->width, item->height);
        cairo_set_line_width(context, FIGURE_LINE_WIDTH);
        (item->kind == FIGURE_FRAME ? cairo_stroke : cairo_fill)(context);
    }
}

// Takes the surface.
static const char *draw(const Figure *figure, cairo_surface_t *surface) {
    cairo_t *context = cairo_create(surface);
    for (size_t i = 0; i < figure->count; i++) {
        cairo_save(context);
        draw_item(context, &figure->items[i]);
        cairo_restore(context);
    }
    cairo_status_t status = cairo_status(context);
    cairo_destroy(context);
    cairo_surface_finish(surface);
    status = status ? status : cairo_surface_status(surface);
    cairo_surface_destroy(surface);
    return status ? cairo_status_to_string(status) : NULL;
}

static const char *paint(const Figure *figure, uint32_t *pixels) {
    return draw(figure, cairo_image_surface_create_for_data((unsigned char *)pixels, CAIRO_FORMAT_RGB24, figure->width,
                                                            figure->height, figure->width * (int)sizeof *pixels));
}

static cairo_status_t write_bytes(void *file, const unsigned char *bytes, unsigned size) {
    return fwrite(bytes, 1, size, file) == size ? CAIRO_STATUS_SUCCESS : CAIRO_STATUS_WRITE_ERROR;
}

static const char *write_pdf(const Figure *figure, FILE *file) {
    return draw(figure, cairo_pdf_surface_create_for_stream(write_bytes, file, figure->width, figure->height));
}

__attribute__((visibility("default"))) const FigureBridge shoal_figure_bridge = {paint, write_pdf, figure_write_svg};
