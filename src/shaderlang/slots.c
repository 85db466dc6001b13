// Lets the values of a program take turns in its slots, so that a long program stays in the processor's nearest cache.
#include "shaderlang/program.h"

typedef struct Allocator {
    int first_free, slot_count;
    int *last_use;           // of each instruction's result: the place of an instruction
    uint16_t *slots;         // of the same
    ARRAY(uint16_t) free[2]; // for scalars, and for vectors
    Arena *scratch;
} Allocator;

static void note_use(const Allocator *allocator, uint16_t name, int place) {
    if (name >= allocator->first_free) {
        allocator->last_use[name - allocator->first_free] = place;
    }
}

// Returns the slot of a value that the instruction at `place` reads.
static uint16_t take(Allocator *allocator, uint16_t name, int step, int place) {
    int maker = name - allocator->first_free;
    if (maker < 0) {
        return name;
    }
    if (allocator->last_use[maker] == place) {
        allocator->last_use[maker] = -1;
        ARRAY_PUSH(allocator->scratch, &allocator->free[step], allocator->slots[maker]);
    }
    return allocator->slots[maker];
}

static uint16_t give(Allocator *allocator, int step) {
    if (allocator->free[step].count > 0) {
        return allocator->free[step].items[--allocator->free[step].count];
    }
    allocator->slot_count += 1 + 2 * step;
    return (uint16_t)(allocator->slot_count - 1 - 2 * step);
}

static void place_operand(Operand *operand, uint16_t slot) {
    operand->slot = slot;
    for (int i = 0; i < 3; i++) {
        operand->at[i] = (uint16_t)((slot + i * operand->step) * sizeof(float));
    }
}

int program_allocate_slots(Instruction *code, Operand *outputs, int output_count, int first_free, Arena *scratch) {
    int count = 0;
    while (code[count].op != OP_END) {
        count++;
    }
    Allocator allocator = {first_free, first_free, ARENA_ARRAY(scratch, int, count),
                           ARENA_ARRAY(scratch, uint16_t, count), .scratch = scratch};
    for (int place = 0; place < count; place++) {
        note_use(&allocator, code[place].guard, place);
        for (int i = 0; i < MAX_OPERANDS; i++) {
            note_use(&allocator, code[place].operands[i].slot, place);
        }
    }
    for (int i = 0; i < output_count; i++) {
        note_use(&allocator, outputs[i].slot, count);
    }
    // An instruction reads all its operands before it writes, so its result may take the slot of one.
    for (int place = 0; place < count; place++) {
        Instruction *instruction = &code[place];
        instruction->guard = take(&allocator, instruction->guard, 0, place);
        for (Operand *operand = instruction->operands; operand < instruction->operands + MAX_OPERANDS; operand++) {
            operand->is_latest = place > 0 && operand->slot == first_free + place - 1;
            place_operand(operand, take(&allocator, operand->slot, operand->step, place));
        }
        allocator.slots[place] = give(&allocator, instruction->result.step);
        place_operand(&instruction->result, allocator.slots[place]);
    }
    for (int i = 0; i < output_count; i++) {
        outputs[i].is_latest = count > 0 && outputs[i].slot == first_free + count - 1;
        place_operand(&outputs[i], take(&allocator, outputs[i].slot, outputs[i].step, count));
    }
    return allocator.slot_count;
}
