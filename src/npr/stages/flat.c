// Unshaded colour.
#include "npr/canvas/shading.h"

typedef struct Flat {
    bool has_color;
    Vec3 color, background;
} Flat;

static Vec3 paint(const void *data, const Spot *spot) {
    const Flat *flat = data;
    if (spot->point->material == GUIDE_BACKGROUND) {
        return flat->background;
    }
    return flat->has_color ? flat->color : spot->albedo;
}

static void run(const Stage *stage, Canvas *canvas) {
    const Params *params = &stage->params;
    bool has_background = params_given(params, "background");
    Flat flat = {.has_color = params_given(params, "color")};
    if (flat.has_color) {
        flat.color = params_vec3(params, "color");
    }
    if (has_background) {
        flat.background = params_vec3(params, "background");
    }
    shading_repaint(stage, canvas, (Painter){paint, &flat, .paints_background = has_background});
}

const StageType stage_flat = {
    .info = {"flat", "Paints surfaces in one colour, or each in its own, without any shading.",
             (const ParamSpec[]){
                 {"color", PARAM_COLOR, NULL, "For all surfaces; without it, each takes its albedo."},
                 {"background", PARAM_COLOR, NULL, "For where there is no surface; without it, that is left alone."},
                 ALBEDO_PARAM,
                 HAZE_PARAM,
                 HAZE_COLOR_PARAM,
                 {0},
             }},
    .needs_guides = true,
    .limits_itself = true,
    .run = run,
};
