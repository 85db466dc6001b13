// What makes a chain of crossings look drawn. Every rule here fades and none switches, so lines do not flicker.
#include "npr/strokes/strokes.h"

#include "npr/canvas/paper.h"

enum { CROWD_CELL = 3, EVENING_PASSES = 3 };

static const float CROWD_SIGMA = 1.3f;     // in cells
static const float MOST_INK = 0.3f;        // the fraction of an area that lines may cover before they thin
static const float UNCROWDED_LINES = 1.7f; // so many lines side by side never thin, however wide
static const float MOST_STOUTNESS = 0.04f; // a figure's width over its length: a pebble's outline must not fill it
static const float LONGEST_SEGMENT = 3, TOLERANCE = 0.02f;

typedef struct Crowding {
    Raster all, front;
} Crowding;

static Vec3 density_at(const Raster *crowd, const StrokePoint *point) {
    return raster_sample(crowd, point->at.x / CROWD_CELL, point->at.y / CROWD_CELL);
}

// How clearly a point is in front of the lines round it, from 0 to 1.
static float prominence(const Raster *all, const StrokePoint *point) {
    Vec3 density = density_at(all, point);
    return smoothstep(1.1f, 1.35f, density[0] / (density[2] * point->depth));
}

// For each cell, the length and the area of line in a square pixel, and the length over its distance.
// Given that for `all` lines, it counts only the prominent ones.
static Raster measure_crowding(const Strokes *strokes, const Raster *all, int width, int height) {
    Raster crowd = raster_create(strokes->arena, width / CROWD_CELL + 2, height / CROWD_CELL + 2);
    for (size_t index = 0; index < strokes->list.count; index++) {
        const Stroke *stroke = &strokes->list.items[index];
        for (const StrokePoint *point = stroke->points + 1; point < stroke->points + stroke->count; point++) {
            float length = distance_between(point[-1].at, point->at) * point->opacity / (CROWD_CELL * CROWD_CELL);
            length *= all ? safe_sqrt(prominence(all, point)) : 1;
            Vec3 amount = vec3(length, length * point->width, length / maxf(point->depth, 1e-18f));
            float x = point->at.x / CROWD_CELL;
            float y = point->at.y / CROWD_CELL;
            for (int i = 0; i < 4; i++) {
                int column = MIN((int)x + i % 2, crowd.width - 1);
                int row = MIN((int)y + i / 2, crowd.height - 1);
                raster_row(&crowd, row)[column] +=
                    saturate(1 - fabsf(x - column)) * saturate(1 - fabsf(y - row)) * amount;
            }
        }
    }
    raster_blur(&crowd, CROWD_SIGMA, strokes->arena);
    return crowd;
}

static float room_among(const Raster *crowd, const StrokePoint *point) {
    float one_line = 1 / (sqrtf(2 * PI) * CROWD_SIGMA * CROWD_CELL);
    Vec3 density = vec3_max(density_at(crowd, point), vec3_splat(1e-6f));
    return minf(maxf(UNCROWDED_LINES * one_line / density[0], MOST_INK / density[1]), 1);
}

// An outline keeps its weight in front of a distant thicket.
static float room_at(const Crowding *crowding, const StrokePoint *point) {
    return lerp(room_among(&crowding->all, point), room_among(&crowding->front, point),
                prominence(&crowding->all, point));
}

// Closes the nicks that a line gets where the probes catch now one side of a narrow gap and now the other.
static void fill_nicks(Stroke *stroke) {
    for (int pass = 0; pass < EVENING_PASSES; pass++) {
        float before = 0;
        for (size_t i = 0; i < stroke->count; i++) {
            float widest = maxf(before, stroke->points[MIN(i + 1, stroke->count - 1)].width);
            before = stroke->points[i].width;
            stroke->points[i].width = maxf(before, widest);
        }
    }
}

