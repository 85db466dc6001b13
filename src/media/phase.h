// media/phase.h: phase functions, which say where a medium scatters light to.
#pragma once

#include "base/registry.h"
#include "math/vec.h"

extern const Registry phase_registry;

typedef struct Phase {
    const struct PhaseType *type;
    float g;
    const float *table; // for those that are tabulated
} Phase;

// `cosine` is that of the angle through which the light turns. Densities are by solid angle, and sampling is exact.
typedef struct PhaseType {
    TypeInfo info;
    void (*prepare)(Phase *phase, Arena *arena); // may be NULL
    float (*eval)(const Phase *phase, float cosine);
    float (*sample_cosine)(const Phase *phase, float u);
} PhaseType;

extern const PhaseType phase_hg, phase_rayleigh, phase_fournier_forand;

Phase phase_create(const PhaseType *type, float g, Arena *arena);

static inline float phase_eval(const Phase *phase, float cosine) {
    return phase->type->eval(phase, cosine);
}

// The new direction of a ray that was going along `direction`.
Vec3 phase_sample(const Phase *phase, Vec3 direction, float u, float v);
