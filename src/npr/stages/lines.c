// Chooses which of the traced edges become lines, and how wide and dark each is at each point.
#include "npr/style/stage.h"

#include "npr/canvas/shading.h"
#include "npr/strokes/inner.h"

// The start of each kind's parameters' names, and its width against a silhouette's if none is given.
static const char *const PREFIXES[LINE_KINDS] = {"", "texture_", "form_", "mesh_", "rim_", "border_", "crease_", ""};
static const float USUAL_WIDTHS[LINE_KINDS] = {0, 0, 0, 0, 0, 0.5f, 0.6f, 1};

static const float CLEAR_WEIGHT = 0.6f; // lines are solid while this much light gets through

typedef struct Pen {
    Vec3 color;
    float width, fade;
} Pen;

typedef struct Lines {
    const Canvas *canvas;
    Pen pens[LINE_KINDS];
    Vec3 light;
    float angle, facet_angle, gap, haze, swell, perspective, crease_tint, tint, waves;
    bool tints_creases, is_opaque;
} Lines;

// A kind's own parameter, else the silhouettes'.
static const char *pen_param(const Stage *stage, LineKind kind, const char *name, Arena *arena) {
    const char *own = arena_format(arena, "%s%s", PREFIXES[kind], name);
    return params_given(&stage->params, own) ? own : name;
}

static Pen read_pen(const Stage *stage, LineKind kind, Arena *arena) {
    const Params *params = &stage->params;
    const char *width = pen_param(stage, kind, "width", arena);
    return (Pen){
        .color = params_vec3(params, pen_param(stage, kind, "color", arena)),
        .width = params_float(params, width) * (strcmp(width, "width") == 0 ? USUAL_WIDTHS[kind] : 1),
        .fade = params_float(params, pen_param(stage, kind, "fade", arena)),
    };
}

// Thresholds are ramps, so that an edge near one does not blink from frame to frame.
static float ramp_from(float threshold, float value) {
    return smoothstep(threshold, 1.25f * threshold + 1e-3f, value);
}

// How much of a kind's width an edge earns.
static float strength_as(const Lines *lines, const GuideEdge *edge, LineKind kind) {
    switch (kind) {
    case LINE_SILHOUETTE:
        if (edge->flags & EDGE_CONTACT) {
            return smoothstep(10, 25, maxf(edge->angle, edge->facet_angle));
        }
        return edge->flags & EDGE_SILHOUETTE ? smoothstep(0, lines->gap + 1e-3f, edge->gap) : 0;
    case LINE_CREASE:
        if (!(edge->flags & (EDGE_CREASE | EDGE_CONTACT))) {
            return 0;
        }
        return maxf(ramp_from(lines->angle, edge->angle), ramp_from(lines->facet_angle, edge->facet_angle));
    case LINE_BORDER:
        return (edge->flags & EDGE_BORDER) != 0;
    case LINE_RIM:
        return (edge->flags & EDGE_RIM) != 0;
    default:
        return (edge->flags & EDGE_MESH) != 0;
    }
}

// The number of the point that an edge belongs to, or of the one that hides it.
static size_t owning_point(const Guides *guides, const GuideEdge *edge) {
    uint32_t columns = GUIDE_GRID * guides->width;
    bool is_down = edge->link % 2;
    int x = MIN((edge->link / 2 % columns + (edge->owner && !is_down)) / GUIDE_GRID, guides->width - 1U);
    int y = MIN((edge->link / 2 / columns + (edge->owner && is_down)) / GUIDE_GRID, guides->height - 1U);
    size_t pixel = (size_t)y * guides->width + x;
    size_t index = pixel;
    while (guides->points[index].material != edge->material && guides->points[index].next) {
        index = guides->points[index].next;
    }
    return guides->points[index].material == edge->material ? index : pixel;
}

static void color_point(const Lines *lines, Vec3 surface, StrokePoint *point) {
    point->color =
        from_display(vec3_lerp(to_display(lines->pens[point->kind].color), to_display(surface), lines->tint));
    if (point->kind == LINE_CREASE && lines->tints_creases) {
        point->color = from_display(vec3_clamp(to_display(surface) + lines->crease_tint, 0, 1));
    }
}

