// Bounds on gradient noise within a box.
#include "math/noise_lattice.h"

// The most that `sign` times the noise can be between two points of one cell. Each corner's ramp peaks at a corner
// of the box, and each blend of the peaks is greatest at one end of its weight's range.
static ALWAYS_INLINE float cell_peak(uint32_t key, Vec3 from, Vec3 to, float sign) {
    float peaks[8];
    for (int i = 0; i < 8; i++) {
        LatticeRandom gradient = corner_gradient(key, i);
        float x = sign * gradient.x, y = sign * gradient.y, z = sign * gradient.z;
        peaks[i] = maxf(x * from[0], x * to[0]) - x * (float)(i & 1) + maxf(y * from[1], y * to[1]) -
                   y * (float)(i >> 1 & 1) + maxf(z * from[2], z * to[2]) - z * (float)(i >> 2);
    }
#pragma GCC unroll 3
    for (int axis = 2; axis >= 0; axis--) {
        for (int i = 0; i < 1 << axis; i++) {
            float rise = peaks[i + (1 << axis)] - peaks[i];
            peaks[i] += maxf(rise * lattice_ease(from[axis]), rise * lattice_ease(to[axis]));
        }
    }
    return GRADIENT_SCALE * peaks[0];
}

// A box that is wider than `widest`, at most 1, is not looked into.
static NoiseRange octave_range(Vec3 low, Vec3 high, float widest) {
    if (mask_any(high - low >= widest)) {
        return (NoiseRange){-1, 1};
    }
    LatticePoint first = lattice_locate(low);
    LatticePoint last = lattice_locate(high);
    Int4 span = {last.x - first.x, last.y - first.y, last.z - first.z};
    NoiseRange range = {1, -1};
    // The box meets one cell for each subset of the axes along which it crosses a wall.
    int crossed = mask_bits(span > 0) & 7;
    int subset = 0;
    do {
        Int4 step = (subset & (Int4){1, 2, 4, 0}) != 0;
        uint32_t key = LATTICE_KEY(uint32_t, first.x - step[0], first.y - step[1], first.z - step[2]);
        Vec3 from = vec3_select(step, vec3_splat(0), first.within);
        Vec3 to = vec3_select(-step == span, last.within, vec3_splat(1));
        range.low = minf(range.low, -cell_peak(key, from, to, -1));
        range.high = maxf(range.high, cell_peak(key, from, to, 1));
        subset = (subset - crossed) & crossed;
    } while (subset != 0);
    return (NoiseRange){maxf(range.low, -1), minf(range.high, 1)};
}

NoiseRange noise_fbm_range(Bounds box, float octaves) {
    const float rounding = 1e-5f;
    NoiseRange sum = {-rounding, rounding};
    float frequency = 1;
    for (int octave = 0; octave < NOISE_MAX_OCTAVES && (float)octave < octaves; octave++) {
        Vec3 shift = (float)octave * OCTAVE_SHIFT;
        NoiseRange range =
            octave_range(box.low * frequency + shift, box.high * frequency + shift, octave == 0 ? 1 : 0.5f);
        float amplitude = saturate(octaves - (float)octave) / frequency;
        sum.low += amplitude * range.low;
        sum.high += amplitude * range.high;
        frequency *= 2;
    }
    return (NoiseRange){clampf(sum.low, -1, 1), clampf(sum.high, -1, 1)};
}
