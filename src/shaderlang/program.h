// shaderlang/program.h: the inside of a compiled shader: straight-line code over an array of slots.
//
// A slot is one Float, and a vector takes three in a row. The first slots hold the constants; the others are used again
// once their values are dead.
#pragma once

#include "shaderlang/operators.h"
#include "shaderlang/shader.h"

// The two instructions that are not operators.
enum {
    // Its result is its guard, less the lanes in which its two operands are equal. If no lane is left, it jumps over
    // `skip` instructions, the last of which gets zero.
    OP_SKIP = OP_COUNT,
    OP_END,
};

enum { SLOT_ZERO, SLOT_ONE, SLOT_ACTIVE, FIXED_SLOTS };

enum { CONSTANTS_AT_ONCE = 4 }; // their count is a multiple of this

typedef struct Operand {
    uint16_t slot;
    uint16_t step;  // from one component to the next: 1 for a vector, 0 for a scalar
    uint16_t at[3]; // of each component once slots are allocated, in bytes at one lane, which an address can scale
    bool is_latest; // the result of the instruction before
} Operand;

typedef struct Instruction {
    uint16_t op;
    uint16_t handler; // twice `op`, plus 1 if the result is a vector
    Operand result, operands[MAX_OPERANDS];
    uint16_t guard; // a slot that is 0 in the lanes where the result does not matter
    uint16_t skip;
    const void *data;
} Instruction;

struct Shader {
    const Instruction *code;
    const float *constants; // for the first slots
    const Operand *outputs;
    int constant_count, slot_count, output_count;
    bool reads_shape; // more of a surface than its positions, time and footprint
};

static ALWAYS_INLINE Float *operand_component(Float *slots, const Operand *operand, int component) {
    return (Float *)((char *)slots + (size_t)operand->at[component] * LANES);
}

static ALWAYS_INLINE Float3 operand_load(Float *slots, const Operand *operand) {
    return (Float3){*operand_component(slots, operand, 0), *operand_component(slots, operand, 1),
                    *operand_component(slots, operand, 2)};
}

// Gives each value a slot, from `first_free` on. Before that, a value that an instruction computes is named by a slot
// of `first_free` plus the instruction's place. Returns the number of slots.
int program_allocate_slots(Instruction *code, Operand *outputs, int output_count, int first_free, Arena *scratch);
