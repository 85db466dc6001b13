#include "geometry/curves.h"

enum { FULL_SPANS = 1 << 20 }; // bounds what doubling can waste

static void *grown(void *items, size_t size, size_t capacity, size_t new_capacity, Arena *arena) {
    return new_capacity > capacity ? arena_resize(arena, items, capacity * size, new_capacity * size) : items;
}

static size_t capacity_for(size_t needed, size_t capacity) {
    return needed > capacity ? MAX(needed, 2 * capacity) : capacity;
}

static void append(GrowingCurves *growing, const Curves *more, Arena *arena) {
    Curves *curves = growing->curves;
    size_t points = capacity_for((size_t)curves->point_count + more->point_count, growing->point_capacity);
    size_t spans = capacity_for((size_t)curves->span_count + more->span_count, growing->span_capacity);
    curves->points = grown(curves->points, sizeof(Vec4), growing->point_capacity, points, arena);
    curves->starts = grown(curves->starts, sizeof(uint32_t), growing->span_capacity, spans, arena);
    curves->ranges = grown(curves->ranges, sizeof(Vec2), growing->span_capacity, spans, arena);
    memcpy(curves->points + curves->point_count, more->points, more->point_count * sizeof(Vec4));
    memcpy(curves->ranges + curves->span_count, more->ranges, more->span_count * sizeof(Vec2));
    for (uint32_t i = 0; i < more->span_count; i++) {
        curves->starts[curves->span_count++] = curves->point_count + more->starts[i];
    }
    curves->point_count += more->point_count;
    curves->steps = MAX(curves->steps, more->steps);
    *growing = (GrowingCurves){curves, points, spans};
}

GrowingCurves growing_curves_start(const Curves *first, Arena *arena) {
    GrowingCurves growing = {ARENA_NEW(arena, Curves)};
    growing.curves->is_round = first->is_round;
    append(&growing, first, arena);
    return growing;
}

bool growing_curves_append(GrowingCurves *growing, const Curves *more, Arena *arena) {
    const Curves *curves = growing->curves;
    if (!curves || curves->is_round != more->is_round || (size_t)curves->span_count + more->span_count > FULL_SPANS) {
        return false;
    }
    append(growing, more, arena);
    return true;
}

void curves_transform(Curves *curves, const Transform *transform) {
    float scale = cbrtf(fabsf(transform_determinant(transform)));
    for (Vec4 *point = curves->points; point < curves->points + curves->point_count; point++) {
        float radius = (*point)[3] * scale;
        *point = transform_point(transform, *point);
        (*point)[3] = radius;
    }
}

Bounds curves_bounds(const Curves *curves) {
    Bounds bounds = bounds_empty();
    for (const Vec4 *point = curves->points; point < curves->points + curves->point_count; point++) {
        bounds = bounds_union(bounds, (Bounds){*point - (*point)[3], *point + (*point)[3]});
    }
    return bounds;
}
