// Draws strokes by the area of each pixel that they cover. A pixel takes the most that any one segment gives it, so
// joins and crossings are no darker than the rest of a line.
#include "npr/strokes/strokes.h"

#include <omp.h>

enum { BAND = 48 }; // rows that one thread draws at a time

// The fraction of a pixel on the near side of a straight line `distance` beyond its centre. `wide` and `narrow` are the
// larger and smaller components of the line's unit normal.
static float area_within(float distance, float wide, float narrow) {
    float from_corner = maxf((wide + narrow) / 2 - fabsf(distance), 0);
    float beyond = from_corner < narrow ? square(from_corner) / (2 * wide * narrow) : (from_corner - narrow / 2) / wide;
    return distance > 0 ? 1 - beyond : beyond;
}

typedef struct Band {
    const Vec2 *spans; // for each stroke, the least and greatest y that its ink reaches
    Raster ink;        // colour, with its opacity in the fourth lane; its first row is `y0`
    int y0, y1;
    bool antialias;
} Band;

static void draw_segment(const Band *band, const StrokePoint *a, const StrokePoint *b) {
    float reach = maxf(a->width, b->width) / 2 + 0.71f;
    int y0 = MAX((int)ceilf(minf(a->at.y, b->at.y) - reach - 0.5f), band->y0);
    int y1 = MIN((int)(maxf(a->at.y, b->at.y) + reach + 0.5f), band->y1);
    float length = y0 < y1 ? distance_between(a->at, b->at) : 0;
    if (!(length > 0)) {
        return;
    }
    int x0 = MAX((int)ceilf(minf(a->at.x, b->at.x) - reach - 0.5f), 0);
    int x1 = MIN((int)(maxf(a->at.x, b->at.x) + reach + 0.5f), band->ink.width);
    float wide = maxf(fabsf(b->at.x - a->at.x), fabsf(b->at.y - a->at.y)) / length;
    float narrow = minf(fabsf(b->at.x - a->at.x), fabsf(b->at.y - a->at.y)) / length;
    for (int y = y0; y < y1; y++) {
        Vec4 *row = raster_row(&band->ink, y - band->y0);
        for (int x = x0; x < x1; x++) {
            float along;
            float distance = distance_to_segment((Vec2){x + 0.5f, y + 0.5f}, a->at, b->at, &along);
            if (distance > reach) {
                continue;
            }
            float half = lerp(a->width, b->width, along) / 2;
            float covered = band->antialias ? area_within(half - distance, wide, narrow) -
                                                  area_within(-half - distance, wide, narrow)
                                            : distance < maxf(half, 0.5f) && half > 0.1f;
            float opacity = covered * lerp(a->opacity, b->opacity, along);
            if (opacity > row[x][3]) {
                row[x] = vec3_lerp(a->color, b->color, along);
                row[x][3] = opacity;
            }
        }
    }
}

static void cover_band(const Strokes *strokes, const Band *band, bool is_outline) {
    for (size_t i = 0; i < strokes->list.count; i++) {
        if (band->spans[i].y < band->y0 || band->spans[i].x > band->y1) {
            continue;
        }
        const Stroke *stroke = &strokes->list.items[i];
        for (const StrokePoint *point = stroke->points + 1; point < stroke->points + stroke->count; point++) {
            if ((point->kind == LINE_SILHOUETTE && point[-1].kind == LINE_SILHOUETTE) == is_outline) {
                draw_segment(band, point - 1, point);
            }
        }
    }
}

// Outlines go over the other lines, which may be paler.
static void draw_band(const Strokes *strokes, const Band *band, bool is_outline, Canvas *canvas) {
    Raster *raster = &canvas->raster;
    cover_band(strokes, band, is_outline);
    for (size_t i = (size_t)band->y0 * raster->width; i < (size_t)band->y1 * raster->width; i++) {
        Vec4 *ink = &band->ink.pixels[i - (size_t)band->y0 * raster->width];
        if ((*ink)[3] > 0) {
            float fraction = (*ink)[3];
            if (canvas->alpha) {
                canvas->alpha[i] = lerp(canvas->alpha[i], 1, fraction);
                canvas->is_hole[i] = false;
                fraction /= canvas->alpha[i];
            }
            // What is brighter than white would show through the line's soft edge, and make it jagged.
            raster->pixels[i] = vec3_lerp(vec3_min(raster->pixels[i], vec3_splat(1)), *ink, fraction);
        }
        *ink = vec3_splat(0);
    }
}

static const Vec2 *measure_spans(const Strokes *strokes, Arena *arena) {
    Vec2 *spans = ARENA_ARRAY(arena, Vec2, strokes->list.count);
#pragma omp parallel for
    for (size_t i = 0; i < strokes->list.count; i++) {
        const Stroke *stroke = &strokes->list.items[i];
        Vec2 span = {INFINITY, -INFINITY};
        float widest = 0;
        for (const StrokePoint *point = stroke->points; point < stroke->points + stroke->count; point++) {
            span = (Vec2){minf(span.x, point->at.y), maxf(span.y, point->at.y)};
            widest = maxf(widest, point->width);
        }
        spans[i] = (Vec2){span.x - widest / 2 - 1, span.y + widest / 2 + 1};
    }
    return spans;
}

void strokes_draw(const Strokes *strokes, Canvas *canvas, bool antialias) {
    const Raster *raster = &canvas->raster;
    Arena *scratch = canvas->scratch;
    Raster inks = raster_create(scratch, raster->width, BAND * omp_get_max_threads());
    const Vec2 *spans = measure_spans(strokes, scratch);
#pragma omp parallel for schedule(dynamic)
    for (int y = 0; y < raster->height; y += BAND) {
        Band band = {spans,
                     {raster->width, BAND, raster_row(&inks, BAND * omp_get_thread_num())},
                     y,
                     MIN(y + BAND, raster->height),
                     antialias};
        draw_band(strokes, &band, false, canvas);
        draw_band(strokes, &band, true, canvas);
    }
}

void strokes_cover(const Strokes *strokes, Raster ink, Arena *scratch) {
    const Vec2 *spans = measure_spans(strokes, scratch);
#pragma omp parallel for schedule(dynamic)
    for (int y = 0; y < ink.height; y += BAND) {
        cover_band(strokes, &(Band){spans, {ink.width, BAND, raster_row(&ink, y)}, y, MIN(y + BAND, ink.height), true},
                   false);
    }
}