// `weight` is how much of the light from there reaches the camera.
static void finish_point(const Lines *lines, size_t index, uint32_t material, float weight, StrokePoint *point) {
    const Canvas *canvas = lines->canvas;
    const GuidePoint *owner = &canvas->guides->points[index];
    const Pen *pen = &lines->pens[point->kind];
    float presence = powf(saturate(weight / CLEAR_WEIGHT), lines->haze);
    presence *= pen->fade > 0 ? saturate(1 - point->depth / pen->fade) : 1;
    point->opacity = 1 - square(1 - presence); // mixed as light, a half-opaque dark line looks far fainter than half
    point->width *= 1 - lines->swell * clampf(vec3_dot(owner->normal, lines->light), -1, 1);
    if (lines->perspective > 0 && canvas->measures.depth > 0) {
        point->width *= clampf(powf(canvas->measures.depth / point->depth, lines->perspective), 0.25f, 1.25f);
    }
    if (lines->is_opaque) {
        point->width *= presence;
        point->opacity = presence > 0.1f;
    }
    color_point(lines, canvas->raster.pixels[canvas->homes[index]], point);
    point->width = canvas_chooses_material(canvas, material, owner->via) && point->opacity > 0.01f ? point->width : 0;
}

static void finish_inner(const void *data, size_t pixel, StrokePoint *point) {
    const Lines *lines = data;
    const Guides *guides = lines->canvas->guides;
    const GuidePoint *surface = &guides->points[pixel];
    finish_point(lines, pixel, surface->material, color_luminance(surface->throughput), point);
    point->width *= smoothstep(0.15f, 0.4f, color_luminance(surface->throughput));
    point->width *= strcmp(guides->materials[surface->via].group, "water") == 0 ? lines->waves : 1;
}

// Each ripple of rolling ground hides a little of the next, and its outline would be a scratch. Steps are level.
static bool is_ripple(const Canvas *canvas, Vec2 at) {
    const GuidePoint *points[3];
    for (int i = 0; i < 3; i++) {
        points[i] =
            &canvas->guides->points[canvas_pixel_at(canvas, (Vec2){at.x, at.y + (i == 0 ? -1.5f : 0.5f + (float)i)})];
    }
    return points[0]->object == points[1]->object && vec3_dot(points[0]->normal, points[1]->normal) > 0.7f &&
           vec3_dot(points[1]->normal, points[2]->normal) < 0.99999f;
}

// The width is 0 if the edge gets no line.
static StrokePoint ink_edge(const Lines *lines, const GuideEdge *edge) {
    StrokePoint point = {.link = edge->link, .depth = edge->depth};
    for (LineKind kind = LINE_MESH; kind < LINE_KINDS; kind++) {
        float width = lines->pens[kind].width > 0 ? lines->pens[kind].width * strength_as(lines, edge, kind) : 0;
        if (width > 0 && width >= minf(point.width, lines->pens[kind].width / 2)) {
            point.width = width;
            point.kind = kind;
        }
    }
    point.width *= edge->flags & EDGE_IN_WAVES ? lines->waves : 1;
    if (point.width == 0) {
        return point;
    }
    point.at = edge_position(edge, lines->canvas->raster.width);
    size_t index = owning_point(lines->canvas->guides, edge);
    if (edge->flags & EDGE_SILHOUETTE && !lines->canvas->is_model[edge->material] &&
        is_ripple(lines->canvas, point.at)) {
        point.width *= smoothstep(2 * lines->gap, 5 * lines->gap + 1e-3f, edge->gap);
    }
    finish_point(lines, index, edge->material, edge->weight, &point);
    return point;
}

