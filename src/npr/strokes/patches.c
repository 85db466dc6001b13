// Each cell goes to the nearest seed on its own surface, or failing that to the nearest on the screen.
#include "npr/strokes/patches.h"

enum { BAND = 16 };

static const float LEVEL_STRETCH = 4, REACH = 1.25f;

typedef struct Cell {
    Vec3 normal;
    uint32_t object;
    float depth, nearest;
    PatchKind kind;
} Cell;

typedef struct Parting {
    const Canvas *canvas;
    Patches *patches;
    Cell *cells;
} Parting;

static Vec2 centre_of(const Patches *patches, int column, int row) {
    return (Vec2){patches->corner.x + 2 * (float)column + 1, patches->corner.y + 2 * (float)row + 1};
}

static Cell read_cell(const Canvas *canvas, const Raster *wholeness, Vec2 at) {
    if (!wholeness->pixels) {
        return (Cell){.nearest = INFINITY, .kind = PATCH_LOOSE};
    }
    size_t pixel = canvas_pixel_at(canvas, at);
    const GuidePoint *point = &canvas->guides->points[pixel];
    bool is_whole = wholeness->pixels[pixel][0] >= CARRIES_SEEDS;
    bool is_open = point->material == GUIDE_BACKGROUND || color_luminance(point->throughput) < 0.15f ||
                   (!is_whole && strcmp(canvas->guides->materials[point->via].group, "water") == 0);
    return (Cell){point->normal, point->object, point->depth, INFINITY, is_open ? PATCH_LEVEL : PATCH_FORM};
}

static bool may_take(const Patch *patch, const GuidePoint *point, const Cell *cell, float distance_squared) {
    const float least_cosine = 0.7f, most_slope = 8;
    if (!point) {
        return cell->kind == patch->kind;
    }
    return cell->kind == PATCH_FORM && cell->object == point->object &&
           vec3_dot(cell->normal, point->normal) > least_cosine &&
           square(cell->depth - point->depth) < square(most_slope * point->footprint) * (distance_squared + 4);
}

// A seed that is fading in starts at a distance, so that its patch grows from nothing.
static void claim(const Parting *parting, size_t index, int first_row, int end_row) {
    Patches *patches = parting->patches;
    const Patch *patch = &patches->list.items[index];
    float reach = REACH * patches->size, stretch = patch->kind == PATCH_LEVEL ? LEVEL_STRETCH : 1;
    Vec2 at = {patch->seed.at.x - patches->corner.x, patch->seed.at.y - patches->corner.y};
    int top = MAX((int)(0.5f * (at.y - reach)), first_row), bottom = MIN((int)(0.5f * (at.y + reach)) + 1, end_row);
    int left = MAX((int)(0.5f * (at.x - stretch * reach)), 0),
        right = MIN((int)(0.5f * (at.x + stretch * reach)) + 1, patches->columns);
    const Canvas *canvas = parting->canvas;
    const GuidePoint *point =
        patch->kind == PATCH_FORM ? &canvas->guides->points[canvas_pixel_at(canvas, patch->seed.at)] : NULL;
    float handicap = (1 - patch->seed.presence) * square(reach);
    for (int row = top; row < bottom; row++) {
        for (int column = left; column < right; column++) {
            size_t i = (size_t)row * patches->columns + column;
            float distance = square((2 * (float)column + 1 - at.x) / stretch) + square(2 * (float)row + 1 - at.y);
            if (distance + handicap < parting->cells[i].nearest && (!point || distance + handicap < square(reach)) &&
                may_take(patch, point, &parting->cells[i], distance)) {
                parting->cells[i].nearest = distance + handicap;
                patches->owners[i] = (uint32_t)index + 1;
            }
        }
    }
}

static void add_patches(const Parting *parting, Seeds seeds, PatchKind kind) {
    Patches *patches = parting->patches;
    size_t first = patches->list.count;
    for (size_t i = 0; i < seeds.count; i++) {
        ARRAY_PUSH(parting->canvas->scratch, &patches->list,
                   (Patch){seeds.items[i], kind, {INFINITY, INFINITY}, {-INFINITY, -INFINITY}});
    }
#pragma omp parallel for schedule(dynamic)
    for (int row = 0; row < patches->rows; row += BAND) {
        for (size_t i = first; i < patches->list.count; i++) {
            claim(parting, i, row, MIN(row + BAND, patches->rows));
        }
    }
}

Patches patches_find(const Canvas *canvas, const Raster *wholeness, float size) {
    size = minf(size, (float)(canvas->window.full_width + canvas->window.full_height));
    Patches patches = {.size = size,
                       .columns = canvas->raster.width / 2 + 1,
                       .rows = canvas->raster.height / 2 + 1,
                       .corner = {-(float)(canvas->window.x0 & 1), -(float)(canvas->window.y0 & 1)}};
    size_t count = (size_t)patches.columns * patches.rows;
    patches.owners = ARENA_ARRAY(canvas->scratch, uint32_t, count);
    Arena *scratch = arena_create(canvas->scratch);
    Parting parting = {canvas, &patches, ARENA_ARRAY(scratch, Cell, count)};
#pragma omp parallel for
    for (int row = 0; row < patches.rows; row++) {
        for (int column = 0; column < patches.columns; column++) {
            parting.cells[(size_t)row * patches.columns + column] =
                read_cell(canvas, wholeness, centre_of(&patches, column, row));
        }
    }
    if (wholeness->pixels) {
        add_patches(&parting, seeds_on_surfaces(canvas, wholeness, 0.8f * size, 0), PATCH_FORM);
        add_patches(&parting, seeds_on_screen(canvas, (Vec2){LEVEL_STRETCH * size, size}, 1), PATCH_LEVEL);
        for (size_t i = 0; i < count; i++) {
            parting.cells[i].kind = patches.owners[i] ? PATCH_FORM : PATCH_LOOSE;
        }
    }
    add_patches(&parting, seeds_on_screen(canvas, (Vec2){size, size}, 2), PATCH_LOOSE);
    arena_destroy(scratch);
    for (int row = 0; row < patches.rows; row++) {
        for (int column = 0; column < patches.columns; column++) {
            Vec2 at = centre_of(&patches, column, row);
            Patch *patch = (Patch *)patch_at(&patches, at);
            if (patch) {
                patch->low = (Vec2){minf(patch->low.x, at.x - 1), minf(patch->low.y, at.y - 1)};
                patch->high = (Vec2){maxf(patch->high.x, at.x + 1), maxf(patch->high.y, at.y + 1)};
            }
        }
    }
    return patches;
}
