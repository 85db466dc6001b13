// An illustrator draws a few bricks, near the corners and here and there, and the eye fills in the rest (Winkenbach and
// Salesin 1994).
#include "npr/strokes/inner.h"

#include "npr/canvas/paper.h"

typedef struct Indication {
    Raster outlines; // how near they are
    float cell;
    const Paper *islands;
} Indication;

static Indication indicate(const Canvas *canvas, const Strokes *outlines) {
    float cell = maxf(4 * canvas->scale, 1);
    Indication indication = {
        raster_create(canvas->scratch, (int)((float)canvas->raster.width / cell) + 1,
                      (int)((float)canvas->raster.height / cell) + 1),
        cell, paper_create((PaperRecipe){vec3_splat(45 * canvas->scale), vec3_splat(1.5f)}, canvas->scratch)};
    Raster *near = &indication.outlines;
    for (size_t i = 0; i < outlines->list.count; i++) {
        const Stroke *stroke = &outlines->list.items[i];
        for (const StrokePoint *point = stroke->points + 1; point < stroke->points + stroke->count; point++) {
            raster_row(near, clampi((int)(point->at.y / cell), 0,
                                    near->height - 1))[clampi((int)(point->at.x / cell), 0, near->width - 1)][0] +=
                distance_between(point[-1].at, point->at) / cell;
        }
    }
    raster_blur(near, 3, canvas->scratch);
    return indication;
}

// One outline draws the texture to it. Many, as on a far tower, leave no room for it.
static float interest_at(const Canvas *canvas, const Indication *indication, const GuidePoint *point, Vec2 at) {
    float near =
        raster_sample(&indication->outlines, at.x / indication->cell - 0.5f, at.y / indication->cell - 0.5f)[0];
    return 0.4f + 0.22f * paper_on_surface(indication->islands, canvas->guides, point)[0] + 2.2f * minf(near, 0.12f) -
           2 * maxf(near - 0.3f, 0);
}

static StrokePoint ink_point(const Canvas *canvas, const InnerPen *pen, const Indication *indication,
                             const GuideLinePoint *found) {
    const GuidePoint *surface = &canvas->guides->points[found->pixel];
    uint32_t row = found->pixel / canvas->raster.width;
    bool is_form = found->flags & GUIDE_LINE_OF_FORM, is_model = canvas->is_model[surface->material];
    StrokePoint point = {.at = {(float)(found->pixel % canvas->raster.width) + 0.5f + found->offset.x,
                                (float)row + 0.5f + found->offset.y},
                         .depth = surface->depth,
                         .kind = is_form ? LINE_FORM : LINE_TEXTURE};
    float least = is_form ? 0.03f : pen->least_contrast * (is_model ? 1.3f : 0.85f);
    point.width = (is_form ? pen->form_width * is_model : pen->texture_width) *
                  smoothstep(0.5f * least, least + 1e-6f, found->strength) *
                  (0.7f + 0.5f * saturate(found->strength / (3 * least + 1e-6f)));
    if (point.width > 0 && !is_model && indication->islands) {
        point.width *= (pen->indication < 1) *
                       smoothstep(-0.08f, 0.08f, interest_at(canvas, indication, surface, point.at) - pen->indication);
    }
    if (point.width > 0) {
        pen->finish(pen->data, found->pixel, &point);
    }
    return point;
}

static void straighten(Stroke *stroke, int passes) {
    for (int pass = 0; pass < passes; pass++) {
        Vec2 before = stroke->points->at;
        for (StrokePoint *point = stroke->points + 1; point + 1 < stroke->points + stroke->count; point++) {
            Vec2 own = point->at;
            point->at =
                (Vec2){0.25f * (before.x + 2 * own.x + point[1].at.x), 0.25f * (before.y + 2 * own.y + point[1].at.y)};
            before = own;
        }
    }
}

// A scrap of a line reads as dirt, unless it is bold.
static void taper(Stroke *stroke, float scale, bool is_on_model) {
    float inked = 0, length = stroke_length(stroke), travelled = 0, widest = 1e-6f;
    for (size_t i = 1; i < stroke->count; i++) {
        inked += distance_between(stroke->points[i - 1].at, stroke->points[i].at) * stroke->points[i].width;
        widest = maxf(widest, stroke->points[i].width);
    }
    float before = stroke->points->width, least = (is_on_model ? 2.5f : 5) * scale;
    // What is built is straight, so a wall's winding streaks are only stains.
    float straightness =
        distance_between(stroke->points->at, stroke->points[stroke->count - 1].at) / maxf(length, 1e-6f);
    float presence =
        smoothstep(least, 1.7f * least, inked / widest) * (is_on_model ? 1 : smoothstep(0.85f, 0.95f, straightness));
    for (size_t i = 0; i < stroke->count; i++) {
        StrokePoint *point = &stroke->points[i];
        float even = 0.25f * (before + 2 * point->width + stroke->points[MIN(i + 1, stroke->count - 1)].width);
        before = point->width;
        travelled += i > 0 ? distance_between(point[-1].at, point->at) : 0;
        point->width = even * presence * lerp(0.45f, 1, saturate(minf(travelled, length - travelled) / (4 * scale)));
    }
}

Strokes strokes_within(const Canvas *canvas, const InnerPen *pen, const Strokes *outlines) {
    const Guides *guides = canvas->guides;
    Indication indication = pen->indication > 0 ? indicate(canvas, outlines) : (Indication){0};
    StrokePoint *points = ARENA_ARRAY(canvas->scratch, StrokePoint, guides->inner_count);
#pragma omp parallel for schedule(static, 1024)
    for (size_t i = 0; i < guides->inner_count; i++) {
        points[i] = ink_point(canvas, pen, &indication, &guides->inner_lines[i]);
    }
    Strokes strokes = {canvas->scratch};
    for (size_t first = 0, end = 1; first < guides->inner_count; first = end++) {
        for (; end < guides->inner_count && !(guides->inner_lines[end].flags & GUIDE_LINE_BEGINS) &&
               (points[end].width > 0 || points[end - 1].width > 0);
             end++) {
        }
        Stroke stroke = {points + first, end - first};
        if (stroke.count > 1) {
            bool is_on_model = canvas->is_model[guides->points[guides->inner_lines[first].pixel].material];
            straighten(&stroke, is_on_model ? 1 : 6);
            taper(&stroke, canvas->scale, is_on_model);
            ARRAY_PUSH(canvas->scratch, &strokes.list, stroke);
        }
    }
    return strokes;
}
