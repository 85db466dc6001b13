#include "media/phase.h"

#include "math/frame.h"
#include "math/warp.h"

const Registry phase_registry = {
    .what = "phase function",
    .types = (const TypeInfo *const[]){&phase_hg.info, &phase_rayleigh.info, &phase_fournier_forand.info, NULL},
};

Phase phase_create(const PhaseType *type, float g, Arena *arena) {
    Phase phase = {.type = type, .g = g};
    if (type->prepare) {
        type->prepare(&phase, arena);
    }
    return phase;
}

Vec3 phase_sample(const Phase *phase, Vec3 direction, float u, float v) {
    Frame frame = frame_about(direction);
    return vec3_normalize(
        frame_to_world(&frame, warp_direction(clampf(phase->type->sample_cosine(phase, u), -1, 1), v)));
}
