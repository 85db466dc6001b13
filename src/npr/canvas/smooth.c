// Blurs a raster across surfaces but not from one to another, in widening steps along each axis in turn.
#include "math/widths.h"
#include "npr/canvas/canvas.h"
#include "npr/canvas/smooth_rows.h"

static void smooth_along(SmoothStep *step, int dx, int dy) {
    __typeof__(smooth_row) *smooth = AT_CHOSEN_WIDTH(smooth_row);
    step->dx = dx;
    step->dy = dy;
#pragma omp parallel for
    for (int y = 0; y < step->height; y++) {
        smooth(step, y);
    }
    for (int i = 0; i < 4; i++) {
        float *spare = step->from[i];
        step->from[i] = step->to[i];
        step->to[i] = spare;
    }
}

void canvas_smooth(const Canvas *canvas, Raster *raster, float radius, float range, LooseStep loose) {
    if (radius < 1) {
        return;
    }
    const size_t area = raster_area(raster), stride = area + 2 * (size_t)SMOOTH_SLACK;
    Arena *scratch = arena_create(canvas->scratch);
    float *planes = ARENA_ARRAY(scratch, float, 13 * stride) + SMOOTH_SLACK;
    Patches patches = {
        {planes, planes + stride, planes + 2 * stride}, planes + 3 * stride, (int32_t *)planes + 4 * stride};
    SmoothStep step = {patches, .width = raster->width, .height = raster->height};
    for (int i = 0; i < 4; i++) {
        step.from[i] = planes + (5 + i) * stride;
        step.to[i] = planes + (9 + i) * stride;
    }
#pragma omp parallel for
    for (size_t i = 0; i < area; i++) {
        const GuidePoint *point = &canvas->guides->points[i];
        for (int k = 0; k < 3; k++) {
            patches.normal[k][i] = point->normal[k];
        }
        patches.depth[i] = point->depth;
        patches.kind[i] = (int32_t)(2 * point->material + (point->next != 0));
        for (int k = 0; k < 4; k++) {
            step.from[k][i] = raster->pixels[i][k];
        }
    }
    for (int reach = 1; reach <= (int)radius; reach *= 2) {
        step.sharpness = loose == LOOSE_FIRST && reach <= 2 ? 0 : 1 / square(range);
        smooth_along(&step, reach, 0);
        smooth_along(&step, 0, reach);
    }
    for (int reach = MIN((int)radius / 4, 2); loose == LOOSE_LAST && reach > 0; reach--) {
        step.sharpness = 0;
        smooth_along(&step, reach, 0);
        smooth_along(&step, 0, reach);
    }
#pragma omp parallel for
    for (size_t i = 0; i < area; i++) {
        raster->pixels[i] = (Vec4){step.from[0][i], step.from[1][i], step.from[2][i], step.from[3][i]};
    }
    arena_destroy(scratch);
}
