// math/noise_lattice.h: what the kinds of noise share.
#pragma once

#include "math/noise.h"

// Far past where floats keep any fraction, and within what converts to an integer.
#define LATTICE_REACH 1e9f

// A lattice point's key is the sum of its coordinates times these.
#define LATTICE_X 0x8da6b343U
#define LATTICE_Y 0xd8163841U
#define LATTICE_Z 0xcb1ab31fU

// Gives gradients the mean square length of Perlin's, from random integers.
#define GRADIENT_SCALE (1.41421356f * 0x1p-31f)

// Moves each octave's lattice off the last one's, whose zeros would otherwise line up with it.
#define OCTAVE_SHIFT vec3(17.318f, 5.727f, 11.541f)

// Before a loop over a cell's corners or neighbours. With one lane, the compiler puts those in lanes instead.
#if LANES == 1
#define OVER_CELLS
#else
#define OVER_CELLS _Pragma("GCC unroll 27")
#endif

typedef struct LatticePoint {
    Int x, y, z;   // of its cell
    Float3 within; // in [0, 1]
} LatticePoint;

static ALWAYS_INLINE LatticePoint lattice_locate(Float3 point) {
    point = clamp3(point, -LATTICE_REACH, LATTICE_REACH);
    Float3 corner = MAP3(vfloor, point);
    return (LatticePoint){to_int(vx(corner)), to_int(vy(corner)), to_int(vz(corner)), sub3(point, corner)};
}

#define LATTICE_KEY(Type, x, y, z) ((Type)(x)*LATTICE_X + (Type)(y)*LATTICE_Y + (Type)(z)*LATTICE_Z)

// Three random numbers, each between -2^31 and 2^31.
typedef struct LatticeRandom {
    Float x, y, z;
} LatticeRandom;

static ALWAYS_INLINE LatticeRandom lattice_random(Bits key) {
    key = (key ^ (key >> 15) ^ 0x68e31da4U) * 0x2c1b3c6dU;
    key = (key ^ (key >> 14)) * 0x297a2d39U;
    return (LatticeRandom){to_float((Int)key), to_float((Int)(key << 9)), to_float((Int)(key << 18))};
}

// The gradient at a corner of the cell with this key. Bit 0 of `corner` is its x, bit 1 its y and bit 2 its z.
static ALWAYS_INLINE LatticeRandom corner_gradient(Bits key, int corner) {
    return lattice_random(key + LATTICE_KEY(uint32_t, corner & 1, corner >> 1 & 1, corner >> 2));
}

// Perlin's quintic, whose first two derivatives vanish at 0 and 1.
static ALWAYS_INLINE Float lattice_ease(Float t) {
    return t * t * t * (t * (t * 6 - 15) + 10);
}

// Interpolates values at the eight corners.
static ALWAYS_INLINE Float lattice_blend(const Float corners[8], Float3 within) {
    Float3 ease = MAP3(lattice_ease, within);
    Float face[4];
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++) {
        face[i] = vlerp(corners[i], corners[i + 4], vz(ease));
    }
    return vlerp(vlerp(face[0], face[2], vy(ease)), vlerp(face[1], face[3], vy(ease)), vx(ease));
}
