// Gradient noise, and sums of its octaves.
#include "math/noise_lattice.h"

// Detail is whole up to half a cell's width, and gone at this one.
#define FADED_WIDTH 1.5f

// Measured; what a faded octave of turbulence is worth.
#define MEAN_ABSOLUTE_NOISE 0.2168f

static ALWAYS_INLINE Float one_octave(Float3 point) {
    LatticePoint at = lattice_locate(point);
    Bits key = LATTICE_KEY(Bits, at.x, at.y, at.z);
    Float x = vx(at.within), y = vy(at.within), z = vz(at.within);
    Float ramps[8];
    OVER_CELLS for (int i = 0; i < 8; i++) {
        LatticeRandom gradient = corner_gradient(key, i);
        ramps[i] = gradient.x * (x - (float)(i & 1)) + gradient.y * (y - (float)(i >> 1 & 1)) +
                   gradient.z * (z - (float)(i >> 2));
    }
    return vclamp(GRADIENT_SCALE * lattice_blend(ramps, at.within), -1, 1);
}

Float noise_gradient(Float3 point, Float width) {
    Float strength = vsaturate(FADED_WIDTH - width);
    return vany(strength > 0) ? strength * one_octave(point) : splat(0);
}

static ALWAYS_INLINE Float sum_octaves(Float3 point, Float octaves, Float width, bool is_turbulence) {
    Float sum = splat(0);
    float frequency = 1;
    for (int octave = 0; octave < NOISE_MAX_OCTAVES && vany(octaves > (float)octave); octave++) {
        Float presence = vsaturate(octaves - (float)octave);
        Float strength = vsaturate(FADED_WIDTH - width * frequency);
        bool shows = vany(presence * strength > 0);
        if (!shows && !is_turbulence) {
            break;
        }
        Float value = shows ? one_octave(madd3(point, frequency, OCTAVE_SHIFT * (float)octave)) : splat(0);
        value = is_turbulence ? vlerp(MEAN_ABSOLUTE_NOISE, vabs(value), strength) : strength * value;
        sum += value * presence * (1 / frequency);
        frequency *= 2;
    }
    return vclamp(sum, -1, 1);
}

Float noise_fbm(Float3 point, Float octaves, Float width) {
    return sum_octaves(point, octaves, width, false);
}

Float noise_turbulence(Float3 point, Float octaves, Float width) {
    return sum_octaves(point, octaves, width, true);
}
