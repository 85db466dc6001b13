#include "media/phase.h"

#define LIST(name) &phase_##name.info,

const Registry phase_registry = {.what = "phase function", .types = (const TypeInfo *const[]){PHASES(LIST) NULL}};

Phase phase_create(const PhaseType *type, float g, Arena *arena) {
    Phase phase = {.kind = registry_place(&phase_registry, &type->info), .g = g};
    if (type->prepare) {
        type->prepare(&phase, arena);
    }
    return phase;
}
