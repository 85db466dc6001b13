// math/morton.h: positions along the Z-order curve, which keeps near points near.
#pragma once

#include <stdint.h>

static inline uint64_t morton_spread2(uint64_t x) {
    x = (x | x << 16) & UINT64_C(0x0000ffff0000ffff);
    x = (x | x << 8) & UINT64_C(0x00ff00ff00ff00ff);
    x = (x | x << 4) & UINT64_C(0x0f0f0f0f0f0f0f0f);
    x = (x | x << 2) & UINT64_C(0x3333333333333333);
    return (x | x << 1) & UINT64_C(0x5555555555555555);
}

static inline uint64_t morton_encode2(uint32_t x, uint32_t y) {
    return morton_spread2(x) | morton_spread2(y) << 1;
}

// The x of a two-dimensional code; shift the code right by one for its y.
static inline uint32_t morton_decode2(uint64_t code) {
    uint64_t x = code & UINT64_C(0x5555555555555555);
    x = (x | x >> 1) & UINT64_C(0x3333333333333333);
    x = (x | x >> 2) & UINT64_C(0x0f0f0f0f0f0f0f0f);
    x = (x | x >> 4) & UINT64_C(0x00ff00ff00ff00ff);
    x = (x | x >> 8) & UINT64_C(0x0000ffff0000ffff);
    return (uint32_t)(x | x >> 16);
}

static inline uint64_t morton_spread3(uint64_t x) {
    x = (x | x << 32) & UINT64_C(0x001f00000000ffff);
    x = (x | x << 16) & UINT64_C(0x001f0000ff0000ff);
    x = (x | x << 8) & UINT64_C(0x100f00f00f00f00f);
    x = (x | x << 4) & UINT64_C(0x10c30c30c30c30c3);
    return (x | x << 2) & UINT64_C(0x1249249249249249);
}

// Of coordinates with at most 21 bits.
static inline uint64_t morton_encode3(uint32_t x, uint32_t y, uint32_t z) {
    return morton_spread3(x) | morton_spread3(y) << 1 | morton_spread3(z) << 2;
}