static void even_out(Stroke *stroke) {
    for (int pass = 0; pass < EVENING_PASSES; pass++) {
        StrokePoint before = stroke->points[0];
        for (StrokePoint *point = stroke->points + 1; point + 1 < stroke->points + stroke->count; point++) {
            StrokePoint kept = *point;
            point->width = (before.width + point->width + point[1].width) / 3;
            point->opacity = (before.opacity + point->opacity + point[1].opacity) / 3;
            if (before.kind == point->kind && point[1].kind == point->kind) {
                point->color = (before.color + point->color + point[1].color) / 3;
            }
            before = kept;
        }
    }
}

static void shape_width(Stroke *stroke, Polish polish, const Crowding *crowding) {
    float length = stroke_length(stroke);
    float travelled = 0;
    for (size_t i = 0; i < stroke->count; i++) {
        StrokePoint *point = &stroke->points[i];
        travelled += i > 0 ? distance_between(point[-1].at, point->at) : 0;
        float to_end =
            minf(stroke->is_free[0] ? travelled : INFINITY, stroke->is_free[1] ? length - travelled : INFINITY);
        float presence =
            polish.shortest > 0 ? smoothstep(polish.shortest / 2, polish.shortest, point->figure_length) : 1;
        point->width *= presence * (polish.taper > 0 ? lerp(0.2f, 1, sqrtf(saturate(to_end / polish.taper))) : 1);
        if (polish.crowding > 0) {
            float room = minf(room_at(crowding, point), MOST_STOUTNESS * point->figure_length / point->width);
            point->width *= lerp(1, room, polish.crowding);
        }
    }
}

// The last point after `first` that one straight segment can reach.
static size_t straight_run(const Stroke *stroke, size_t first) {
    const size_t last = stroke->count - 1;
    const StrokePoint *points = stroke->points;
    size_t end = first + 1;
    for (; end < last && points[end].kind == points[first].kind; end++) {
        if (distance_between(points[first].at, points[end + 1].at) > LONGEST_SEGMENT) {
            return end;
        }
        for (size_t i = first + 1; i <= end; i++) {
            float along;
            if (distance_to_segment(points[i].at, points[first].at, points[end + 1].at, &along) > TOLERANCE) {
                return end;
            }
        }
    }
    return end;
}

static void simplify(Stroke *stroke) {
    size_t kept = 1;
    for (size_t i = 0; i + 1 < stroke->count;) {
        i = straight_run(stroke, i);
        stroke->points[kept++] = stroke->points[i];
    }
    stroke->count = kept;
}

void strokes_polish(Strokes *strokes, Polish polish, int width, int height) {
    Crowding crowding = {measure_crowding(strokes, NULL, width, height)};
    crowding.front = measure_crowding(strokes, &crowding.all, width, height);
#pragma omp parallel for schedule(dynamic, 64)
    for (size_t i = 0; i < strokes->list.count; i++) {
        Stroke *stroke = &strokes->list.items[i];
        fill_nicks(stroke);
        even_out(stroke);
        shape_width(stroke, polish, &crowding);
        simplify(stroke);
    }
}

// The shift depends on the place alone, so that strokes that meet still do.
void strokes_wobble(Strokes *strokes, const Canvas *canvas, float reach) {
    const float unit = 1 / (17 * canvas->scale), pressing = minf(0.3f * reach / canvas->scale, 0.45f);
#pragma omp parallel for schedule(dynamic, 64)
    for (size_t i = 0; i < strokes->list.count; i++) {
        const Stroke *stroke = &strokes->list.items[i];
        for (StrokePoint *point = stroke->points; point < stroke->points + stroke->count; point++) {
            float x = (point->at.x + (float)canvas->window.x0) * unit,
                  y = (point->at.y + (float)canvas->window.y0) * unit;
            point->at.x += reach * 0.5f * (wander(1000, y + 0.3f * x) + wander(3000, 0.37f * x - 0.45f * y));
            point->at.y += reach * 0.5f * (wander(5000, x - 0.3f * y) + wander(7000, 0.37f * y + 0.45f * x));
            point->width *=
                1 + pressing * (wander(9000, 0.9f * x + 0.5f * y) + 0.6f * wander(11000, 1.7f * y - 0.8f * x));
        }
    }
}
