// npr/style/stage.h: what a stage of a style provides. Each is one file, and one line in stage.c.
#pragma once

#include "base/registry.h"
#include "npr/canvas/canvas.h"
#include "shaderlang/load.h"

extern const Registry stage_registry;

typedef struct Stage {
    const struct StageType *type;
    Params params;
    const char *folder;    // where the files that it names are, or NULL for the load's own
    const void *prepared;  // by the type's `prepare`
    bool needs_guides;     // `prepare` may set it, for parameters that read them
    GuideParts also_reads; // likewise
    bool measures_picture; // likewise, if it reads `Canvas.metered`
} Stage;

typedef struct StageType {
    TypeInfo info;
    bool needs_guides;
    GuideParts also_reads; // beside the surfaces
    bool limits_itself;    // heeds `canvas_chooses`; any other stage is run on the whole picture and masked afterwards
    // Checks what the table cannot, and reads files. It leaves parameters that give the same result without those
    // files or the scene, since they are saved with a trace. May be NULL. On failure, reports and returns false.
    bool (*prepare)(Stage *stage, Load *load);
    void (*begin)(const Stage *stage, Canvas *canvas); // before any stage runs; may be NULL
    void (*run)(const Stage *stage, Canvas *canvas);
} StageType;

// The stage that describes the whole style, and paints nothing.
extern const StageType stage_shot;
Measures shot_measures(const Stage *shot);

// Whether `params` has a limit to some materials.
bool stage_is_limited(const Stage *stage);

// For each material, a set of Choice.
const uint8_t *stage_choose(const Stage *stage, const Guides *guides, Arena *arena);

// Warns of each name in its limit that matches nothing. If the stage is `strict`, that is an error.
MUST_USE bool stage_check_names(const Stage *stage, const Guides *guides, Arena *arena, Diag *diag);

// Runs a bound stage, with its limit and its amount.
void stage_run(const Stage *stage, Canvas *canvas, Arena *arena);

static inline int stage_choice(const Stage *stage, const char *name) {
    return params_choice(&stage->params, stage->type->info.params, name);
}
