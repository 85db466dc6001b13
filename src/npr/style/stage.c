// The list of stages, and what all of them share: a limit to some materials, and an amount.
#include "npr/style/stage.h"

#include <fnmatch.h>

// A new stage is a file in this folder and a line here.
// clang-format off
#define STAGES(X) \
    X(flat) \
    X(gooch) \
    X(cel) \
    X(exaggerated) \
    X(retexture) \
    X(lines) \
    X(shadows) \
    X(kuwahara) \
    X(blur) \
    X(posterize) \
    X(brush) \
    X(watercolor) \
    X(hatch) \
    X(shader) \
    X(tonemap)
// clang-format on

#define DECLARE(name) extern const StageType stage_##name;
#define LIST(name) &stage_##name.info,

STAGES(DECLARE)

const Registry stage_registry = {
    .what = "stage",
    .types = (const TypeInfo *const[]){STAGES(LIST) NULL},
    .shared =
        (const ParamSpec[]){
            {"materials", PARAM_STRINGS, NULL,
             "Limits the stage to these materials: names, patterns with `*`, or `model`, `wall`, `water` and "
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

bool stage_is_limited(const Stage *stage) {
    return params_find(&stage->params, "materials") || params_find(&stage->params, "except");
}

// A set of Choice.
static unsigned match_material(const Param *patterns, const GuideMaterial *material) {
    unsigned choice = 0;
    for (size_t i = 0; patterns && i < patterns->count; i++) {
        const char *pattern = patterns->strings[i];
        if (strcmp(pattern, material->name) == 0 || fnmatch(pattern, material->name, FNM_CASEFOLD) == 0) {
            choice |= CHOSEN_SEEN | CHOSEN_VIA;
        }
        if (strcmp(pattern, material->group) == 0) {
            choice |= strcmp(pattern, "water") == 0 ? CHOSEN_SEEN | CHOSEN_VIA : CHOSEN_SEEN;
        }
    }
    return choice;
}

static const uint8_t *choose_materials(const Stage *stage, const Guides *guides, Arena *arena) {
    const Param *wanted = params_find(&stage->params, "materials");
    const Param *unwanted = params_find(&stage->params, "except");
    uint8_t *chosen = ARENA_ARRAY(arena, uint8_t, guides->material_count);
    for (size_t i = 0; i < guides->material_count; i++) {
        const GuideMaterial *material = &guides->materials[i];
        chosen[i] = (wanted ? match_material(wanted, material) : CHOSEN_SEEN) |
                    match_material(unwanted, material) * REFUSED_SEEN;
    }
    chosen[GUIDE_BACKGROUND] &= CHOSEN_SEEN | REFUSED_SEEN; // as a `via` it means no window at all
    return chosen;
}

void stage_run(const Stage *stage, Canvas *canvas, Arena *arena) {
    float amount = params_float(&stage->params, "amount");
    bool is_masked = stage_is_limited(stage) && !stage->type->limits_itself;
    canvas->scratch = arena_create(arena);
    canvas->chosen = canvas->guides ? choose_materials(stage, canvas->guides, canvas->scratch) : NULL;
    float *alpha_before = canvas->alpha && amount < 1
                              ? arena_copy(canvas->scratch, canvas->alpha, raster_area(&canvas->raster) * sizeof(float))
                              : NULL;
    Raster before = is_masked || amount < 1 ? raster_copy(&canvas->raster, canvas->scratch) : (Raster){0};

    stage->type->run(stage, canvas);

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
