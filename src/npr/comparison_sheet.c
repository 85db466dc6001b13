#include "npr/comparison.h"

enum { GUTTER = 6, LEAST_TEXT_SIZE = 13 };

static const float GROUND = 0.01f, TEXT = 0.85f;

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

static void shrink_into(Image *tile, const Image *image, int height) {
    float step_x = (float)image->width / tile->width;
    float step_y = (float)image->height / height;
#pragma omp parallel for
    for (int y = 0; y < height; y++) {
        for (int x = 0; x < tile->width; x++) {
            vec3_store(image_pixel(tile, x, y),
                       area_mean(image, x * step_x, y * step_y, (x + 1) * step_x, (y + 1) * step_y));
        }
    }
}

static void fill(Image *image, float value) {
    for (size_t i = 0; i < 3 * image_area(image); i++) {
        image->pixels[i] = value;
    }
}

bool comparison_sheet(const Comparison *comparison, SheetLayout layout, Arena *arena, Diag *diag, Image *sheet) {
    int count = comparison->exhibits.count;
    const Image *first = &comparison->exhibits.items[0].image;
    int columns = layout.columns ? MIN(layout.columns, count) : count <= 3 ? count : (int)ceilf(sqrtf(count));
    int rows = (count + columns - 1) / columns;
    int width = layout.tile_width ? MIN(layout.tile_width, first->width) : first->width;
    int height = MAX((int)roundf((float)first->height * width / first->width), 1);
    int text_size = MAX(width / 32, LEAST_TEXT_SIZE);
    int tile_height = height + text_size * 8 / 5;
    int sheet_width = columns * (width + GUTTER) + GUTTER;
    int sheet_height = rows * (tile_height + GUTTER) + GUTTER;
    if (!image_check_size(sheet_width, sheet_height, diag, NO_PLACE)) {
        return false;
    }
    *sheet = image_create(arena, sheet_width, sheet_height, 3);
    fill(sheet, GROUND);
    // Each is labelled on a tile of its own, so that a long name cannot run into the next.
    Image tile = image_create(arena, width, tile_height, 3);
    for (int i = 0; i < count; i++) {
        const Exhibit *exhibit = &comparison->exhibits.items[i];
        fill(&tile, GROUND);
        shrink_into(&tile, &exhibit->image, height);
        if (!image_draw_text(&tile, 2, height + text_size * 6 / 5, exhibit->name, text_size, vec3_splat(TEXT), diag)) {
            return false;
        }
        for (int y = 0; y < tile_height; y++) {
            memcpy(image_pixel(sheet, GUTTER + i % columns * (width + GUTTER),
                               GUTTER + i / columns * (tile_height + GUTTER) + y),
                   image_pixel(&tile, 0, y), 3 * sizeof(float) * width);
        }
    }
    return true;
}
