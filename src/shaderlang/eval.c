// Runs a shader as threaded code: each operator ends in a jump of its own to the next, which the processor predicts.
#include "base/limits.h"
#include "shaderlang/program.h"
#include "shaderlang/values.h"

static ALWAYS_INLINE Vec4 *slot_at(Vec4 *slots, Slot slot) {
    return (Vec4 *)((char *)slots + slot);
}

// Once inlined, only the operands that an operator reads are loaded.
static ALWAYS_INLINE Operands operands_of(const Instruction *instruction, Vec4 *slots, const Surface *surface,
                                          const Vec3 *inputs) {
    const Slot *from = instruction->operands;
    return (Operands){*slot_at(slots, from[0]),
                      *slot_at(slots, from[1]),
                      *slot_at(slots, from[2]),
                      *slot_at(slots, from[3]),
                      *slot_at(slots, from[4]),
                      surface,
                      inputs,
                      instruction->data};
}

// Returns the first output, and stores them all if `outputs` is given.
__attribute__((flatten)) static Vec3 run(const Shader *shader, const Surface *surface, const Vec3 *inputs,
                                         Vec3 *outputs) {
    static const void *const handlers[] = {
#define X(name, ...) &&do_##name,
        OPERATORS(X)
#undef X
            [OP_SKIP] = &&do_skip,
        [OP_END] = &&do_end};

    Vec4 slots[LIMIT_SHADER_SLOTS + CONSTANT_BATCH];
    for (int i = 0; i < shader->constant_count; i += CONSTANT_BATCH) {
        memcpy(slots + i, shader->constants + i, CONSTANT_BATCH * sizeof(Vec4));
    }
    const Instruction *next = shader->code;
    goto *handlers[next->op];

#define X(name, ...)                                                                                                   \
    do_##name : {                                                                                                      \
        Operands in = operands_of(next, slots, surface, inputs);                                                       \
        *slot_at(slots, next->result) = value_##name(&in);                                                             \
        goto *handlers[(++next)->op];                                                                                  \
    }
    OPERATORS(X)
#undef X

do_skip:
    if (mask_all(*slot_at(slots, next->operands[0]) == *slot_at(slots, next->operands[1]))) {
        *slot_at(slots, next->result) = vec3_splat(0);
        next += next->skip;
        goto *handlers[(++next)->op];
    }
    goto *handlers[(++next)->op];

do_end:
    for (int i = 0; outputs && i < shader->output_count; i++) {
        outputs[i] = *slot_at(slots, shader->outputs[i]);
    }
    return *slot_at(slots, shader->outputs[0]);
}

void shader_eval_all(const Shader *shader, const Surface *surface, Vec3 *outputs) {
    run(shader, surface, NULL, outputs);
}

Vec3 shader_eval(const Shader *shader, const Surface *surface) {
    return shader->is_constant ? shader->first_output : run(shader, surface, NULL, NULL);
}

Vec3 shader_eval_with(const Shader *shader, const Surface *surface, const Vec3 *inputs) {
    return run(shader, surface, inputs, NULL);
}
