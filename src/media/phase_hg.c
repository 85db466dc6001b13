// Henyey and Greenstein's phase function.
#include "media/phase.h"

static Float eval(const Phase *phase, Float cosine) {
    float g = phase->g;
    // 1 + g^2 - 2 g cosine, without cancellation.
    Float base = square(1 - fabsf(g)) + 2 * vmax(fabsf(g) - g * cosine, 0);
    return 0.25f * INV_PI * (1 - g * g) / (base * vsqrt(base));
}

// The usual inversion, multiplied out so that it holds at g = 0.
static Float sample_cosine(const Phase *phase, Float u) {
    float g = phase->g;
    Float s = 2 * u - 1;
    Float ratio = (s + g) / (1 + g * s);
    return ratio + 0.5f * g * (1 - ratio * ratio);
}

const PhaseType phase_hg = {
    .info = {.name = "hg",
             .doc = "Henyey-Greenstein: forward for a positive `g`, even for 0.",
             .params = (const ParamSpec[]){{0}}},
    .eval = eval,
    .sample_cosine = sample_cosine,
};
