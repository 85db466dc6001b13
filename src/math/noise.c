// Gradient noise. One sample runs with a cell's corners in the eight lanes; a sum runs with an octave in each.
#include "math/noise_lattice.h"

// Gives gradients the mean square length of Perlin's, from random integers.
#define GRADIENT_SCALE (1.41421356f * 0x1p-31f)

// Detail is whole up to half a cell's width, and gone at this one.
#define FADED_WIDTH 1.5f

// Measured; what a faded octave of turbulence is worth.
#define MEAN_ABSOLUTE_NOISE 0.2168f

// Moves each octave's lattice off the last one's, whose zeros would otherwise line up with it.
#define OCTAVE_SHIFT_X 17.318f
#define OCTAVE_SHIFT_Y 5.727f
#define OCTAVE_SHIFT_Z 11.541f

static inline LatticeRandom corner_gradients(Int4 cell) {
    const Bits8 steps = {0,
                         LATTICE_X,
                         LATTICE_Y,
                         LATTICE_X + LATTICE_Y,
                         LATTICE_Z,
                         LATTICE_X + LATTICE_Z,
                         LATTICE_Y + LATTICE_Z,
                         LATTICE_X + LATTICE_Y + LATTICE_Z};
    return lattice_random(lattice_key(cell) + steps);
}

float noise_gradient(Vec3 point, float width) {
    float strength = minf(FADED_WIDTH - width, 1);
    if (strength <= 0) {
        return 0;
    }
    LatticePoint at = lattice_locate(point);
    LatticeRandom gradient = corner_gradients(at.cell);
    Vec8 ramps = gradient.x * (at.within[0] - CORNERS_X) + gradient.y * (at.within[1] - CORNERS_Y) +
                 gradient.z * (at.within[2] - CORNERS_Z);
    return strength * clampf(GRADIENT_SCALE * lattice_blend(ramps, at.within), -1, 1);
}

// One coordinate of eight points.
typedef struct Axis {
    Bits8 key;
    Vec8 within, ease;
} Axis;

static ALWAYS_INLINE Axis axis_locate(Vec8 coordinate, uint32_t factor) {
    coordinate = vec8_clamp(coordinate, -LATTICE_REACH, LATTICE_REACH);
    Vec8 corner = vec8_floor(coordinate);
    Vec8 within = coordinate - corner;
    return (Axis){(Bits8) __builtin_convertvector(corner, Int8) * factor, within, LATTICE_EASE(within)};
}

static ALWAYS_INLINE Vec8 along_edge(const Axis *x, Bits8 key, Vec8 y, Vec8 z) {
    LatticeRandom first = lattice_random(key);
    LatticeRandom second = lattice_random(key + LATTICE_X);
    Vec8 start = first.x * x->within + first.y * y + first.z * z;
    Vec8 end = second.x * (x->within - 1) + second.y * y + second.z * z;
    return start + x->ease * (end - start);
}

static ALWAYS_INLINE Vec8 across_face(const Axis *x, const Axis *y, Bits8 key, Vec8 z) {
    Vec8 start = along_edge(x, key, y->within, z);
    Vec8 end = along_edge(x, key + LATTICE_Y, y->within - 1, z);
    return start + y->ease * (end - start);
}

static ALWAYS_INLINE Vec8 eight_octaves(Vec3 point, Vec8 number, Vec8 frequency) {
    Axis x = axis_locate(point[0] * frequency + number * OCTAVE_SHIFT_X, LATTICE_X);
    Axis y = axis_locate(point[1] * frequency + number * OCTAVE_SHIFT_Y, LATTICE_Y);
    Axis z = axis_locate(point[2] * frequency + number * OCTAVE_SHIFT_Z, LATTICE_Z);
    Bits8 key = x.key + y.key + z.key;
    Vec8 start = across_face(&x, &y, key, z.within);
    Vec8 end = across_face(&x, &y, key + LATTICE_Z, z.within - 1);
    return vec8_clamp(GRADIENT_SCALE * (start + z.ease * (end - start)), -1, 1);
}

