// shaderlang/program.h: the inside of a compiled shader: straight-line code over an array of slots.
//
// The first slots hold the constants, and slot 0 is zero. Each instruction writes a slot of its own.
#pragma once

#include "shaderlang/operators.h"
#include "shaderlang/shader.h"

// The two instructions that are not operators.
enum {
    OP_SKIP = OP_COUNT, // if its two operands are equal, writes zero and jumps over `skip` instructions
    OP_END,
};

// A slot's distance in bytes from the first, which saves the evaluator a shift for each operand.
typedef uint16_t Slot;

static inline size_t slot_index(Slot slot) {
    return slot / sizeof(Vec4);
}

typedef struct Instruction {
    uint16_t op;
    Slot result, operands[MAX_OPERANDS];
    uint16_t skip;
    const void *data;
} Instruction;

struct Shader {
    const Instruction *code;
    const Vec4 *constants; // followed by padding, to a multiple of CONSTANT_BATCH
    const Slot *outputs;
    int constant_count, output_count;
    bool is_constant;
    Vec4 first_output; // if it is constant
};

enum { CONSTANT_BATCH = 4 };
