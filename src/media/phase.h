// media/phase.h: phase functions, which say where a medium scatters light to.
#pragma once

#include "base/registry.h"
#include "math/float3.h"

extern const Registry phase_registry;

typedef struct Phase {
    size_t kind; // its type's place in PHASES
    float g;
    const float *table; // for those that are tabulated
} Phase;

// `cosine` is that of the angle through which the light turns. Densities are by solid angle, and sampling is exact.
typedef struct PhaseType {
    TypeInfo info;
    void (*prepare)(Phase *phase, Arena *arena); // may be NULL
    Float (*eval)(const Phase *phase, Float cosine);
    Float (*sample_cosine)(const Phase *phase, Float u);
} PhaseType;

#define PHASES(X) X(hg) X(rayleigh) X(fournier_forand)
#define DECLARE_PHASE(name) extern const PhaseType phase_##name PER_WIDTH(phase_##name);
PHASES(DECLARE_PHASE)

enum { PHASE_HG = 0 };

Phase phase_create(const PhaseType *type, float g, Arena *arena);

Float phase_eval(const Phase *phase, Float cosine) PER_WIDTH(phase_eval);

// The new direction of a ray that was going along `direction`.
Float3 phase_sample(const Phase *phase, Float3 direction, Float u, Float v) PER_WIDTH(phase_sample);
