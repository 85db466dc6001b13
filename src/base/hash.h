// base/hash.h: a hash of text, for tables in memory. It is not stored anywhere, and may change.
#pragma once

#include <stdint.h>

// FNV-1a, with the high half folded down because tables index by the low bits.
static inline uint64_t hash_text(const char *text) {
    uint64_t hash = UINT64_C(0xcbf29ce484222325);
    for (; *text; text++) {
        hash = (hash ^ (uint8_t)*text) * UINT64_C(0x100000001b3);
    }
    return hash ^ (hash >> 32);
}
