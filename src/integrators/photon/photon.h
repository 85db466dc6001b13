// integrators/photon/photon.h: a stored photon, and the rule that divides caustics between photons and camera paths.
#pragma once

#include "math/lanes.h"

// On a surface, `power` is flux. In a medium it is flux times the length of beam that the photon stands for.
typedef struct Photon {
    union {
        float position[3];
        int32_t cell[3]; // once in a map
    };
    float power[3];
    int8_t arrival[3]; // the unit direction that it came from, times 127
    uint8_t depth;     // specular events so far, up to 255
    int8_t normal[3];  // of the surface, on the side that it came from
    uint8_t sharpness; // `light_pdf`, on a logarithmic scale
} Photon;

static inline void photon_pack_direction(int8_t packed[3], Vec3 direction) {
    Int4 whole = __builtin_convertvector(vec3_floor(direction * 127 + 0.5f), Int4);
    for (int i = 0; i < 3; i++) {
        packed[i] = (int8_t)whole[i];
    }
}

static inline Vec3 photon_direction(const int8_t packed[3]) {
    return __builtin_convertvector((Int4){packed[0], packed[1], packed[2]}, Vec3) * (1.0f / 127);
}

// The exponent and the top three bits of a float, from 2^-4 to 2^28.
enum { SHARPNESS_SHIFT = 20, SHARPNESS_BIAS = (127 - 4) << 3 };

static inline Int photon_sharpness(Float light_pdf) {
    return iclamp(((Int)float_bits(light_pdf) >> (int)SHARPNESS_SHIFT) - (int)SHARPNESS_BIAS, 0, UINT8_MAX);
}

// The fraction of a caustic path that the photons answer for; the camera path takes the rest. A camera path finds a
// light well if the light is wide beside the lobe that it scattered by: so skies and large lamps, and any light seen in
// a nearly polished surface, are left to it. Both sides use the rounded `sharpness`, so their fractions sum to
// exactly 1.
static inline Float photon_weight(Int sharpness, Float scatter_pdf) {
    const float diffuse_pdf = 0.3f;
    Float light_pdf = float_from_bits((Bits)((sharpness + (int)SHARPNESS_BIAS) << (int)SHARPNESS_SHIFT));
    return vselect(sharpness == UINT8_MAX, 1, vease((light_pdf / vmax(scatter_pdf, diffuse_pdf) - 2.5f) / 7.5f));
}