static Lines read_lines(const Stage *stage, const Canvas *canvas) {
    const Params *params = &stage->params;
    Lines lines = {
        .canvas = canvas,
        .light = shading_light(stage, canvas),
        .angle = params_float(params, "angle"),
        .facet_angle = params_float(params, "facet_angle"),
        .gap = params_float(params, "gap"),
        .haze = params_float(params, "haze"),
        .swell = params_float(params, "swell"),
        .perspective = params_float(params, "perspective"),
        .waves = params_float(params, "waves"),
        .tint = params_float(params, "tint"),
        .is_opaque = params_bool(params, "opaque"),
        .tints_creases = params_given(params, "crease_tint") && !params_given(params, "crease_color"),
    };
    lines.crease_tint = lines.tints_creases ? params_float(params, "crease_tint") : 0;
    for (LineKind kind = LINE_TEXTURE; kind < LINE_KINDS; kind++) {
        lines.pens[kind] = read_pen(stage, kind, canvas->scratch);
    }
    lines.pens[LINE_SILHOUETTE].width *= params_bool(params, "silhouettes");
    lines.pens[LINE_CREASE].width *= params_bool(params, "creases");
    return lines;
}

static void run(const Stage *stage, Canvas *canvas) {
    const Params *params = &stage->params;
    const Guides *guides = canvas->guides;
    Lines lines = read_lines(stage, canvas);
    StrokePoint *points = ARENA_ARRAY(canvas->scratch, StrokePoint, guides->edge_count);
#pragma omp parallel for schedule(static, 4096)
    for (size_t i = 0; i < guides->edge_count; i++) {
        points[i] = ink_edge(&lines, &guides->edges[i]);
    }
    size_t count = 0;
    for (size_t i = 0; i < guides->edge_count; i++) {
        points[count] = points[i];
        count += points[count].width > 0;
    }
    Strokes strokes = strokes_chain(points, count, guides->width, guides->height, canvas->scratch);
    Polish polish = {params_float(params, "shortest"), params_float(params, "taper"), params_float(params, "thinning")};
    strokes_polish(&strokes, polish, guides->width, guides->height);
    InnerPen pen = {lines.pens[LINE_TEXTURE].width,
                    lines.pens[LINE_FORM].width,
                    params_float(params, "texture_contrast"),
                    params_float(params, "indication"),
                    finish_inner,
                    &lines};
    if (stage->also_reads) {
        Strokes inner = strokes_within(canvas, &pen, &strokes);
        strokes_append(&strokes, &inner);
    }
    if (params_float(params, "wobble") > 0) {
        strokes_wobble(&strokes, canvas, params_float(params, "wobble"));
    }
    strokes_draw(&strokes, canvas, params_bool(params, "antialias"));
    if (canvas->collected) {
        strokes_append(canvas->collected, &strokes);
    }
}

static bool prepare(Stage *stage, Load *load) {
    (void)load;
    bool is_within = params_given(&stage->params, "texture_width") || params_given(&stage->params, "form_width");
    stage->also_reads = is_within ? GUIDES_INNER_LINES : 0;
    return true;
}

#define WIDEST 64
#define FADE .max = 1e9f

