// math/gather.h: moves records between memory and lanes, four numbers at a time, by transposing them.
#pragma once

#include "math/float3.h"

#if LANES == 1
static ALWAYS_INLINE Float4 gather_quads(const void *const rows[LANES], size_t offset) {
    return vec3_load_padded((const float *)((const char *)rows[0] + offset));
}
static ALWAYS_INLINE void scatter_quads(void *const rows[LANES], size_t offset, Float4 value) {
    memcpy((char *)rows[0] + offset, &value, sizeof value);
}
#else
// Takes from `a` and `b` alike in each four lanes. The numbers 0 to 3 are those of `a`, and LANES + 0 to 3 those of
// `b`.
#define IN_FOUR(first, p, q, r, s) (first) + (p), (first) + (q), (first) + (r), (first) + (s)
#define IN_FOURS_4(...) IN_FOUR(0, __VA_ARGS__)
#define IN_FOURS_8(...) IN_FOURS_4(__VA_ARGS__), IN_FOUR(4, __VA_ARGS__)
#define IN_FOURS_16(...) IN_FOURS_8(__VA_ARGS__), IN_FOUR(8, __VA_ARGS__), IN_FOUR(12, __VA_ARGS__)
#define SHUFFLE(a, b, ...) __builtin_shufflevector(a, b, WITH_LANES(IN_FOURS_)(__VA_ARGS__))

static ALWAYS_INLINE Float4 transposed(Float a, Float b, Float c, Float d) {
    Float front_ab = SHUFFLE(a, b, 0, LANES, 1, LANES + 1), back_ab = SHUFFLE(a, b, 2, LANES + 2, 3, LANES + 3);
    Float front_cd = SHUFFLE(c, d, 0, LANES, 1, LANES + 1), back_cd = SHUFFLE(c, d, 2, LANES + 2, 3, LANES + 3);
    return (Float4){
        SHUFFLE(front_ab, front_cd, 0, 1, LANES, LANES + 1), SHUFFLE(front_ab, front_cd, 2, 3, LANES + 2, LANES + 3),
        SHUFFLE(back_ab, back_cd, 0, 1, LANES, LANES + 1), SHUFFLE(back_ab, back_cd, 2, 3, LANES + 2, LANES + 3)};
}

// The four floats that lie `offset` bytes into each lane's row.
static ALWAYS_INLINE Float4 gather_quads(const void *const rows[LANES], size_t offset) {
    return transposed(native_load_quads(rows, offset), native_load_quads(rows + 1, offset),
                      native_load_quads(rows + 2, offset), native_load_quads(rows + 3, offset));
}

static ALWAYS_INLINE void scatter_quads(void *const rows[LANES], size_t offset, Float4 value) {
    Float4 quads = transposed(value.x, value.y, value.z, value.w);
    native_store_quads(rows, offset, quads.x);
    native_store_quads(rows + 1, offset, quads.y);
    native_store_quads(rows + 2, offset, quads.z);
    native_store_quads(rows + 3, offset, quads.w);
}
#endif

// From an address for each lane `i`. Both read four floats there, for which a Vec3 or an array in an arena has room.
#define GATHER4(i, ...) gather_quads((const void *const[LANES]){LANE_LIST(i, __VA_ARGS__)}, 0)
#define GATHER3(i, ...) xyz(GATHER4(i, __VA_ARGS__))

// A struct whose members are all in lanes can be kept as one row of plain numbers for each lane. Declare it with this
// after `struct`.
#define STORED_IN_ROWS __attribute__((aligned(sizeof(Float4))))
#define ROW_BYTES(Type) (sizeof(Type) / LANES)

static ALWAYS_INLINE void rows_load(void *lanes, size_t size, const void *const rows[LANES]) {
#pragma GCC unroll 16
    for (size_t done = 0; done < size; done += sizeof(Float4)) {
        *(AnyFloat4 *)((char *)lanes + done) = gather_quads(rows, done / LANES);
    }
}

static ALWAYS_INLINE void rows_store(void *const rows[LANES], const void *lanes, size_t size) {
#pragma GCC unroll 16
    for (size_t done = 0; done < size; done += sizeof(Float4)) {
        scatter_quads(rows, done / LANES, *(const AnyFloat4 *)((const char *)lanes + done));
    }
}

// A Float3 or Float4 as one plain vector for each lane.
typedef struct Unpacked {
    Vec4 lanes[LANES];
} Unpacked;

static ALWAYS_INLINE void unpack4(Float4 value, Unpacked *unpacked) {
    scatter_quads((void *const[LANES]){LANE_LIST(i, &unpacked->lanes[i])}, 0, value);
}
static ALWAYS_INLINE void unpack3(Float3 value, Unpacked *unpacked) {
    unpack4((Float4){vx(value), vy(value), vz(value)}, unpacked);
}
static ALWAYS_INLINE Float3 pack3(const Unpacked *unpacked) {
    return GATHER3(i, &unpacked->lanes[i]);
}
