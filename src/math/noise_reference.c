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

float noise_reference(Vec3 point) {
    LatticePoint at = lattice_locate(point);
    Int8 code;
#pragma GCC unroll 8
    for (int corner = 0; corner < 8; corner++) {
        int row = permute(permute(at.cell[0] + (corner & 1)) + at.cell[1] + ((corner >> 1) & 1));
        code[corner] = permute(row + at.cell[2] + (corner >> 2)) & 15;
    }
    // A gradient points to the middle of an edge of a cube: two bits choose its two axes, and two their signs.
    Vec8 y = at.within[1] - CORNERS_Y;
    Int8 is_repeat = (code >> 1) == 6;
    Vec8 first = vec8_select((code < 8) | is_repeat, at.within[0] - CORNERS_X, y);
    Vec8 second = vec8_select((code < 4) | is_repeat, y, at.within[2] - CORNERS_Z);
    Vec8 ramps = vec8_select((code & 1) != 0, -first, first) + vec8_select((code & 2) != 0, -second, second);
    return lattice_blend(ramps, at.within);
}

static ALWAYS_INLINE float sum_octaves(Vec3 point, float gain, int octaves, float width, bool is_turbulence) {
    float visible = width > 0 ? clampf(-1 - log2f(width), 0, (float)octaves) : (float)octaves;
    float faded = is_turbulence ? MEAN_ABSOLUTE_NOISE : 0;
    float sum = 0;
    float amplitude = 1;
    float frequency = 1;
    for (int octave = 0; octave <= octaves; octave++) {
        float strength = smoothstep(0.3f, 0.7f, visible - (float)octave);
        float value = strength > 0 ? noise_reference(point * frequency) : 0;
        sum += amplitude * lerp(faded, is_turbulence ? fabsf(value) : value, strength);
        // As in pbrt, the octave that is fading and the first hidden one have the same amplitude.
        if ((float)(octave + 1) <= visible || (float)octave > visible) {
            amplitude *= gain;
        }
        frequency *= LACUNARITY;
    }
    return sum;
}

float noise_reference_fbm(Vec3 point, float gain, int octaves, float width) {
    return sum_octaves(point, gain, octaves, width, false);
}

float noise_reference_turbulence(Vec3 point, float gain, int octaves, float width) {
    return sum_octaves(point, gain, octaves, width, true);
}
