#include "materials/tabulated/warp.h"

#include "math/search.h"

static float blended(const float *table, size_t slice_size, const Blend *blend, size_t place) {
    float sum = 0;
    for (int i = 0; i < 4; i++) {
        sum += blend->weights[i] * table[blend->slices[i] * slice_size + place];
    }
    return sum;
}

// A cell, and a point in it.
typedef struct Spot {
    int column, row;
    Vec2 within;
} Spot;

static Spot spot_of(const Sheets *sheets, Vec2 point) {
    float x = saturate(point.x) * (float)(sheets->width - 1), y = saturate(point.y) * (float)(sheets->height - 1);
    int column = MIN((int)x, sheets->width - 2), row = MIN((int)y, sheets->height - 2);
    return (Spot){column, row, {x - (float)column, y - (float)row}};
}

// Between the spot's two rows.
static float in_column(const Sheets *sheets, const float *table, size_t slice_size, const Blend *blend,
                       const Spot *spot, int column) {
    size_t place = (size_t)spot->row * sheets->width + column;
    return lerp(blended(table, slice_size, blend, place), blended(table, slice_size, blend, place + sheets->width),
                spot->within.y);
}

static size_t area_of(const Sheets *sheets) {
    return (size_t)sheets->width * sheets->height;
}

float sheets_at(const Sheets *sheets, const Blend *blend, int stride, int first, Vec2 point) {
    Spot spot = spot_of(sheets, point);
    const float *values = sheets->values + first * area_of(sheets);
    return lerp(in_column(sheets, values, stride * area_of(sheets), blend, &spot, spot.column),
                in_column(sheets, values, stride * area_of(sheets), blend, &spot, spot.column + 1), spot.within.x);
}

static double sum_slice(const Sheets *sheets, const float *values, float *along, float *over) {
    double total = 0, last_row = 0;
    for (int row = 0; row < sheets->height; row++, values += sheets->width, along += sheets->width) {
        double sum = 0;
        for (int column = 1; column < sheets->width; column++) {
            along[column] = (float)(sum += 0.5 * (values[column - 1] + values[column]));
        }
        over[row] = (float)(total += row > 0 ? 0.5 * (last_row + sum) : 0);
        last_row = sum;
    }
    return total;
}

void sheets_make_warp(Sheets *sheets, size_t slice_count, Arena *arena) {
    size_t area = area_of(sheets);
    float *values = ARENA_ARRAY(arena, float, slice_count *area), *along = ARENA_ARRAY(arena, float, slice_count *area);
    float *over = ARENA_ARRAY(arena, float, slice_count * sheets->height);
    for (size_t slice = 0; slice < slice_count; slice++) {
        float *own = values + slice * area;
        for (size_t i = 0; i < area; i++) {
            own[i] = maxf(sheets->values[slice * area + i], 0);
        }
        double total = sum_slice(sheets, own, along + slice * area, over + slice * sheets->height);
        for (size_t i = 0; i < area; i++) {
            own[i] = (float)(total > 0 ? own[i] / total : 1.0 / (sheets->width - 1) / (sheets->height - 1));
        }
        sum_slice(sheets, own, along + slice * area, over + slice * sheets->height);
    }
    *sheets = (Sheets){sheets->width, sheets->height, values, along, over};
}

// The area under a line that runs from `start` to `end`, up to `t`; and its inverse.
static float ramp_area(float start, float end, float t) {
    return t * (start + 0.5f * t * (end - start));
}
static float ramp_reach(float start, float end, float area) {
    return saturate(2 * area / (start + safe_sqrt(start * start + 2 * area * (end - start))));
}

static Vec2 row_totals(const Sheets *warp, const Blend *blend, int row) {
    size_t last = (size_t)(row + 1) * warp->width - 1;
    return (Vec2){blended(warp->along, area_of(warp), blend, last),
                  blended(warp->along, area_of(warp), blend, last + warp->width)};
}

Vec2 warp_forward(const Sheets *warp, const Blend *blend, Vec2 u) {
    size_t area = area_of(warp);
    Spot spot = {.row = SEARCH_LAST(i, 0, warp->height - 2, blended(warp->over, warp->height, blend, i) < u.y)};
    Vec2 totals = row_totals(warp, blend, spot.row);
    spot.within.y = ramp_reach(totals.x, totals.y, u.y - blended(warp->over, warp->height, blend, spot.row));
    float target = u.x * lerp(totals.x, totals.y, spot.within.y);
    int column = SEARCH_LAST(i, 0, warp->width - 2, in_column(warp, warp->along, area, blend, &spot, i) < target);
    float within = ramp_reach(in_column(warp, warp->values, area, blend, &spot, column),
                              in_column(warp, warp->values, area, blend, &spot, column + 1),
                              target - in_column(warp, warp->along, area, blend, &spot, column));
    return (Vec2){((float)column + within) / (float)(warp->width - 1),
                  ((float)spot.row + spot.within.y) / (float)(warp->height - 1)};
}

Vec2 warp_back(const Sheets *warp, const Blend *blend, Vec2 point, float *density) {
    size_t area = area_of(warp);
    Spot spot = spot_of(warp, point);
    float start = in_column(warp, warp->values, area, blend, &spot, spot.column),
          end = in_column(warp, warp->values, area, blend, &spot, spot.column + 1);
    Vec2 totals = row_totals(warp, blend, spot.row);
    *density = lerp(start, end, spot.within.x) * (float)(warp->width - 1) * (float)(warp->height - 1);
    return (Vec2){
        (in_column(warp, warp->along, area, blend, &spot, spot.column) + ramp_area(start, end, spot.within.x)) /
            lerp(totals.x, totals.y, spot.within.y),
        blended(warp->over, warp->height, blend, spot.row) + ramp_area(totals.x, totals.y, spot.within.y)};
}
