// Watercolour, after Bousseau et al. 2006: each effect of water and paper is a change in the density of pigment.
#include "npr/stages/watercolor.h"

#include "math/color.h"
#include "npr/canvas/paper.h"

// The lanes of the paper.
enum { GRAIN, PIGMENT, FLOW, WARP };

typedef struct Wash {
    const Canvas *carrier; // if the paper rides on its surfaces
    Window window;
    Raster paper, colors, spread;
    Vec3 paper_color;
    float scale, flow, pigment, grain, edges, wobble, blooms, bleed, dilution, whites, margin;
} Wash;

static Vec4 paper_slope(const Wash *wash, int x, int y, int dx, int dy) {
    return 0.5f * (raster_at(&wash->paper, x + dx, y + dy) - raster_at(&wash->paper, x - dx, y - dy));
}

// Carried paper jumps at an outline, and that is no slope for water to run down.
static Vec4 slope_along(const Wash *wash, int x, int y, int axis) {
    if (!wash->carrier) {
        return paper_slope(wash, x, y, axis == 0, axis == 1);
    }
    size_t pixel = (size_t)y * wash->paper.width + x;
    return 0.5f * (wash->paper.pixels[canvas_neighbour(wash->carrier, pixel, axis, 1)] -
                   wash->paper.pixels[canvas_neighbour(wash->carrier, pixel, axis, -1)]);
}

// Water creeps along the paper's hollows; where the paper is wet, colours run into each other.
static Vec3 lay_wash(const Wash *wash, int x, int y) {
    Vec4 dx = slope_along(wash, x, y, 0);
    Vec4 dy = slope_along(wash, x, y, 1);
    float reach = wash->wobble * wash->scale;
    float from_x = x + clampf(reach * (2.5f * dx[WARP] + 0.3f * dx[GRAIN]), -2 * wash->wobble, 2 * wash->wobble);
    float from_y = y + clampf(reach * (2.5f * dy[WARP] + 0.3f * dy[GRAIN]), -2 * wash->wobble, 2 * wash->wobble);
    Vec4 paper = raster_at(&wash->paper, x, y);
    float wetness = wash->bleed * smoothstep(0.2f, 1.4f, -paper[FLOW] + 0.3f * paper[WARP]);
    Vec3 color = raster_sample(&wash->colors, from_x, from_y);
    // Only the darker colour runs: a wash cannot lighten another.
    Vec3 run = raster_sample(&wash->spread, x + 4 * (from_x - x), y + 4 * (from_y - y));
    return vec3_lerp(color, vec3_lerp(vec3_min(color, run), run, 0.3f), wetness);
}

// A backrun: water that spreads into a drying wash pushes the pigment ahead of it, into a frilled rim.
static float bloom_density(Vec4 paper) {
    float inside = paper[FLOW] + 0.1f * paper[WARP] + 0.04f * paper[PIGMENT] - 0.9f;
    if (inside < 0) {
        return 0.7f * square(saturate(1 + 5 * inside));
    }
    return lerp(0.7f, -0.8f, saturate(20 * inside)) * square(saturate(1 - inside));
}

// How much of a pixel the brush reached: it leaves a ragged margin, and skips the paper's peaks in the palest parts.
static float painted_fraction(const Wash *wash, int x, int y, float luminance, float *rim) {
    Vec4 paper = raster_at(&wash->paper, x, y);
    float fraction = 1;
    if (wash->whites > 0) {
        fraction =
            1 - smoothstep(-0.02f, 0.02f, luminance + 0.02f * paper[GRAIN] + 0.01f * paper[WARP] - 1 + wash->whites);
    }
    if (wash->margin > 0) {
        int left = x + wash->window.x0, top = y + wash->window.y0;
        float inward = MIN(MIN(left, wash->window.full_width - 1 - left), MIN(top, wash->window.full_height - 1 - top));
        inward -= wash->margin * (1 + 0.22f * paper[FLOW] + 0.04f * paper[WARP]) + 0.6f * paper[GRAIN];
        fraction *= saturate(0.5f + 0.7f * inward);
        *rim += square(saturate(1 - inward / (5 * wash->scale)));
    }
    return fraction;
}

