// Runs a shader: each instruction once, for all lanes.
#include "shaderlang/program.h"
#include "shaderlang/values.h"

// Each operator has two handlers. In that for a scalar, the compiler drops the work for y and z. It also drops the
// operands that an operator does not read, and the handler for a type that it never gives.
#define RUN(label, name, types, is_vector)                                                                             \
    label:                                                                                                             \
    if ((types)[sizeof(types) - 2] != ((is_vector) ? 's' : 'v') || op_##name == op_image) {                            \
        latest = value_##name(                                                                                         \
            (Operands[]){operands_of(next, slots, latest, (is_vector) || (types)[0] != 'a', surface, inputs)});        \
        latest = (is_vector) ? latest : splat3(vx(latest));                                                            \
        store(operand_component(slots, &next->result, 0), latest, is_vector);                                          \
    }                                                                                                                  \
    goto *handlers[(++next)->handler];

// The last result is still in registers, and a chain of cheap operators would otherwise wait on each store and load.
static ALWAYS_INLINE Float3 load(Float *slots, const Operand *operand, Float3 latest, bool may_be_vector) {
    if (operand->is_latest) {
        return may_be_vector ? latest : splat3(vx(latest));
    }
    return may_be_vector ? operand_load(slots, operand) : splat3(*operand_component(slots, operand, 0));
}

static ALWAYS_INLINE Operands operands_of(const Instruction *instruction, Float *slots, Float3 latest,
                                          bool may_be_vector, const Surface *surface, const Float3 *inputs) {
    const Operand *from = instruction->operands;
    return (Operands){load(slots, from, latest, may_be_vector),
                      load(slots, from + 1, latest, may_be_vector),
                      load(slots, from + 2, latest, may_be_vector),
                      load(slots, from + 3, latest, may_be_vector),
                      load(slots, from + 4, latest, may_be_vector),
                      slots[instruction->guard] != 0,
                      surface,
                      inputs,
                      instruction->data};
}

static ALWAYS_INLINE void store(Float *result, Float3 value, bool is_vector) {
    result[0] = vx(value);
    if (is_vector) {
        result[1] = vy(value);
        result[2] = vz(value);
    }
}

// Returns the last instruction that it has dealt with.
static ALWAYS_INLINE const Instruction *run_skip(const Instruction *skip, Float *slots) {
    Float3 difference = sub3(operand_load(slots, skip->operands), slots[skip->operands[1].slot]);
    Mask matters = vnot(is_zero3(difference)) & (slots[skip->guard] != 0);
    if (vany(matters)) {
        slots[skip->result.slot] = vselect(matters, 1, 0);
        return skip;
    }
    const Instruction *last = skip + skip->skip;
    store(slots + last->result.slot, ZERO3, last->result.step);
    return last;
}

// NOLINTNEXTLINE(readability-function-size): the operators' table expands here, so that each jumps straight to the next
__attribute__((flatten)) void shader_run(const Shader *shader, const Surface *surface, const Float3 *inputs,
                                         Mask active, Float3 *outputs) {
    static const void *const handlers[] = {
#define X(name, ...) &&scalar_##name, &&vector_##name,
        OPERATORS(X)
#undef X
            [2 * OP_SKIP] = &&skip,
        [2 * OP_END] = &&end};
    Float slots[shader->slot_count];
    const float *constants = shader->constants;
    for (int i = 0, count = shader->constant_count; i < count; i += CONSTANTS_AT_ONCE) {
#pragma GCC unroll 4
        for (int k = 0; k < CONSTANTS_AT_ONCE; k++) {
            slots[i + k] = splat(constants[i + k]);
        }
    }
    slots[SLOT_ACTIVE] = vselect(active, 1, 0);
    Float3 latest = ZERO3;
    const Instruction *next = shader->code;
    goto *handlers[next->handler];
#define X(name, word, types, ...) RUN(scalar_##name, name, types, false) RUN(vector_##name, name, types, true)
    OPERATORS(X)
#undef X
skip:
    next = run_skip(next, slots) + 1;
    latest = ZERO3; // which is the result of a branch that was jumped over
    goto *handlers[next->handler];
end:
    for (int i = 0; i < shader->output_count; i++) {
        outputs[i] = load(slots, &shader->outputs[i], latest, true);
    }
}

Float shader_eval_in_medium(const Shader *shader, Float3 position, Float time, Mask active) {
    Surface point;
    if (shader->reads_shape) { // clearing it takes longer than most densities do
        point = (Surface){0};
    }
    point.position = point.object_position = position;
    point.time = time;
    point.footprint = splat(0);
    return vx(shader_eval_where(active, shader, &point));
}
