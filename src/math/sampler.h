// math/sampler.h: the numbers that one sample of one pixel is made from.
//
// They come in sets of four. Over the passes, each set runs through its own shuffled, Owen-scrambled Sobol sequence
// (Burley 2020). A pass works those points out once, and each pixel flips their bits by a mask of its own, which keeps
// their stratification. For the first sets, the masks of neighbouring pixels are themselves Sobol points in Z order
// (Ahmed and Wonka 2020), so that the noise of the first passes is blue.
#pragma once

#include "math/random.h"

enum { SAMPLER_SETS = 64, SAMPLER_BLUE_SETS = 4, SAMPLER_TILE = 32 };

// Point `index` of a four-dimensional Sobol sequence, shuffled and scrambled by `seed`.
Bits4 sobol_point(uint32_t index, uint32_t seed);

typedef struct SamplePlan {
    Bits4 points[SAMPLER_SETS];
    Bits4 masks[SAMPLER_TILE * SAMPLER_TILE][SAMPLER_BLUE_SETS];
    uint32_t seed, pass;
} SamplePlan;

void sample_plan_init(SamplePlan *plan, uint32_t seed);
void sample_plan_set_pass(SamplePlan *plan, uint32_t pass);

typedef struct Sampler {
    const Bits4 *points, *masks;
    uint32_t pixel_hash, tile_hash;
    Rng rng; // for choices that come in no fixed order
} Sampler;

static inline Sampler sampler_start(const SamplePlan *plan, int x, int y) {
    uint32_t pixel = (uint32_t)y << 16 | (uint32_t)x;
    uint32_t within_tile = (SAMPLER_TILE - 1) * 0x10001U;
    return (Sampler){
        .points = plan->points,
        .masks = plan->masks[y % SAMPLER_TILE * SAMPLER_TILE + x % SAMPLER_TILE],
        .pixel_hash = hash_u32(pixel ^ plan->seed),
        .tile_hash = hash_u32((pixel & ~within_tile) ^ ~plan->seed),
        .rng = rng_seeded(pixel ^ plan->seed, plan->pass),
    };
}

// Four numbers in [0, 1); the first two are stratified best. Ask for each set at most once.
static inline Vec4 sampler_set(Sampler *sampler, unsigned set) {
    if (set >= SAMPLER_SETS) {
        return rng_vec4(&sampler->rng);
    }
    Bits4 lanes = (4 * set + (Bits4){1, 2, 3, 4}) * 0x9e3779b9U;
    Bits4 mask = set < SAMPLER_BLUE_SETS ? sampler->masks[set] ^ hash_bits4(lanes + sampler->tile_hash)
                                         : hash_bits4(lanes + sampler->pixel_hash);
    return unit_from_bits4(sampler->points[set] ^ mask);
}
