#include "math/sampler.h"

#include "math/morton.h"

static uint32_t reverse_bits(uint32_t x) {
    x = (x & 0x55555555U) << 1 | (x >> 1 & 0x55555555U);
    x = (x & 0x33333333U) << 2 | (x >> 2 & 0x33333333U);
    x = (x & 0x0f0f0f0fU) << 4 | (x >> 4 & 0x0f0f0f0fU);
    return __builtin_bswap32(x);
}

// Flips each bit by a hash of the bits above it. Sums and even products carry only upward, hence the reversal
// (Laine and Karras 2011; the constants are Vegdahl's).
static uint32_t owen_scramble(uint32_t value, uint32_t seed) {
    uint32_t x = reverse_bits(value);
    x ^= x * 0x3d20adeaU;
    x += seed;
    x *= (seed >> 16) | 1;
    x ^= x * 0x05526c56U;
    x ^= x * 0x53a22864U;
    return reverse_bits(x);
}

// The columns follow from the primitive polynomials x + 1, x^2 + x + 1 and x^3 + x + 1, with Joe and Kuo's first
// values.
static Bits4 sobol_unscrambled(uint32_t index) {
    Bits4 column = (Bits4){1, 1, 1, 1} << 31;
    Bits4 next = (Bits4){1, 3, 3, 3} << 30;
    Bits4 after_next = (Bits4){1, 5, 3, 1} << 29;
    Bits4 point = {0};
    for (; index != 0; index >>= 1) {
        point ^= column & -(index & 1);
        Bits4 newest = {after_next[0] >> 1, after_next[1] ^ (after_next[1] >> 1),
                        after_next[2] ^ next[2] ^ (next[2] >> 2), next[3] ^ column[3] ^ (column[3] >> 3)};
        column = next;
        next = after_next;
        after_next = newest;
    }
    return point;
}

Bits4 sobol_point(uint32_t index, uint32_t seed) {
    Bits4 point = sobol_unscrambled(owen_scramble(index, hash_u32(seed)));
    for (uint32_t lane = 0; lane < 4; lane++) {
        point[lane] = owen_scramble(point[lane], hash_pair(seed, lane));
    }
    return point;
}

void sample_plan_init(SamplePlan *plan, uint32_t seed) {
    plan->seed = hash_pair(seed, 1);
    plan->first_set = 0;
    memset(plan->points, 0, (SAMPLER_SETS + 1) * sizeof *plan->points);
    Bits4 *blue = plan->points + SAMPLER_SETS + 1;
    for (uint32_t pixel = 0; pixel < SAMPLER_TILE * SAMPLER_TILE; pixel++) {
        uint32_t order = (uint32_t)morton_encode2(pixel % SAMPLER_TILE, pixel / SAMPLER_TILE);
        for (uint32_t set = 0; set < SAMPLER_BLUE_SETS; set++) {
            *blue++ = sobol_point(order, hash_pair(~plan->seed, set));
        }
    }
    sample_plan_set_pass(plan, 0);
}

void sample_plan_set_pass(SamplePlan *plan, uint32_t pass) {
    plan->pass = pass;
    Bits4 changes[SAMPLER_SETS];
    for (uint32_t set = 0; set < SAMPLER_SETS; set++) {
        changes[set] = plan->points[set] ^ sobol_point(pass, hash_pair(plan->seed, set));
        plan->points[set] ^= changes[set];
    }
    for (int i = 0; i < SAMPLER_TILE * SAMPLER_TILE * SAMPLER_BLUE_SETS; i++) {
        plan->points[SAMPLER_SETS + 1 + i] ^= changes[i % SAMPLER_BLUE_SETS];
    }
}
