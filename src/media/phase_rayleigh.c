// Scattering by molecules.
#include "media/phase.h"

static float eval(const Phase *phase, float cosine) {
    (void)phase;
    return 3.0f / 16 * INV_PI * (1 + cosine * cosine);
}

// Cardano's root of the cubic distribution function.
static float sample_cosine(const Phase *phase, float u) {
    (void)phase;
    float half = 4 * u - 2;
    float root = cbrtf(half + sqrtf(half * half + 1));
    return root - 1 / root;
}

const PhaseType phase_rayleigh = {
    .info = {.name = "rayleigh", .doc = "Molecules: clean air and pure water.", .params = (const ParamSpec[]){{0}}},
    .eval = eval,
    .sample_cosine = sample_cosine,
};
