// math/noise_lattice.h: what the kinds of noise share.
#pragma once

#include "math/lanes.h"
#include "math/noise.h"

// Far past where floats keep any fraction, and within what converts to an integer.
#define LATTICE_REACH 1e9f

// A lattice point's key is the sum of its coordinates times these.
#define LATTICE_X 0x8da6b343U
#define LATTICE_Y 0xd8163841U
#define LATTICE_Z 0xcb1ab31fU

// The eight corners of a cell, one in each lane.
#define CORNERS_X ((Vec8){0, 1, 0, 1, 0, 1, 0, 1})
#define CORNERS_Y ((Vec8){0, 0, 1, 1, 0, 0, 1, 1})
#define CORNERS_Z ((Vec8){0, 0, 0, 0, 1, 1, 1, 1})

typedef struct LatticePoint {
    Int4 cell;
    Vec3 within; // in [0, 1]
} LatticePoint;

static inline LatticePoint lattice_locate(Vec3 point) {
    point = vec3_clamp(point, -LATTICE_REACH, LATTICE_REACH);
    Vec3 corner = vec4_floor(point);
    return (LatticePoint){__builtin_convertvector(corner, Int4), point - corner};
}

static inline uint32_t lattice_key(Int4 cell) {
    return (uint32_t)cell[0] * LATTICE_X + (uint32_t)cell[1] * LATTICE_Y + (uint32_t)cell[2] * LATTICE_Z;
}

// Three random numbers in each lane, each between -2^31 and 2^31.
typedef struct LatticeRandom {
    Vec8 x, y, z;
} LatticeRandom;

static inline LatticeRandom lattice_random(Bits8 key) {
    key = (key ^ (key >> 15) ^ 0x68e31da4U) * 0x2c1b3c6dU;
    key = (key ^ (key >> 14)) * 0x297a2d39U;
    return (LatticeRandom){vec8_from_signed(key), vec8_from_signed(key << 9), vec8_from_signed(key << 18)};
}

// Perlin's quintic, whose first two derivatives vanish at 0 and 1. For vectors of any width.
#define LATTICE_EASE(t) ((t) * (t) * (t) * ((t) * ((t)*6 - 15) + 10))

// Interpolates values at the eight corners.
static inline float lattice_blend(Vec8 corners, Vec3 within) {
    Vec3 ease = LATTICE_EASE(within);
    Vec8 weights = (1 - CORNERS_X - ease[0]) * (1 - CORNERS_Y - ease[1]) * (1 - CORNERS_Z - ease[2]);
    return vec8_sum(corners * vec8_abs(weights));
}
