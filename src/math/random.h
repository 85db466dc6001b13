// math/random.h: hashes, and a stream of plain random numbers.
#pragma once

#include "math/vec.h"

#define GOLDEN_BITS 0x9e3779b9U

// Wellons' "lowbias32", for a variable of any width.
#define HASH_STEPS(x)                                                                                                  \
    ((x) = ((x) ^ ((x) >> 16)) * 0x7feb352dU, (x) = ((x) ^ ((x) >> 15)) * 0x846ca68bU, (x) ^ ((x) >> 16))

static inline uint32_t hash_u32(uint32_t x) {
    return HASH_STEPS(x);
}
static inline Bits4 hash_bits4(Bits4 x) {
    return HASH_STEPS(x);
}

static inline uint32_t hash_pair(uint32_t a, uint32_t b) {
    return hash_u32(hash_u32(a + GOLDEN_BITS) ^ b);
}

static inline uint32_t hash_vec3(Vec3 v) {
    Bits4 bits = (Bits4)v;
    return hash_pair(hash_pair(bits[0], bits[1]), bits[2]);
}

// In [0, 1), from the top 24 bits.
static inline float unit_from_bits(uint32_t bits) {
    return (float)(bits >> 8) * 0x1p-24f;
}
static inline Vec4 unit_from_bits4(Bits4 bits) {
    return __builtin_convertvector((Int4)(bits >> 8), Vec4) * 0x1p-24f;
}

// SplitMix64 (Steele, Lea and Flood 2014). Any state is a good one.
typedef struct Rng {
    uint64_t state;
} Rng;

static inline Rng rng_seeded(uint32_t seed, uint32_t stream) {
    return (Rng){(uint64_t)hash_u32(seed) << 32 | hash_u32(stream)};
}

static inline uint32_t rng_bits(Rng *rng) {
    uint64_t z = rng->state += UINT64_C(0x9e3779b97f4a7c15);
    z = (z ^ (z >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
    return (uint32_t)(((z ^ (z >> 27)) * UINT64_C(0x94d049bb133111eb)) >> 32);
}

static inline float rng_float(Rng *rng) {
    return unit_from_bits(rng_bits(rng));
}

static inline Vec4 rng_vec4(Rng *rng) {
    return unit_from_bits4(hash_bits4(rng_bits(rng) + (Bits4){0, 0x9e3779b9U, 0x3c6ef372U, 0xdaa66d2bU}));
}
