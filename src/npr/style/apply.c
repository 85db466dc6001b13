// Runs a bound style on a picture.
#include "npr/style/style.h"

static const Stage *stage_lacking_guides(const Style *style, const GuidedPicture *guided) {
    for (size_t i = 0; i < style->stages.count && !has_guides(guided); i++) {
        const Stage *stage = &style->stages.items[i];
        if (stage->needs_guides && !params_bool(&stage->params, "optional")) {
            return stage;
        }
    }
    return NULL;
}

bool style_suits(const Style *style, const GuidedPicture *guided) {
    return !stage_lacking_guides(style, guided);
}

bool style_check_names(const Style *style, const Guides *guides, Arena *arena, Diag *diag) {
    for (size_t i = 0; i < style->stages.count; i++) {
        if (!stage_check_names(&style->stages.items[i], guides, arena, diag)) {
            return false;
        }
    }
    return true;
}

float style_scale(const Style *style, int height) {
    const Stage *shot = style_find(style, "shot");
    return shot && params_given(&shot->params, "height") ? (float)height / params_float(&shot->params, "height") : 1;
}

static Canvas begin(const Style *style, const GuidedPicture *guided, Measures given, Arena *arena) {
    Canvas canvas = canvas_create(guided, given, arena);
    for (size_t i = 0; i < style->stages.count; i++) {
        const Stage *stage = &style->stages.items[i];
        if (stage->type->begin) {
            stage->type->begin(stage, &canvas);
        }
    }
    return canvas;
}

// The meter goes through the same stages, one step behind, for as long as any will look at it.
static void run_stages(const Style *style, Canvas *canvas, Arena *arena) {
    size_t metered_stages = 0;
    for (size_t i = 0; i < style->stages.count && canvas->guided->meter; i++) {
        metered_stages = style->stages.items[i].measures_picture ? i + 1 : metered_stages;
    }
    Canvas meter = {0};
    if (metered_stages > 0) {
        meter = begin(style, canvas->guided->meter, canvas->measures, arena);
        meter.scale = canvas->scale * (float)meter.raster.height / (float)canvas->window.full_height;
        canvas->metered = &meter.raster;
    }
    for (size_t i = 0; i < style->stages.count; i++) {
        const Stage *stage = &style->stages.items[i];
        if (canvas->guides || !stage->needs_guides) {
            stage_run(stage, canvas, arena);
        }
        if (i + 1 < metered_stages) {
            stage_run(stage, &meter, arena);
        }
    }
    canvas->metered = NULL;
}

// What is left photoreal. The stages see only the rest, as a layer with an alpha of its own.
typedef struct Backdrop {
    Raster raster;
    float *alpha;       // NULL if it is opaque
    const float *drawn; // the layer's alpha before any line
} Backdrop;

static Backdrop lift_layer(Canvas *canvas, const uint8_t *limit, Arena *arena) {
    size_t area = raster_area(&canvas->raster);
    Backdrop backdrop = {raster_copy(&canvas->raster, arena), canvas->alpha};
    canvas->chosen = canvas->limit = limit;
    canvas->alpha = ARENA_ARRAY(arena, float, area);
    canvas->is_hole = canvas->is_hole ? canvas->is_hole : ARENA_ARRAY(arena, bool, area);
#pragma omp parallel for
    for (size_t i = 0; i < area; i++) {
        canvas->alpha[i] = saturate(canvas_chosen_fraction(canvas, i));
        canvas->is_hole[i] |= canvas->alpha[i] == 0;
    }
    backdrop.drawn = arena_copy(arena, canvas->alpha, area * sizeof(float));
    canvas_fill_holes(canvas, arena);
    return backdrop;
}

static void lay_down(Canvas *canvas, const Backdrop *backdrop, float amount) {
#pragma omp parallel for
    for (size_t i = 0; i < raster_area(&canvas->raster); i++) {
        float solid = backdrop->alpha ? backdrop->alpha[i] : 1;
        float over = amount * (canvas->alpha[i] - backdrop->drawn[i] * (1 - solid));
        canvas->alpha[i] = over + solid * (1 - amount * canvas->alpha[i]);
        canvas->raster.pixels[i] =
            vec3_lerp(backdrop->raster.pixels[i], canvas->raster.pixels[i], over / maxf(canvas->alpha[i], 1e-6f));
    }
    canvas->alpha = backdrop->alpha ? canvas->alpha : NULL;
}

bool style_apply(const Style *style, const GuidedPicture *guided, const char *name, Arena *arena, Diag *diag,
                 Image *result, Strokes *strokes) {
    const Stage *lacking = stage_lacking_guides(style, guided);
    if (lacking) {
        return diag_error(diag, lacking->params.place,
                          "this '%s' stage needs to know the surfaces behind the picture, and '%s' has no guides; "
                          "save them with `shoal render SCENE --guides -o FILE.exr`",
                          lacking->type->info.name, name);
    }
    Arena *scratch = arena_create(arena);
    const Stage *shot = style_find(style, "shot");
    Canvas canvas = begin(style, guided, shot ? shot_measures(shot) : (Measures){0}, scratch);
    float draft = guided->draft > 0 ? guided->draft : 1;
    canvas.scale = draft * style_scale(style, (int)roundf((float)canvas.window.full_height / draft));
    canvas.collected = strokes;
    bool is_layer = shot && shot->needs_guides && canvas.guides;
    Backdrop backdrop =
        is_layer ? lift_layer(&canvas, stage_choose(shot, canvas.guides, scratch), scratch) : (Backdrop){0};
    run_stages(style, &canvas, scratch);
    if (is_layer) {
        lay_down(&canvas, &backdrop, params_float(&shot->params, "amount"));
    }
    *result = image_create(arena, canvas.raster.width, canvas.raster.height, canvas.alpha ? 4 : 3);
#pragma omp parallel for
    for (size_t i = 0; i < image_area(result); i++) {
        vec3_store(result->pixels + result->channels * i, canvas.raster.pixels[i]);
        if (canvas.alpha) {
            result->pixels[4 * i + 3] = canvas.alpha[i];
        }
    }
    arena_destroy(scratch);
    return true;
}
