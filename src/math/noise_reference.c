// The noise of Perlin, "Improving Noise" (2002), with his permutation, so that pbrt's patterns fall where pbrt has
// them.
#include "math/noise_lattice.h"

static const uint8_t permutation[256] = {
    151, 160, 137, 91,  90,  15,  131, 13,  201, 95,  96,  53,  194, 233, 7,   225, 140, 36,  103, 30,  69,  142,
    8,   99,  37,  240, 21,  10,  23,  190, 6,   148, 247, 120, 234, 75,  0,   26,  197, 62,  94,  252, 219, 203,
    117, 35,  11,  32,  57,  177, 33,  88,  237, 149, 56,  87,  174, 20,  125, 136, 171, 168, 68,  175, 74,  165,
    71,  134, 139, 48,  27,  166, 77,  146, 158, 231, 83,  111, 229, 122, 60,  211, 133, 230, 220, 105, 92,  41,
    55,  46,  245, 40,  244, 102, 143, 54,  65,  25,  63,  161, 1,   216, 80,  73,  209, 76,  132, 187, 208, 89,
    18,  169, 200, 196, 135, 130, 116, 188, 159, 86,  164, 100, 109, 198, 173, 186, 3,   64,  52,  217, 226, 250,
    124, 123, 5,   202, 38,  147, 118, 126, 255, 82,  85,  212, 207, 206, 59,  227, 47,  16,  58,  17,  182, 189,
    28,  42,  223, 183, 170, 213, 119, 248, 152, 2,   44,  154, 163, 70,  221, 153, 101, 155, 167, 43,  172, 9,
    129, 22,  39,  253, 19,  98,  108, 110, 79,  113, 224, 232, 178, 185, 112, 104, 218, 246, 97,  228, 251, 34,
    242, 193, 238, 210, 144, 12,  191, 179, 162, 241, 81,  51,  145, 235, 249, 14,  239, 107, 49,  192, 214, 31,
    181, 199, 106, 157, 184, 84,  204, 176, 115, 121, 50,  45,  127, 4,   150, 254, 138, 236, 205, 93,  222, 114,
    67,  29,  24,  72,  243, 141, 128, 195, 78,  66,  215, 61,  156, 180};

// pbrt's step between octaves, and its value for an octave of turbulence that is too fine to see.
#define LACUNARITY 1.99f
#define MEAN_ABSOLUTE_NOISE 0.2f

static inline int permute(int index) {
    return permutation[index & 255];
}

// Four bits for each corner of a cell.
static uint32_t corner_codes(int x, int y, int z) {
    uint32_t codes = 0;
#pragma GCC unroll 8
    for (int corner = 0; corner < 8; corner++) {
        int row = permute(permute(x + (corner & 1)) + y + ((corner >> 1) & 1));
        codes |= (uint32_t)(permute(row + z + (corner >> 2)) & 15) << 4 * corner;
    }
    return codes;
}

Float noise_reference(Float3 point) {
    LatticePoint at = lattice_locate(point);
    Bits codes = GATHER(Bits, i, corner_codes(LANE(at.x, i), LANE(at.y, i), LANE(at.z, i)));
    Float ramps[8];
    // A gradient points to the middle of an edge of a cube: two bits choose its two axes, and two their signs.
    OVER_CELLS for (int i = 0; i < 8; i++) {
        Int code = (Int)(codes >> 4 * i & 15);
        Float y = vy(at.within) - (float)(i >> 1 & 1);
        Mask is_repeat = (code >> 1) == 6;
        Float first = vselect((code < 8) | is_repeat, vx(at.within) - (float)(i & 1), y);
        Float second = vselect((code < 4) | is_repeat, y, vz(at.within) - (float)(i >> 2));
        ramps[i] = vselect(has_flag(code, 1), -first, first) + vselect(has_flag(code, 2), -second, second);
    }
    return lattice_blend(ramps, at.within);
}

static ALWAYS_INLINE Float sum_octaves(Float3 point, Float gain, int octaves, Float width, bool is_turbulence) {
    Float visible = vclamp(-1 - vlog(width) * 1.44269504f, 0, (float)octaves);
    float faded = is_turbulence ? MEAN_ABSOLUTE_NOISE : 0;
    Float sum = splat(0);
    Float amplitude = splat(1);
    float frequency = 1;
    for (int octave = 0; octave <= octaves; octave++) {
        Float strength = vease((visible - (float)octave - 0.3f) * (1 / 0.4f));
        Float value = vany(strength > 0) ? noise_reference(mul3(point, frequency)) : splat(0);
        sum += amplitude * vlerp(faded, is_turbulence ? vabs(value) : value, strength);
        // As in pbrt, the octave that is fading and the first hidden one have the same amplitude.
        amplitude *= vselect((visible >= (float)(octave + 1)) | (visible < (float)octave), gain, 1);
        frequency *= LACUNARITY;
    }
    return sum;
}

Float noise_reference_fbm(Float3 point, Float gain, int octaves, Float width) {
    return sum_octaves(point, gain, octaves, width, false);
}

Float noise_reference_turbulence(Float3 point, Float gain, int octaves, Float width) {
    return sum_octaves(point, gain, octaves, width, true);
}
