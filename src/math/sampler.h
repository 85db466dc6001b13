// math/sampler.h: the numbers that one sample of one pixel is made from.
//
// They come in sets of four. Over the passes, each set runs through its own shuffled, Owen-scrambled Sobol sequence
// (Burley 2020). A pass works those points out once, and each pixel flips their bits by a mask of its own, which keeps
// their stratification. For the first sets, the masks of neighbouring pixels are themselves Sobol points in Z order
// (Ahmed and Wonka 2020), so that the noise of the first passes is blue.
#pragma once

#include "math/gather.h"
#include "math/stream.h"

enum { SAMPLER_SETS = 64, SAMPLER_BLUE_SETS = 4, SAMPLER_TILE = 32 };

// Point `index` of a four-dimensional Sobol sequence, shuffled and scrambled by `seed`.
Bits4 sobol_point(uint32_t index, uint32_t seed);

typedef struct SamplePlan {
    // One for each set, a spare, and then the blue sets' for each pixel of a tile, with its mask already applied.
    Bits4 points[SAMPLER_SETS + 1 + SAMPLER_TILE * SAMPLER_TILE * SAMPLER_BLUE_SETS];
    uint32_t seed, pass;
    int first_set; // from SAMPLER_SETS on, all numbers are independent
} SamplePlan;

void sample_plan_init(SamplePlan *plan, uint32_t seed);
void sample_plan_set_pass(SamplePlan *plan, uint32_t pass);

typedef struct Sampler {
    Bits pixel; // y << 16 | x
    Int next_set;
    Stream stream; // for choices that come in no fixed order
} Sampler;

static inline Sampler sampler_start(const SamplePlan *plan, Int x, Int y) {
    Bits pixel = (Bits)y << 16 | (Bits)x;
    return (Sampler){pixel, isplat(plan->first_set), {hash_two(pixel ^ plan->seed, bsplat(hash_u32(plan->pass)))}};
}

// For a branch of a path: the same sets, and another stream.
static inline Sampler sampler_branch(Sampler *sampler, Mask active) {
    return (Sampler){sampler->pixel, sampler->next_set, {stream_bits(&sampler->stream, active)}};
}

static ALWAYS_INLINE Float sampler_flip(Float point, Bits key) {
    return to_unit(float_bits(point) ^ hash_bits(key));
}

// The next four numbers in [0, 1); the first two are stratified best.
static inline Float4 sampler_next(const SamplePlan *plan, Sampler *sampler, Mask active) {
    Int set = imin(sampler->next_set, SAMPLER_SETS);
    sampler->next_set += one_where(active);
    Mask is_blue = set < SAMPLER_BLUE_SETS;
    Bits within_tile = sampler->pixel & ((SAMPLER_TILE - 1) * 0x10001U);
    Bits key = hash_bits(bselect(is_blue, ~(sampler->pixel - within_tile), sampler->pixel) ^ plan->seed);
    Mask is_past = active & (set == SAMPLER_SETS);
    if (vany(is_past)) {
        key = bselect(is_past, stream_bits(&sampler->stream, is_past), key);
    }
    key += (Bits)set * (4 * GOLDEN_BITS);
    Int blue = (Int)((within_tile >> 16) * SAMPLER_TILE + (within_tile & 0xffffU)) * SAMPLER_BLUE_SETS + set;
    Int index = iselect(is_blue, blue + SAMPLER_SETS + 1, set);
    Float4 point = GATHER4(i, &plan->points[LANE(index, i)]);
    return (Float4){sampler_flip(vx(point), key + GOLDEN_BITS), sampler_flip(vy(point), key + 2 * GOLDEN_BITS),
                    sampler_flip(vz(point), key + 3 * GOLDEN_BITS), sampler_flip(vw(point), key + 4 * GOLDEN_BITS)};
}
