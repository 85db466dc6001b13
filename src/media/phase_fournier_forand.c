// Fournier and Forand's phase function for the particles in sea water, with n = 1.10 and a size slope of 3.5835
// (backscatter 0.0183, g = 0.93). The formula is infinite straight ahead and 0/0 near 10 degrees, so its distribution
// function is tabulated, and the density is constant between entries.
#include "media/phase.h"

static const double INDEX = 1.10, SIZE_SLOPE = 3.5835;
enum { BINS = 256 };

// Edge i of the table lies at s = sin^2(angle / 2) = (i / BINS)^2: the first bin is under half a degree wide.
#define EDGE(i) ((i) * (i) * (1.0f / (BINS * BINS)))

static double distribution(double s) {
    double nu = (3 - SIZE_SLOPE) / 2;
    double k = 4 / (3 * (INDEX - 1) * (INDEX - 1));
    double delta = k * s;
    double back = (1 - pow(k, nu)) / ((k - 1) * pow(k, nu));
    double cosine = 1 - 2 * s;
    return (1 - pow(delta, nu + 1) - (1 - pow(delta, nu)) * s) / ((1 - delta) * pow(delta, nu)) +
           back * cosine * (1 - cosine * cosine) / 8;
}

static void prepare(Phase *phase, Arena *arena) {
    float *table = ARENA_ARRAY(arena, float, BINS + 1);
    for (int i = 1; i < BINS; i++) {
        table[i] = (float)distribution(EDGE((float)i));
    }
    table[BINS] = 1;
    phase->table = table;
    phase->g = 0.93f;
}

static Float eval(const Phase *phase, Float cosine) {
    Int bin = to_index(vsafe_sqrt(0.5f * (1 - cosine)) * (float)BINS, BINS - 1);
    Float width = EDGE(to_float(bin + 1)) - EDGE(to_float(bin));
    return (gather(phase->table + 1, bin) - gather(phase->table, bin)) / (4 * PI * width);
}

static Float sample_cosine(const Phase *phase, Float u) {
    Int bin = isplat(0);
    for (int step = BINS / 2; step > 0; step /= 2) {
        bin += iselect(gather(phase->table + step, bin) <= u, step, 0);
    }
    Float before = gather(phase->table, bin);
    Float within = (u - before) / (gather(phase->table + 1, bin) - before);
    return 1 - 2 * vlerp(EDGE(to_float(bin)), EDGE(to_float(bin + 1)), within);
}

const PhaseType phase_fournier_forand = {
    .info = {.name = "fournier-forand",
             .doc = "Particles in the sea: true to life, with the sun's halo, and slow to converge.",
             .params = (const ParamSpec[]){{0}}},
    .prepare = prepare,
    .eval = eval,
    .sample_cosine = sample_cosine,
};
