// math/stream.h: hashes and plain random numbers, in lanes.
#pragma once

#include "math/float3.h"
#include "math/random.h"

static ALWAYS_INLINE Bits hash_bits(Bits x) {
    return HASH_STEPS(x);
}
static ALWAYS_INLINE Bits hash_two(Bits a, Bits b) {
    return hash_bits(hash_bits(a + GOLDEN_BITS) ^ b);
}
static ALWAYS_INLINE Bits hash3(Float3 v) {
    return hash_two(hash_two(float_bits(vx(v)), float_bits(vy(v))), float_bits(vz(v)));
}

// In [0, 1), from the top 24 bits.
static ALWAYS_INLINE Float to_unit(Bits bits) {
    return to_float((Int)(bits >> 8)) * 0x1p-24f;
}

// Only the active lanes move on, so a path's numbers do not depend on which others are beside it.
typedef struct Stream {
    Bits state;
} Stream;

// Also the seed of another stream.
static ALWAYS_INLINE Bits stream_bits(Stream *stream, Mask active) {
    stream->state += bselect(active, bsplat(GOLDEN_BITS), bsplat(0U));
    return hash_bits(stream->state);
}

static ALWAYS_INLINE Float stream_float(Stream *stream, Mask active) {
    return to_unit(stream_bits(stream, active));
}

static ALWAYS_INLINE Float4 stream_float4(Stream *stream, Mask active) {
    Float x = stream_float(stream, active);
    Float y = stream_float(stream, active);
    Float z = stream_float(stream, active);
    return (Float4){x, y, z, stream_float(stream, active)};
}