static ALWAYS_INLINE float sum_octaves(Vec3 point, float octaves, float width, bool is_turbulence) {
    Vec8 number = {0, 1, 2, 3, 4, 5, 6, 7};
    Vec8 frequency = {1, 2, 4, 8, 16, 32, 64, 128};
    Vec8 amplitude = 1 / frequency;
    Vec8 sum = {0};
    for (int first = 0; first < NOISE_MAX_OCTAVES && (float)first < octaves; first += 8) {
        Vec8 strength = vec8_clamp(FADED_WIDTH - width * frequency, 0, 1);
        Vec8 value = strength[0] > 0 ? eight_octaves(point, number, frequency) : vec8_splat(0);
        value =
            is_turbulence ? MEAN_ABSOLUTE_NOISE + strength * (vec8_abs(value) - MEAN_ABSOLUTE_NOISE) : strength * value;
        sum += value * amplitude * vec8_clamp(octaves - number, 0, 1);
        number += 8;
        frequency *= 256;
        amplitude *= 1.0f / 256;
    }
    return clampf(vec8_sum(sum), -1, 1);
}

float noise_fbm(Vec3 point, float octaves, float width) {
    if (octaves <= 1 || 2 * width >= FADED_WIDTH) {
        return saturate(octaves) * noise_gradient(point, width);
    }
    return sum_octaves(point, octaves, width, false);
}

float noise_turbulence(Vec3 point, float octaves, float width) {
    return sum_octaves(point, octaves, width, true);
}

// The most that `sign` times the noise can be between two points of one cell. Each corner's ramp peaks at a corner
// of the box, and each blend of the peaks is greatest at one end of its weight's range.
static ALWAYS_INLINE float cell_peak(const LatticeRandom *gradient, Vec3 from, Vec3 to, float sign) {
    Vec8 x = sign * gradient->x;
    Vec8 y = sign * gradient->y;
    Vec8 z = sign * gradient->z;
    Vec8 peaks = vec8_max(x * (from[0] - CORNERS_X), x * (to[0] - CORNERS_X)) +
                 vec8_max(y * (from[1] - CORNERS_Y), y * (to[1] - CORNERS_Y)) +
                 vec8_max(z * (from[2] - CORNERS_Z), z * (to[2] - CORNERS_Z));
    Vec3 least = LATTICE_EASE(from);
    Vec3 most = LATTICE_EASE(to);
    Vec4 rise = vec8_upper(peaks) - vec8_lower(peaks);
    Vec4 face = vec8_lower(peaks) + vec3_max(rise * least[2], rise * most[2]);
    rise = __builtin_shufflevector(face, face, 2, 3, 2, 3) - face;
    Vec4 edge = face + vec3_max(rise * least[1], rise * most[1]);
    float last_rise = edge[1] - edge[0];
    return GRADIENT_SCALE * (edge[0] + maxf(last_rise * least[0], last_rise * most[0]));
}

// A box that is wider than `widest`, at most 1, is not looked into.
static NoiseRange octave_range(Vec3 low, Vec3 high, float widest) {
    if (mask_any(high - low >= widest)) {
        return (NoiseRange){-1, 1};
    }
    LatticePoint first = lattice_locate(low);
    LatticePoint last = lattice_locate(high);
    Int4 span = last.cell - first.cell;
    NoiseRange range = {1, -1};
    // The box meets one cell for each subset of the axes along which it crosses a wall.
    int crossed = mask_bits(span > 0) & 7;
    int subset = 0;
    do {
        Int4 step = (subset & (Int4){1, 2, 4, 0}) != 0;
        LatticeRandom gradient = corner_gradients(first.cell - step);
        Vec3 from = vec3_select(step, vec3_splat(0), first.within);
        Vec3 to = vec3_select(-step == span, last.within, vec3_splat(1));
        range.low = minf(range.low, -cell_peak(&gradient, from, to, -1));
        range.high = maxf(range.high, cell_peak(&gradient, from, to, 1));
        subset = (subset - crossed) & crossed;
    } while (subset != 0);
    return (NoiseRange){maxf(range.low, -1), minf(range.high, 1)};
}

NoiseRange noise_fbm_range(Bounds box, float octaves) {
    const float rounding = 1e-5f;
    NoiseRange sum = {-rounding, rounding};
    float frequency = 1;
    for (int octave = 0; octave < NOISE_MAX_OCTAVES && (float)octave < octaves; octave++) {
        Vec3 shift = (float)octave * vec3(OCTAVE_SHIFT_X, OCTAVE_SHIFT_Y, OCTAVE_SHIFT_Z);
        NoiseRange range =
            octave_range(box.low * frequency + shift, box.high * frequency + shift, octave == 0 ? 1 : 0.5f);
        float amplitude = saturate(octaves - (float)octave) / frequency;
        sum.low += amplitude * range.low;
        sum.high += amplitude * range.high;
        frequency *= 2;
    }
    return (NoiseRange){clampf(sum.low, -1, 1), clampf(sum.high, -1, 1)};
}
