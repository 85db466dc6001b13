// npr/strokes/strokes.h: edges chained into strokes, which are drawn on a raster or written as SVG.
#pragma once

#include "image/guides.h"
#include "npr/canvas/canvas.h"

// In the order of drawing.
typedef enum LineKind {
    LINE_HATCHING,
    LINE_TEXTURE,
    LINE_FORM,
    LINE_MESH,
    LINE_RIM,
    LINE_BORDER,
    LINE_CREASE,
    LINE_SILHOUETTE,
    LINE_KINDS
} LineKind;

typedef struct StrokePoint {
    Vec3 color;
    Vec2 at; // in pixels from the picture's top left corner
    float width, opacity;
    float depth;
    float figure_length; // of all the lines that are joined to this point, in pixels
    LineKind kind;
    uint32_t link; // see GuideEdge
} StrokePoint;

typedef struct Stroke {
    StrokePoint *points; // a closed stroke repeats its first at the end
    size_t count;
    bool is_free[2]; // whether each end stops without meeting another stroke or the border
} Stroke;

// Empty when zeroed but for the arena.
typedef struct Strokes {
    Arena *arena;
    ARRAY(Stroke) list;
} Strokes;

Vec2 edge_position(const GuideEdge *edge, int width);
float stroke_length(const Stroke *stroke);

// Joins points that lie on the sides of the same cell of the guides' grid. There is at most one on a link.
Strokes strokes_chain(const StrokePoint *points, size_t count, int width, int height, Arena *arena);

typedef struct Polish {
    float shortest; // figures that are shorter than this many pixels thin away
    float taper;    // the length in pixels over which a free end narrows
    float crowding; // how much lines thin where many run together, from 0 to 1
} Polish;

// Also evens out width and colour along each stroke, and drops the points that add nothing.
void strokes_polish(Strokes *strokes, Polish polish, int width, int height);

// Moves each point by up to `reach` pixels and varies its width, as a hand would.
void strokes_wobble(Strokes *strokes, const Canvas *canvas, float reach);

void strokes_draw(const Strokes *strokes, Canvas *canvas, bool antialias);

// Leaves in `ink` their colour, with its opacity in the fourth lane, where that is more than it holds.
void strokes_cover(const Strokes *strokes, Raster ink, Arena *scratch);

void strokes_append(Strokes *to, const Strokes *from);

// The visible stretches of the strokes, with those that run on into each other made one.
Strokes strokes_join(const Strokes *strokes, Arena *arena);

// The part of the canvas that an SVG shows. A plotter wants each stroke's centre line, and not its outline.
typedef struct SvgPage {
    int x0, y0, width, height;
    bool is_for_plotter;
} SvgPage;

// A whole SVG file, with a transparent background, a group for each kind of line, and a path for each stroke.
Bytes strokes_to_svg(const Strokes *strokes, SvgPage page, Arena *arena);

static inline float distance_between(Vec2 a, Vec2 b) {
    return sqrtf(square(b.x - a.x) + square(b.y - a.y));
}

// How far a point is from the segment from `a` to `b`; `along` is where on it the nearest place is, from 0 to 1.
static inline float distance_to_segment(Vec2 point, Vec2 a, Vec2 b, float *along) {
    Vec2 way = {b.x - a.x, b.y - a.y};
    *along = saturate(((point.x - a.x) * way.x + (point.y - a.y) * way.y) / (way.x * way.x + way.y * way.y));
    return distance_between(point, (Vec2){a.x + *along * way.x, a.y + *along * way.y});
}
