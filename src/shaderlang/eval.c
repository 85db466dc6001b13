// Runs a shader: each instruction once, for all lanes.
#include "shaderlang/program.h"
#include "shaderlang/values.h"

// Each operator has two cases. In that for a scalar, the compiler drops the work for y and z. It also drops the
// operands that an operator does not read, and the case for a type that it never gives.
#define RUN(name, types, is_vector)                                                                                    \
    case 2 * op_##name + (is_vector):                                                                                  \
        if ((types)[sizeof(types) - 2] != ((is_vector) ? 's' : 'v') || op_##name == op_image) {                        \
            store(slots + next->result.slot,                                                                           \
                  value_##name(                                                                                        \
                      (Operands[]){operands_of(next, slots, (is_vector) || (types)[0] != 'a', surface, inputs)}),      \
                  is_vector);                                                                                          \
        }                                                                                                              \
        break;

static ALWAYS_INLINE Float3 load(const Float *slots, Operand operand, bool may_be_vector) {
    return may_be_vector ? operand_load(slots, operand) : splat3(slots[operand.slot]);
}

static ALWAYS_INLINE Operands operands_of(const Instruction *instruction, const Float *slots, bool may_be_vector,
                                          const Surface *surface, const Float3 *inputs) {
    const Operand *from = instruction->operands;
    return (Operands){load(slots, from[0], may_be_vector),
                      load(slots, from[1], may_be_vector),
                      load(slots, from[2], may_be_vector),
                      load(slots, from[3], may_be_vector),
                      load(slots, from[4], may_be_vector),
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
    Float3 difference = sub3(operand_load(slots, skip->operands[0]), slots[skip->operands[1].slot]);
    Mask matters = vnot(is_zero3(difference)) & (slots[skip->guard] != 0);
    if (vany(matters)) {
        slots[skip->result.slot] = vselect(matters, 1, 0);
        return skip;
    }
    const Instruction *last = skip + skip->skip;
    store(slots + last->result.slot, ZERO3, last->result.step);
    return last;
}

__attribute__((flatten)) void shader_run(const Shader *shader, const Surface *surface, const Float3 *inputs,
                                         Mask active, Float3 *outputs) {
    Float slots[shader->slot_count];
    for (int i = 0; i < shader->constant_count; i++) {
        slots[i] = splat(shader->constants[i]);
    }
    slots[SLOT_ACTIVE] = vselect(active, 1, 0);
    for (const Instruction *next = shader->code;; next++) {
        switch (next->handler) {
#define X(name, word, types, ...) RUN(name, types, false) RUN(name, types, true)
            OPERATORS(X)
#undef X
        case 2 * OP_SKIP:
            next = run_skip(next, slots);
            break;
        case 2 * OP_END:
            for (int i = 0; i < shader->output_count; i++) {
                outputs[i] = operand_load(slots, shader->outputs[i]);
            }
            return;
        default:
            __builtin_unreachable();
        }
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
