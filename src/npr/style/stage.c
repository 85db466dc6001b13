// The list of stages, and what all of them share: a limit to some materials, an amount, and a scale.
#include "npr/style/stage.h"

// A new stage is a file in ../stages and a line here.
// clang-format off
#define STAGES(X) \
    X(shot) \
    X(flat) \
    X(gooch) \
    X(cel) \
    X(exaggerated) \
    X(retexture) \
    X(values) \
    X(sky) \
    X(lines) \
    X(shadows) \
    X(kuwahara) \
    X(blur) \
    X(posterize) \
    X(brush) \
    X(oil) \
    X(watercolor) \
    X(hatch) \
    X(paper) \
    X(shader) \
    X(tonemap)
// clang-format on

#define DECLARE(name) extern const StageType stage_##name; // NOLINT(readability-redundant-declaration)
#define LIST(name) &stage_##name.info,

STAGES(DECLARE)

const Registry stage_registry = {
    .what = "stage",
    .types = (const TypeInfo *const[]){STAGES(LIST) NULL},
    .shared =
        (const ParamSpec[]){
            {"materials", PARAM_STRINGS, NULL,
             "Limits the stage to these materials, shapes or instances: names, patterns with `*`, or `model`, `wall`, "
             "`water` and "
             "`background`. A mirror's or window's name, or `water`, also takes in what is seen through it."},
            {"except", PARAM_STRINGS, NULL, "Keeps the stage off these materials."},
            {"amount", PARAM_FLOAT, "1", "How much of the result replaces the picture.", .max = 1},
            {"enabled", PARAM_BOOL, "true", "Whether the stage runs."},
            {"optional", PARAM_BOOL, "false",
             "Skips the stage, instead of failing, if it needs guides and there are none."},
            {"label", PARAM_STRING, NULL, "A name for this line alone, for `--set LABEL.PARAMETER=VALUE`."},
            {0},
        },
};

static Stage scaled(const Stage *stage, float scale, Arena *arena) {
    Stage copy = *stage;
    copy.params = params_copy(&stage->params, arena);
    for (const ParamSpec *row = stage->type->info.params; row->name; row++) {
        Param *param = row->in_pixels ? params_find(&copy.params, row->name) : NULL;
        if (param) {
            float length = clampf(param->floats[0] * scale, row->min, row->max);
            param->floats = arena_copy(arena, &length, sizeof length);
        }
    }
    return copy;
}

static bool chooses_any(const Canvas *canvas) {
    bool any = false;
    for (size_t i = 0; i < canvas->guides->material_count; i++) {
        any |= canvas->chosen[i] & (CHOSEN_SEEN | CHOSEN_VIA);
    }
    return any;
}

void stage_run(const Stage *stage, Canvas *canvas, Arena *arena) {
    if (!stage->type->run) {
        return;
    }
    float amount = params_float(&stage->params, "amount");
    bool is_masked = stage_is_limited(stage) && !stage->type->limits_itself;
    canvas->scratch = arena_create(arena);
    canvas->chosen = canvas->guides ? stage_choose(stage, canvas->guides, canvas->scratch) : NULL;
    if (is_masked && !chooses_any(canvas)) {
        arena_destroy(canvas->scratch);
        return;
    }
    float *alpha_before = canvas->alpha && amount < 1
                              ? arena_copy(canvas->scratch, canvas->alpha, raster_area(&canvas->raster) * sizeof(float))
                              : NULL;
    Raster before = is_masked || amount < 1 ? raster_copy(&canvas->raster, canvas->scratch) : (Raster){0};

    Stage sized = scaled(stage, canvas->scale, canvas->scratch);
    stage->type->run(&sized, canvas);

    Vec4 *pixels = canvas->raster.pixels;
#pragma omp parallel for
    for (size_t i = 0; i < raster_area(&canvas->raster); i++) {
        pixels[i] = vec3_clamp(pixels[i], 0, RASTER_BRIGHTEST);
        if (before.pixels) {
            float fraction = is_masked ? amount * canvas_chosen_fraction(canvas, i) : amount;
            pixels[i] = vec3_lerp(before.pixels[i], pixels[i], saturate(fraction));
        }
        if (alpha_before) {
            canvas->alpha[i] = lerp(alpha_before[i], canvas->alpha[i], amount);
        }
    }
    canvas_fill_holes(canvas, canvas->scratch);
    arena_destroy(canvas->scratch);
    canvas->scratch = NULL;
}
