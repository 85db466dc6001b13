// Writes each stroke as one SVG path: its outline, which has its taper, or its centre line.
#include "npr/strokes/strokes.h"

#include "base/text.h"
#include "npr/strokes/fit.h"

static const char *const KIND_NAMES[LINE_KINDS] = {"hatching", "textures", "forms",   "mesh-edges",
                                                   "rims",     "borders",  "creases", "silhouettes"};

static const float TOLERANCE = 0.1f;

// A path has one colour and opacity. Where its stroke is fainter, it is narrower.
typedef struct Pen {
    Vec3 color;
    float width, opacity;
    LineKind kind;
    bool is_closed;
} Pen;

// Whole numbers alone go through printf, so the locale cannot put a comma in.
static void put_number(Text *svg, const char *before, float value) {
    long hundredths = (long)(100 * minf(fabsf(value), 1e6f) + 0.5f);
    text_format(svg, "%s%s%ld.%02ld", before, value < 0 ? "-" : "", hundredths / 100, hundredths % 100);
}

static void put_point(Text *svg, const char *before, Vec3 point) {
    put_number(svg, before, point[0]);
    put_number(svg, " ", point[1]);
}

static int color_byte(float linear) {
    return (int)(255 * srgb_from_linear(saturate(linear)) + 0.5f);
}

static Vec3 place_of(const StrokePoint *point) {
    return vec3(point->at.x, point->at.y, 0);
}

static Pen pen_of(const Stroke *stroke) {
    Pen pen = {.is_closed = distance_between(stroke->points->at, stroke->points[stroke->count - 1].at) == 0};
    size_t votes[LINE_KINDS] = {0};
    for (const StrokePoint *point = stroke->points; point < stroke->points + stroke->count; point++) {
        pen.color += point->color / (float)stroke->count;
        pen.width += point->width * point->opacity / (float)stroke->count;
        pen.opacity = maxf(pen.opacity, point->opacity);
        pen.kind = ++votes[point->kind] > votes[pen.kind] ? point->kind : pen.kind;
    }
    pen.width /= pen.opacity;
    return pen;
}

// From a point to the stroke's left edge, with a mitre at a corner.
static Vec3 half_across(const Stroke *stroke, const Pen *pen, size_t i) {
    const StrokePoint *point = stroke->points + i, *last = stroke->points + stroke->count - 1;
    const StrokePoint *before = i > 0 ? point - 1 : pen->is_closed ? last - 1 : point;
    const StrokePoint *after = point < last ? point + 1 : pen->is_closed ? stroke->points + 1 : point;
    Vec3 on = vec3_normalize_or(place_of(after) - place_of(point), vec3_splat(0));
    Vec3 in = vec3_normalize_or(place_of(point) - place_of(before), on);
    Vec3 heading = vec3_normalize_or(in + on, in);
    return vec3(heading[1], -heading[0], 0) *
           (0.5f * point->width * point->opacity / pen->opacity / maxf(vec3_dot(heading, in), 0.7f));
}

static void put_curves(Text *svg, const Vec3 *points, size_t count, Arena *scratch) {
    Curves curves = {0};
    curves_fit(&curves, points, count, TOLERANCE, scratch);
    for (size_t i = 0; i < curves.count; i++) {
        put_point(svg, i % 3 ? " " : "C", curves.items[i]);
    }
}

// A round end, from the edge on the left of the way that the pen was going.
static void put_cap(Text *svg, Vec3 from, Vec3 to) {
    Vec3 out = vec3(to[1] - from[1], from[0] - to[0], 0) * (2.0f / 3);
    put_point(svg, "C", from + out);
    put_point(svg, " ", to + out);
    put_point(svg, " ", to);
}

static void put_path(Text *svg, const Stroke *stroke, const Pen *pen, bool is_for_plotter, Arena *scratch) {
    size_t count = stroke->count;
    Vec3 *left = ARENA_ARRAY(scratch, Vec3, 2 * count), *right = left + count;
    for (size_t i = 0; i < count; i++) {
        Vec3 half = is_for_plotter ? vec3_splat(0) : half_across(stroke, pen, i);
        left[i] = place_of(&stroke->points[i]) + half;
        right[count - 1 - i] = place_of(&stroke->points[i]) - half;
    }
    text_format(svg, "<path %s=\"#%02x%02x%02x", is_for_plotter ? "stroke" : "fill", color_byte(pen->color[0]),
                color_byte(pen->color[1]), color_byte(pen->color[2]));
    if (is_for_plotter) {
        put_number(svg, "\" stroke-width=\"", pen->width);
    }
    if (pen->opacity < 0.99f) {
        put_number(svg, "\" opacity=\"", pen->opacity);
    }
    put_point(svg, "\" d=\"M", left[0]);
    put_curves(svg, left, count, scratch);
    if (!is_for_plotter && pen->is_closed) {
        put_point(svg, "ZM", right[0]);
        put_curves(svg, right, count, scratch);
    } else if (!is_for_plotter) {
        put_cap(svg, left[count - 1], right[0]);
        put_curves(svg, right, count, scratch);
        put_cap(svg, right[count - 1], left[0]);
    }
    text_add(svg, is_for_plotter && !pen->is_closed ? "\"/>\n" : "Z\"/>\n");
}

static bool is_on_page(const Stroke *stroke, SvgPage page) {
    bool is_on = false;
    for (const StrokePoint *point = stroke->points; point < stroke->points + stroke->count && !is_on; point++) {
        is_on =
            fabsf(point->at.x - (float)page.x0 - 0.5f * (float)page.width) < 0.5f * (float)page.width + point->width &&
            fabsf(point->at.y - (float)page.y0 - 0.5f * (float)page.height) < 0.5f * (float)page.height + point->width;
    }
    return is_on;
}

Bytes strokes_to_svg(const Strokes *strokes, SvgPage page, Arena *arena) {
    Text svg = text_start(arena);
    text_format(&svg,
                "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" viewBox=\"%d %d %d %d\"%s>\n",
                page.width, page.height, page.x0, page.y0, page.width, page.height,
                page.is_for_plotter ? " fill=\"none\" stroke-linecap=\"round\" stroke-linejoin=\"round\"" : "");
    Arena *scratch = arena_create(arena);
    Strokes joined = strokes_join(strokes, scratch);
    for (LineKind kind = 0; kind < LINE_KINDS; kind++) {
        text_format(&svg, "<g id=\"%s\">\n", KIND_NAMES[kind]);
        for (size_t i = 0; i < joined.list.count; i++) {
            Pen pen = pen_of(&joined.list.items[i]);
            if (pen.kind == kind && is_on_page(&joined.list.items[i], page)) {
                put_path(&svg, &joined.list.items[i], &pen, page.is_for_plotter, scratch);
            }
        }
        text_add(&svg, "</g>\n");
    }
    arena_destroy(scratch);
    text_add(&svg, "</svg>\n");
    return text_bytes(&svg);
}
