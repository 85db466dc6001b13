// shaderlang/program.h: the inside of a compiled shader: straight-line code over an array of slots.
//
// The first slots hold the constants, and slot 0 is zero. Each instruction writes a slot of its own.
#pragma once

#include "shaderlang/operators.h"
#include "shaderlang/shader.h"

// The two instructions that are not operators.
enum {
    OP_SKIP = OP_COUNT, // if its two operands are equal, jumps over `skip` instructions, the last of which gets zero
    OP_END,
};

// A slot's distance in bytes from the first, which saves the evaluator a shift for each operand.
typedef uint16_t Slot;

static inline size_t slot_index(Slot slot) {
    return slot / sizeof(Vec4);
}

struct Instruction;
typedef Vec4 (*Handler)(const struct Instruction *self, Vec4 *slots, const Surface *surface, const Vec3 *inputs,
                        Vec4 latest);

typedef struct Instruction {
    Handler run;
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
    bool ends_with_first_output, is_constant;
    Vec4 first_output; // if it is constant
};

enum { CONSTANT_BATCH = 8 };

// Sets the handler of each instruction, up to and including OP_END.
void program_link(Instruction *code);