const StageType stage_lines = {
    .info = {"lines",
             "Draws silhouettes, creases, borders, mesh edges and the lines of textures and forms, also in mirrors and "
             "through water.",
             (const ParamSpec[]){
                 {"width", PARAM_FLOAT, "1.5", "Of silhouettes, in pixels.", .max = WIDEST, .in_pixels = true},
                 {"color", PARAM_COLOR, "0 0 0", "Of silhouettes, and of other lines that have none of their own."},
                 {"fade", PARAM_FLOAT, "0", "The distance at which they have faded away; 0 is never.", FADE},
                 {"silhouettes", PARAM_BOOL, "true", "Whether silhouettes are drawn."},
                 {"gap", PARAM_FLOAT, "6",
                  "A silhouette thins where it stands less than this many pixels above the surface behind.",
                  .max = 1000, .in_pixels = true},
                 {"creases", PARAM_BOOL, "true", "Whether creases are drawn."},
                 {"angle", PARAM_FLOAT, "30", "The least fold in the shading normal that is a crease, in degrees.",
                  .min = 8, .max = 180},
                 {"facet_angle", PARAM_FLOAT, "60",
                  "The same between the triangles of a smooth-shaded mesh that has at most 2000.", .min = 8,
                  .max = 180},
                 {"crease_width", PARAM_FLOAT, NULL, "By default 0.6 of `width`.", .max = WIDEST, .in_pixels = true},
                 {"crease_color", PARAM_COLOR, NULL, "Of creases."},
                 {"crease_tint", PARAM_FLOAT, NULL,
                  "Without `crease_color`, gives creases the surface's colour plus this much white.", .min = -1,
                  .max = 1},
                 {"crease_fade", PARAM_FLOAT, NULL, "As `fade`, for creases.", FADE},
                 {"border_width", PARAM_FLOAT, NULL,
                  "Of lines between materials, or shapes of different names; by default half of `width`.",
                  .max = WIDEST, .in_pixels = true},
                 {"border_color", PARAM_COLOR, NULL, "Of lines between materials."},
                 {"border_fade", PARAM_FLOAT, NULL, "As `fade`, for lines between materials.", FADE},
                 {"mesh_width", PARAM_FLOAT, NULL,
                  "Draws the edges of all triangles that are over four pixels across, this wide.", .max = WIDEST,
                  .in_pixels = true},
                 {"mesh_color", PARAM_COLOR, NULL, "Of mesh edges."},
                 {"mesh_fade", PARAM_FLOAT, NULL, "As `fade`, for mesh edges.", FADE},
                 {"rim_width", PARAM_FLOAT, NULL,
                  "Draws a line this wide where water or glass turns into a mirror, as on waves seen from below.",
                  .max = WIDEST, .in_pixels = true},
                 {"rim_color", PARAM_COLOR, NULL, "Of those lines."},
                 {"rim_fade", PARAM_FLOAT, NULL, "As `fade`, for those lines.", FADE},
                 {"texture_width", PARAM_FLOAT, NULL,
                  "Draws the dark streaks of textures, such as eyes, mortar and the gaps of planks, this wide.",
                  .max = WIDEST, .in_pixels = true},
                 {"texture_contrast", PARAM_FLOAT, "0.13", "About how much darker a streak must be, as a logarithm.",
                  .max = 4},
                 {"indication", PARAM_FLOAT, "0",
                  "Leaves out about this much of the walls' streaks, and keeps them near corners and in islands.",
                  .max = 1},
                 {"form_width", PARAM_FLOAT, NULL, "Draws suggestive contours on smooth models, this wide.",
                  .max = WIDEST, .in_pixels = true},
                 {"wobble", PARAM_FLOAT, "0", "How far lines stray, in pixels, as if drawn by hand.", .max = 32,
                  .in_pixels = true},
                 {"waves", PARAM_FLOAT, "0",
                  "Scales the lines of what the ocean reflects, which its waves break into scribbles.", .max = 1},
                 {"tint", PARAM_FLOAT, "0", "How much of the surface's colour every line takes on.", .max = 1},
                 {"haze", PARAM_FLOAT, "1", "How quickly lines fade into water and fog; 0 is not at all.", .max = 4},
                 {"opaque", PARAM_BOOL, "false", "Lines then fade by growing thinner, as ink must."},
                 {"swell", PARAM_FLOAT, "0", "Widens lines on the side away from the light, and narrows the rest.",
                  .max = 1},
                 LIGHT_PARAM("Toward that light; by default up and to the right of the camera."),
                 {"perspective", PARAM_FLOAT, "0", "Narrows far lines; at 1, as fast as things shrink.", .max = 1},
                 {"taper", PARAM_FLOAT, "0", "Free ends narrow over this many pixels.", .max = 1000, .in_pixels = true},
                 {"shortest", PARAM_FLOAT, "3", "Stray lines under this many pixels long thin away.", .max = 1000,
                  .in_pixels = true},
                 {"thinning", PARAM_FLOAT, "1", "How far lines thin where they would clot.", .max = 1},
                 {"antialias", PARAM_BOOL, "true", "Without it, a pixel is either inked or not."},
                 {0},
             }},
    .needs_guides = true,
    .also_reads = GUIDES_EDGES,
    .limits_itself = true,
    .prepare = prepare,
    .run = run,
};
