// Lays a comparison out as a figure, and has that drawn.
#include "figure/comparison.h"

#include "base/module.h"
#include "figure/draw/bridge.h"
#include "math/color.h"

#include <stdlib.h>

enum { GUTTER = 6, LEAST_TEXT_SIZE = 13, WIDEST_SHEET = 32767 };

typedef struct Sheet {
    const Comparison *comparison;
    bool is_raster;
    int tile_width, text_size;
    ARRAY(FigureItem) items;
    Arena *arena;
    Diag *diag;
    bool failed;
} Sheet;

// The mean of the part of a picture between fractional pixel bounds, cut off at white.
static Vec3 area_mean(const Image *image, float x0, float y0, float x1, float y1) {
    Vec3 sum = {0};
    for (int y = (int)y0; y < MIN((int)ceilf(y1), image->height); y++) {
        for (int x = (int)x0; x < MIN((int)ceilf(x1), image->width); x++) {
            float fraction = (minf(x + 1, x1) - maxf(x, x0)) * (minf(y + 1, y1) - maxf(y, y0));
            sum += fraction * vec3_clamp(vec3_load(image_pixel(image, x, y)), 0, 1);
        }
    }
    return sum / ((x1 - x0) * (y1 - y0));
}

static Image resampled(const Image *image, Inset part, int width, int height, Arena *arena) {
    Image result = image_create(arena, width, height, 3);
    float x0 = part.x0 * (float)image->width, step_x = (part.x1 - part.x0) * (float)image->width / (float)width;
    float y0 = part.y0 * (float)image->height, step_y = (part.y1 - part.y0) * (float)image->height / (float)height;
#pragma omp parallel for
    for (int y = 0; y < height; y++) {
        for (int x = 0; x < width; x++) {
            vec3_store(image_pixel(&result, x, y), area_mean(image, x0 + x * step_x, y0 + y * step_y,
                                                             x0 + (x + 1) * step_x, y0 + (y + 1) * step_y));
        }
    }
    return result;
}

// A document keeps all the pixels, and a sheet gets those that it has room for.
static void add_picture(Sheet *sheet, const Image *image, Inset part, FigureItem item) {
    int width = MAX((int)lroundf((part.x1 - part.x0) * (float)image->width), 1),
        height = MAX((int)lroundf((part.y1 - part.y0) * (float)image->height), 1);
    Arena *scratch = arena_create(sheet->arena);
    Image own = sheet->is_raster ? resampled(image, part, (int)item.width, (int)item.height, scratch)
                                 : resampled(image, part, width, height, scratch);
    Bytes png = {0};
    sheet->failed |= !image_encode("part.png", &own, NULL, scratch, sheet->diag, &png);
    item.kind = FIGURE_PICTURE;
    item.png = arena_copy(sheet->arena, png.data, png.size);
    item.png_size = png.size;
    item.is_enlarged = item.width >= 2 * own.width;
    arena_destroy(scratch);
    ARRAY_PUSH(sheet->arena, &sheet->items, item);
}

// Returns the height that it takes.
static int add_text(Sheet *sheet, const char *text, int x, int y, int width, int size) {
    Bytes decoded;
    text_decode((Bytes){(const uint8_t *)text, strlen(text)}, sheet->arena, &decoded);
    char *clean = arena_string(sheet->arena, (const char *)decoded.data, decoded.size);
    for (char *letter = clean; *letter; letter++) {
        *letter = (char)((unsigned char)*letter < ' ' ? ' ' : *letter);
    }
    ARRAY_PUSH(sheet->arena, &sheet->items,
               (FigureItem){FIGURE_TEXT, x + 2, y + 0.2 * size, width - 2, size,
                            sheet->comparison->is_light ? 0x111111 : 0xededed, clean});
    return size * 8 / 5;
}

// Insets and the map stand beside the picture if it is alone in its row, and else below it. Returns the far corner.
static Vec2 add_exhibit(Sheet *sheet, const Exhibit *exhibit, int left, int top, bool is_alone) {
    const Inset whole = {0, 0, 1, 1}, *insets = sheet->comparison->insets.items;
    const Image *image = &exhibit->image;
    size_t count = sheet->comparison->insets.count;
    int width = sheet->tile_width, height = MAX((int)lround((double)image->height * width / image->width), 1);
    add_picture(sheet, image, whole, (FigureItem){.x = left, top, width, height});
    float aspects = 0;
    for (size_t i = 0; i < count; i++) {
        aspects += (insets[i].x1 - insets[i].x0) * (float)width / ((insets[i].y1 - insets[i].y0) * (float)height);
    }
    float room = (float)(is_alone ? 2 * width : width - GUTTER * ((int)count - 1));
    int inset_height = count > 0 ? clampi((int)(room / aspects), 1, height) : 0;
    int x = is_alone ? left + width + GUTTER : left, y = is_alone ? top : top + height + GUTTER;
    for (size_t i = 0; i < count; i++) {
        Inset inset = insets[i];
        FigureItem mark = {FIGURE_FRAME,
                           left + inset.x0 * width,
                           top + inset.y0 * height,
                           (inset.x1 - inset.x0) * width,
                           (inset.y1 - inset.y0) * height,
                           inset_color(i)};
        int inset_width = MAX((int)(inset_height * mark.width / mark.height), 1);
        add_picture(sheet, image, inset, (FigureItem){.x = x, y, inset_width, inset_height});
        ARRAY_PUSH(sheet->arena, &sheet->items, mark);
        ARRAY_PUSH(
            sheet->arena, &sheet->items,
            (FigureItem){FIGURE_FRAME, x + 1, y + 1, MAX(inset_width - 2, 0), MAX(inset_height - 2, 0), mark.color});
        x += inset_width + GUTTER;
    }
    y += is_alone || count == 0 ? 0 : inset_height + GUTTER;
    if (exhibit->map.pixels) {
        add_picture(sheet, &exhibit->map, whole, (FigureItem){.x = is_alone ? x : left, y, width, height});
        x += width + GUTTER;
        y += height + GUTTER;
    }
    int right = is_alone ? x - GUTTER : left + width, bottom = is_alone ? top + height : y - GUTTER;
    bottom += add_text(sheet, exhibit->name, left, bottom, right - left, sheet->text_size);
    bottom += exhibit->caption
                  ? add_text(sheet, exhibit->caption, left, bottom, right - left, MAX(sheet->text_size * 4 / 5, 11))
                  : 0;
    return (Vec2){(float)right, (float)bottom};
}

