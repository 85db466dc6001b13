// Scattering by molecules.
#include "media/phase.h"

static Float eval(const Phase *phase, Float cosine) {
    (void)phase;
    return 3.0f / 16 * INV_PI * (1 + cosine * cosine);
}

// Cardano's root of the cubic distribution function.
static Float sample_cosine(const Phase *phase, Float u) {
    (void)phase;
    Float half = 4 * u - 2;
    Float root = vexp(vlog(half + vsqrt(half * half + 1)) / 3);
    return root - 1 / root;
}

const PhaseType phase_rayleigh = {
    .info = {.name = "rayleigh", .doc = "Molecules: clean air and pure water.", .params = (const ParamSpec[]){{0}}},
    .eval = eval,
    .sample_cosine = sample_cosine,
};