// `around` is the wash's mean nearby. Pigment dries at the edge of the darker side.
static Vec3 dry_wash(const Wash *wash, int x, int y, Vec3 color, Vec3 around) {
    Vec4 paper = raster_at(&wash->paper, x, y);
    float rim = saturate(22 * vec3_largest(around - color));
    float fraction = painted_fraction(wash, x, y, color_luminance(color), &rim);
    color = 1 - (1 - color) * (1 - wash->dilution);
    color = pigment_apply(color, 1 - 0.3f * wash->flow * paper[FLOW]);
    color = pigment_apply(color, 1 + wash->blooms * bloom_density(paper));
    color = pigment_apply(color, 1 + 0.1f * wash->pigment * paper[PIGMENT]);
    color = pigment_apply(color, 1 - 0.14f * wash->grain * paper[GRAIN]);
    color = pigment_apply(color, 1 + wash->edges * rim);
    float relief = paper_slope(wash, x, y, 1, 1)[GRAIN];
    return vec3_lerp(vec3_splat(1), color, fraction) * wash->paper_color * (1 + 0.014f * wash->grain * relief);
}

static void run(const Stage *stage, Canvas *canvas) {
    const Params *params = &stage->params;
    float scale = params_float(params, "scale");
    Wash wash = {
        .carrier = paper_is_on_surfaces(stage, canvas) ? canvas : NULL,
        .window = canvas->window,
        .paper = paper_make(canvas, paper_wholeness(stage, canvas),
                            (PaperRecipe){scale * (Vec4){2.6f, 9, 110, 9}, {1.6f, 3, 4, 1.8f}}),
        .colors = raster_display(&canvas->raster, canvas->scratch),
        .paper_color = to_display(params_vec3(params, "paper")),
        .scale = scale,
        .flow = params_float(params, "flow"),
        .pigment = params_float(params, "pigment"),
        .grain = params_float(params, "grain"),
        .edges = params_float(params, "edges"),
        .wobble = params_float(params, "wobble"),
        .blooms = params_float(params, "blooms"),
        .bleed = params_float(params, "bleed"),
        .dilution = params_float(params, "dilution"),
        .whites = params_float(params, "whites"),
        .margin = params_float(params, "margin") * MIN(canvas->window.full_width, canvas->window.full_height),
    };
    for (int y = 0; canvas->sheet.pixels && y < wash.paper.height; y++) {
        for (int x = 0; x < wash.paper.width; x++) {
            raster_row(&wash.paper, y)[x][GRAIN] = paper_sheet_at(canvas, x, y)[0];
        }
    }
    wash.spread = raster_copy(&wash.colors, canvas->scratch);
    raster_blur(&wash.spread, 5 * scale, canvas->scratch);
    Raster *raster = &canvas->raster;
#pragma omp parallel for
    for (int y = 0; y < raster->height; y++) {
        for (int x = 0; x < raster->width; x++) {
            raster_row(raster, y)[x] = lay_wash(&wash, x, y);
        }
    }
    Raster around = raster_copy(raster, canvas->scratch);
    raster_blur(&around, 1.8f * scale, canvas->scratch);
#pragma omp parallel for
    for (int y = 0; y < raster->height; y++) {
        for (int x = 0; x < raster->width; x++) {
            Vec3 *pixel = raster_row(raster, y) + x;
            *pixel = from_display(dry_wash(&wash, x, y, *pixel, raster_row(&around, y)[x]));
        }
    }
}

const StageType stage_watercolor = {
    .info = {"watercolor",
             "Paints the picture in washes on paper. Simplify it first, with `kuwahara`, `cel` or `posterize`.",
             (const ParamSpec[]){
                 {"flow", PARAM_FLOAT, "1", "How unevenly a wash spreads.", .max = 4},
                 {"pigment", PARAM_FLOAT, "1", "How much the pigment clumps.", .max = 4},
                 {"grain", PARAM_FLOAT, "1", "How rough the paper is.", .max = 4},
                 {"edges", PARAM_FLOAT, "0.8", "How much pigment gathers at the edge of a wash.", .max = 4},
                 {"wobble", PARAM_FLOAT, "1.2", "How far edges wander over the paper, in pixels.", .max = 32,
                  .in_pixels = true},
                 {"blooms", PARAM_FLOAT, "0.4", "The strength of backruns.", .max = 2},
                 {"bleed", PARAM_FLOAT, "0.6", "How freely colours run together where the paper is wet.", .max = 1},
                 {"dilution", PARAM_FLOAT, "0.15", "Thins every wash.", .max = 1},
                 {"whites", PARAM_FLOAT, "0.06", "Tones this near to white are left as bare paper.", .max = 1},
                 {"margin", PARAM_FLOAT, "0", "A ragged, unpainted border, as a fraction of the shorter side.",
                  .max = 0.5f},
                 {"paper", PARAM_COLOR, "0.97 0.95 0.9", "The paper's colour."},
                 {"scale", PARAM_FLOAT, "1", "Enlarges the paper and all its effects.", .min = 0.25f, .max = 8,
                  .in_pixels = true},
                 ANCHOR_PARAM,
                 {0},
             }},
    .prepare = paper_prepare,
    .run = run,
};