static bool lay_out(const Comparison *comparison, bool is_raster, Arena *arena, Diag *diag, Figure *figure) {
    const Exhibit *exhibits = comparison->exhibits.items;
    int count = (int)comparison->exhibits.count, rows = 0;
    for (int i = 0; i < count; i++) {
        rows += exhibits[i].ends_row;
    }
    int columns = comparison->columns      ? comparison->columns
                  : rows > 1 || count <= 3 ? count
                                           : (int)ceilf(sqrtf((float)count));
    Sheet sheet = {comparison, is_raster,
                   MIN(comparison->tile_width ? comparison->tile_width : INT32_MAX, exhibits->image.width),
                   .arena = arena, diag};
    sheet.text_size = MAX(sheet.tile_width / 32, LEAST_TEXT_SIZE);
    ARRAY_PUSH(arena, &sheet.items, (FigureItem){FIGURE_GROUND, .color = comparison->is_light ? 0xffffff : 0x191919});
    Vec2 reach = {0};
    for (int i = 0, column = 0, top = GUTTER; i < count; i++) {
        Vec2 corner = add_exhibit(&sheet, &exhibits[i], GUTTER + column * (sheet.tile_width + GUTTER), top,
                                  columns == 1 || (!comparison->columns && rows == count));
        reach = (Vec2){maxf(reach.x, corner.x), maxf(reach.y, corner.y)};
        if (++column == columns || (exhibits[i].ends_row && !comparison->columns)) {
            column = 0;
            top = (int)reach.y + GUTTER;
        }
    }
    *figure = (Figure){(int)reach.x + GUTTER, (int)reach.y + GUTTER, sheet.items.items, sheet.items.count};
    sheet.items.items->width = figure->width;
    sheet.items.items->height = figure->height;
    return !sheet.failed;
}

static const FigureBridge *load_bridge(Diag *diag) {
    return module_load("shoal_figure.so", "shoal_figure_bridge", diag);
}

bool comparison_sheet(const Comparison *comparison, Arena *arena, Diag *diag, Image *sheet) {
    const FigureBridge *bridge = load_bridge(diag);
    Figure figure;
    if (!bridge || !lay_out(comparison, true, arena, diag, &figure) ||
        !image_check_size(figure.width, figure.height, diag, NO_PLACE)) {
        return false;
    }
    if (MAX(figure.width, figure.height) > WIDEST_SHEET) {
        return diag_error(diag, NO_PLACE, "a sheet has at most %d pixels a side; use --tile-width or --columns",
                          WIDEST_SHEET);
    }
    *sheet = image_create(arena, figure.width, figure.height, 3);
    uint32_t *pixels = ARENA_ARRAY(arena, uint32_t, image_area(sheet));
    const char *failure = bridge->paint(&figure, pixels);
#pragma omp parallel for
    for (size_t i = 0; i < 3 * image_area(sheet); i++) {
        sheet->pixels[i] = srgb_to_linear((float)(pixels[i / 3] >> (16 - i % 3 * 8) & 0xff) / 255);
    }
    return !failure || diag_error(diag, NO_PLACE, "cannot draw the sheet: %s", failure);
}

bool comparison_document(const Comparison *comparison, bool is_pdf, Arena *arena, Diag *diag, Bytes *pdf_or_svg) {
    const FigureBridge *bridge = load_bridge(diag);
    Figure figure;
    if (!bridge || !lay_out(comparison, false, arena, diag, &figure)) {
        return false;
    }
    char *bytes = NULL;
    FILE *file = open_memstream(&bytes, &pdf_or_svg->size);
    if (!file) {
        memory_exhausted();
    }
    const char *failure = (is_pdf ? bridge->write_pdf : bridge->write_svg)(&figure, file);
    fclose(file);
    arena_defer(arena, free, bytes);
    pdf_or_svg->data = (const uint8_t *)bytes;
    return !failure || diag_error(diag, NO_PLACE, "cannot draw the figure: %s", failure);
}
