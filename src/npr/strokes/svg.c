// Writes strokes as SVG paths. A path has one width and colour, so a stroke is cut where those have changed enough.
#include "npr/strokes/strokes.h"

#include "base/text.h"
#include "math/color.h"

static const char *const KIND_NAMES[LINE_KINDS] = {"mesh-edges", "rims", "borders", "creases", "silhouettes"};

static const float TOLERANCE = 0.06f, FAINTEST = 0.02f, LONGEST_SEGMENT = 4096;

// Whole numbers alone go through printf, so the locale cannot put a comma in.
static void put_number(Text *svg, const char *before, float value) {
    int hundredths = (int)(100 * maxf(value, 0) + 0.5f);
    text_format(svg, "%s%d.%02d", before, hundredths / 100, hundredths % 100);
}

static int color_byte(float linear) {
    return (int)(255 * srgb_from_linear(saturate(linear)) + 0.5f);
}

static bool is_alike(const StrokePoint *a, const StrokePoint *b) {
    return a->kind == b->kind && fabsf(a->width - b->width) < 0.1f + 0.15f * a->width &&
           fabsf(a->opacity - b->opacity) < 0.15f &&
           vec3_largest(vec3_abs(to_display(a->color) - to_display(b->color))) < 0.1f;
}

static void put_path(Text *svg, const Stroke *stroke, size_t first, size_t last) {
    const StrokePoint *middle = &stroke->points[(first + last) / 2];
    if (middle->width * middle->opacity < FAINTEST) {
        return;
    }
    text_format(svg, "<path stroke=\"#%02x%02x%02x\"", color_byte(middle->color[0]), color_byte(middle->color[1]),
                color_byte(middle->color[2]));
    put_number(svg, " stroke-width=\"", middle->width);
    if (middle->opacity < 0.99f) {
        // Round caps would overlap, and show as beads.
        put_number(svg, "\" stroke-linecap=\"butt\" opacity=\"", middle->opacity);
    }
    for (size_t i = first;; i = stroke_straight_run(stroke, i, last, LONGEST_SEGMENT, TOLERANCE)) {
        put_number(svg, i == first ? "\" d=\"M" : "L", stroke->points[i].at.x);
        put_number(svg, " ", stroke->points[i].at.y);
        if (i == last) {
            break;
        }
    }
    text_add(svg, distance_between(stroke->points[first].at, stroke->points[last].at) == 0 ? "Z\"/>\n" : "\"/>\n");
}

static void put_kind(Text *svg, const Strokes *strokes, LineKind kind) {
    text_format(svg, "<g id=\"%s\">\n", KIND_NAMES[kind]);
    for (size_t index = 0; index < strokes->list.count; index++) {
        const Stroke *stroke = &strokes->list.items[index];
        for (size_t first = 0; first + 1 < stroke->count;) {
            size_t last = first + 1;
            while (last + 1 < stroke->count && is_alike(&stroke->points[first], &stroke->points[last])) {
                last++;
            }
            if (stroke->points[first].kind == kind) {
                put_path(svg, stroke, first, last);
            }
            first = last;
        }
    }
    text_add(svg, "</g>\n");
}

Bytes strokes_to_svg(const Strokes *strokes, int width, int height, Arena *arena) {
    Text svg = text_start(arena);
    text_format(&svg,
                "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" viewBox=\"0 0 %d %d\" "
                "fill=\"none\" stroke-linecap=\"round\" stroke-linejoin=\"round\">\n",
                width, height, width, height);
    for (LineKind kind = 0; kind < LINE_KINDS; kind++) {
        put_kind(&svg, strokes, kind);
    }
    text_add(&svg, "</svg>\n");
    return text_bytes(&svg);
}
