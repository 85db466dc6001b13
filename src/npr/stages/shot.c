// What holds for a whole style: its measures, its scale, and the things that it is limited to.
#include "npr/style/stage.h"

static float given_or_zero(const Stage *shot, const char *name) {
    return params_given(&shot->params, name) ? params_float(&shot->params, name) : 0;
}

Measures shot_measures(const Stage *shot) {
    return (Measures){.light = given_or_zero(shot, "light"),
                      .depth = given_or_zero(shot, "depth"),
                      .albedo = {given_or_zero(shot, "wall_albedo"), given_or_zero(shot, "model_albedo")},
                      .air = given_or_zero(shot, "air"),
                      .shade = given_or_zero(shot, "shade"),
                      .median = given_or_zero(shot, "median")};
}

static bool prepare(Stage *stage, Load *load) {
    (void)load;
    stage->needs_guides |= params_float(&stage->params, "amount") < 1;
    return true;
}

#define POSITIVE .min = 1e-9f, .max = 1e9f

const StageType stage_shot = {
    .info = {"shot",
             "Paints nothing, and speaks for the whole style: `materials`, `except` and `amount` leave the rest "
             "photoreal, and each "
             "measure that is given replaces the one from the trace. The last such line counts.",
             (const ParamSpec[]){
                 {"height", PARAM_FLOAT, NULL,
                  "Lengths in pixels are for a picture this high, and are scaled for any other.", .min = 1,
                  .max = 1e6f},
                 {"light", PARAM_FLOAT, NULL, "The luminance of the light on a typical lit surface.", POSITIVE},
                 {"shade", PARAM_FLOAT, NULL,
                  "The fraction of that at which `cel`, with `adapt`, begins its darkest band.", POSITIVE},
                 {"depth", PARAM_FLOAT, NULL, "The distance at which lines have their stated width.", POSITIVE},
                 {"wall_albedo", PARAM_FLOAT, NULL, "The luminance of a pale wall.", POSITIVE},
                 {"model_albedo", PARAM_FLOAT, NULL, "That of a pale model.", POSITIVE},
                 {"air", PARAM_FLOAT, NULL, "That of the brighter haze and sky.", POSITIVE},
                 {"median", PARAM_FLOAT, NULL, "What `tonemap` takes for the picture's median luminance.", POSITIVE},
                 {"strict", PARAM_BOOL, "false", "A name that matches nothing is an error, as it is in `--only`."},
                 {"plot", PARAM_BOOL, "false",
                  "An SVG has each stroke's centre line, for a pen plotter, in place of its outline."},
                 {0},
             }},
    .prepare = prepare,
};
