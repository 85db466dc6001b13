// Runs a shader as threaded code: each handler ends by calling the next, which the compiler turns into a jump.
// (Unoptimised builds nest the calls instead, at most LIMIT_SHADER_SLOTS deep.)
//
// The latest result travels in a register. Each operator has a handler for each operand that may be that result, so
// a chain of operations never waits for memory.
#include "base/limits.h"
#include "shaderlang/program.h"
#include "shaderlang/values.h"

enum { NO_OPERAND = 3 }; // the last of an operator's handlers, which reads all its operands from their slots

static ALWAYS_INLINE Vec4 *slot_at(Vec4 *slots, Slot slot) {
    return (Vec4 *)((char *)slots + slot);
}

static ALWAYS_INLINE Vec4 finish(const Instruction *self, Vec4 *slots, const Surface *surface, const Vec3 *inputs,
                                 Vec4 result) {
    *slot_at(slots, self->result) = result;
    return self[1].run(self + 1, slots, surface, inputs, result);
}

// Only the operands that an operator reads are really loaded.
#define OPERAND(index, chained)                                                                                        \
    ((index) == (chained) && (index) != NO_OPERAND ? latest : *slot_at(slots, self->operands[index]))
#define HANDLER(name, chained)                                                                                         \
    __attribute__((flatten)) static Vec4 run_##name##_##chained(                                                       \
        const Instruction *self, Vec4 *slots, const Surface *surface, const Vec3 *inputs, Vec4 latest) {               \
        Vec4 result =                                                                                                  \
            value_##name(&(Operands){OPERAND(0, chained), OPERAND(1, chained), OPERAND(2, chained),                    \
                                     OPERAND(3, chained), OPERAND(4, chained), surface, inputs, self->data});          \
        return finish(self, slots, surface, inputs, result);                                                           \
    }
#define X(name, ...) HANDLER(name, 0) HANDLER(name, 1) HANDLER(name, 2) HANDLER(name, 3)
OPERATORS(X)
#undef X

static Vec4 run_skip(const Instruction *self, Vec4 *slots, const Surface *surface, const Vec3 *inputs, Vec4 latest) {
    if (mask_all(*slot_at(slots, self->operands[0]) == *slot_at(slots, self->operands[1]))) {
        return finish(self + self->skip, slots, surface, inputs, vec3_splat(0));
    }
    return self[1].run(self + 1, slots, surface, inputs, latest);
}

static Vec4 run_end(const Instruction *self, Vec4 *slots, const Surface *surface, const Vec3 *inputs, Vec4 latest) {
    (void)self, (void)slots, (void)surface, (void)inputs;
    return latest;
}

void program_link(Instruction *code) {
    static const Handler handlers[OP_COUNT][NO_OPERAND + 1] = {
#define X(name, ...) {run_##name##_0, run_##name##_1, run_##name##_2, run_##name##_3},
        OPERATORS(X)
#undef X
    };
    int latest = -1;
    for (; code->op != OP_END; code++) {
        if (code->op == OP_SKIP) {
            code->run = run_skip;
            continue;
        }
        int chained = 0;
        while (chained < NO_OPERAND && code->operands[chained] != latest) {
            chained++;
        }
        code->run = handlers[code->op][chained];
        latest = code->result;
    }
    code->run = run_end;
}

// Returns the last instruction's result.
static ALWAYS_INLINE Vec4 run(const Shader *shader, Vec4 *slots, const Surface *surface, const Vec3 *inputs) {
    int copied = 0;
    do {
        memcpy(slots + copied, shader->constants + copied, CONSTANT_BATCH * sizeof(Vec4));
        copied += CONSTANT_BATCH;
    } while (copied < shader->constant_count);
    return shader->code->run(shader->code, slots, surface, inputs, vec3_splat(0));
}

void shader_eval_all(const Shader *shader, const Surface *surface, Vec3 *outputs) {
    Vec4 slots[LIMIT_SHADER_SLOTS + CONSTANT_BATCH];
    run(shader, slots, surface, NULL);
    for (int i = 0; i < shader->output_count; i++) {
        outputs[i] = *slot_at(slots, shader->outputs[i]);
    }
}

Vec3 shader_eval_with(const Shader *shader, const Surface *surface, const Vec3 *inputs) {
    Vec4 slots[LIMIT_SHADER_SLOTS + CONSTANT_BATCH];
    Vec4 latest = run(shader, slots, surface, inputs);
    return shader->ends_with_first_output ? latest : *slot_at(slots, shader->outputs[0]);
}

Vec3 shader_eval(const Shader *shader, const Surface *surface) {
    return shader->is_constant ? shader->first_output : shader_eval_with(shader, surface, NULL);
}
