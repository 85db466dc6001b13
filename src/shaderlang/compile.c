// Turns nodes into instructions. A product is fused with the sum that takes it, and a costly branch gets a jump over
// it for wherever its weight is zero.
#include "base/limits.h"
#include "shaderlang/nodes.h"
#include "shaderlang/program.h"

static_assert(LIMIT_SHADER_SLOTS * sizeof(Vec4) <= UINT16_MAX + 1, "a Slot must reach every slot");

// A branch of this many cheap operations is worth a jump.
enum { WORTH_A_JUMP = 12 };

// A node of the shader. The node's mark is its position in the list, counted from 1.
typedef struct Entry {
    Node node;
    int uses;
    int uses_in_branch; // while a branch is surveyed
    bool is_emitted;
    Slot slot;
} Entry;

typedef struct Compiler {
    Graph *graph;
    Arena *scratch;
    ARRAY(Entry) entries;
    ARRAY(Instruction) code;
    ARRAY(Vec4) constants;
    size_t slot_count;
} Compiler;

static const NodeKey *key_of(const Compiler *compiler, Node node) {
    return &node_record(compiler->graph, node)->key;
}

static Entry *entry_of(const Compiler *compiler, Node node) {
    return &compiler->entries.items[node_mark(compiler->graph, node) - 1];
}

// Lists the nodes, counts their uses and gives the constants their slots. False if there are too many.
static bool gather(Compiler *compiler, Node node) {
    if (node_mark(compiler->graph, node)) {
        entry_of(compiler, node)->uses++;
        return true;
    }
    if (compiler->entries.count == LIMIT_SHADER_SLOTS) {
        return false;
    }
    const NodeKey *key = key_of(compiler, node);
    Entry entry = {.node = node, .uses = 1, .is_emitted = key->op == op_constant};
    if (entry.is_emitted) {
        entry.slot = (Slot)(compiler->constants.count * sizeof(Vec4));
        ARRAY_PUSH(compiler->scratch, &compiler->constants, key->value);
    }
    ARRAY_PUSH(compiler->scratch, &compiler->entries, entry);
    node_set_mark(compiler->graph, node, (uint32_t)compiler->entries.count);
    for (int i = 0; i < MAX_OPERANDS && key->operands[i]; i++) {
        if (!gather(compiler, key->operands[i])) {
            return false;
        }
    }
    return true;
}

static Slot emit(Compiler *compiler, Node node);

typedef ARRAY(Node) NodeList;

// Follows one use of a node from within a branch. Returns the cost of what this shows to be the branch's alone.
static int survey(Compiler *compiler, Node node, NodeList *reached) {
    Entry *entry = entry_of(compiler, node);
    if (entry->is_emitted) {
        return 0;
    }
    if (entry->uses_in_branch++ == 0) {
        ARRAY_PUSH(compiler->scratch, reached, node);
    }
    if (entry->uses_in_branch < entry->uses) {
        return 0;
    }
    const NodeKey *key = key_of(compiler, node);
    int cost = flags_have(operators[key->op].flags, OP_COSTLY) ? WORTH_A_JUMP : 1;
    for (int i = 0; i < MAX_OPERANDS && key->operands[i]; i++) {
        cost += survey(compiler, key->operands[i], reached);
    }
    return cost;
}

// Emits a branch whose value does not matter where `selector` equals `idle`. What it shares is computed beforehand.
static void emit_branch(Compiler *compiler, Node branch, Node selector, float idle) {
    Instruction skip = {.op = OP_SKIP, .operands = {emit(compiler, selector), idle == 0 ? 0 : sizeof(Vec4)}};
    NodeList reached = {0};
    int cost = survey(compiler, branch, &reached);
    size_t shared = 0;
    for (size_t i = 0; i < reached.count; i++) {
        Entry *entry = entry_of(compiler, reached.items[i]);
        if (entry->uses_in_branch < entry->uses) {
            reached.items[shared++] = entry->node;
        }
        entry->uses_in_branch = 0;
    }
    if (cost < WORTH_A_JUMP) {
        return;
    }
    for (size_t i = 0; i < shared; i++) {
        emit(compiler, reached.items[i]);
    }
    size_t start = compiler->code.count;
    ARRAY_PUSH(compiler->scratch, &compiler->code, skip);
    emit(compiler, branch);
    skip.skip = (uint16_t)(compiler->code.count - start - 1);
    compiler->code.items[start] = skip;
}

// Whether a node is likely to be exactly zero over whole regions.
static bool is_mask(const Compiler *compiler, Node node) {
    const NodeKey *key = key_of(compiler, node);
    return key->op == op_smoothstep || key->op == op_ease || key->op == op_step || key->op == op_less ||
           key->op == op_greater || key->op == op_clamp || key->op == op_max;
}

static void emit_branches(Compiler *compiler, const NodeKey *key) {
    const Node *in = key->operands;
    if (key->op == op_mix && key_of(compiler, in[1])->op != op_constant) {
        emit_branch(compiler, in[0], in[1], 1);
        emit_branch(compiler, in[2], in[1], 0);
    } else if (key->op == op_select) {
        emit_branch(compiler, in[1], in[0], 0);
        emit_branch(compiler, in[2], in[0], 1);
    } else if (key->op == op_multiply && is_mask(compiler, in[0])) {
        emit_branch(compiler, in[1], in[0], 0);
    } else if (key->op == op_multiply && is_mask(compiler, in[1])) {
        emit_branch(compiler, in[0], in[1], 0);
    }
}

static NodeKey fused(Compiler *compiler, const NodeKey *key) {
    for (int side = 0; side < 2 && key->op == op_add; side++) {
        const NodeKey *product = key_of(compiler, key->operands[side]);
        if (product->op == op_multiply && entry_of(compiler, key->operands[side])->uses == 1) {
            emit_branches(compiler, product);
            return (NodeKey){.op = op_multiply_add,
                             .operands = {product->operands[0], product->operands[1], key->operands[1 - side]}};
        }
    }
    return *key;
}

static Slot emit(Compiler *compiler, Node node) {
    Entry *entry = entry_of(compiler, node);
    if (!entry->is_emitted) {
        NodeKey key = fused(compiler, key_of(compiler, node));
        emit_branches(compiler, &key);
        Instruction instruction = {.op = key.op, .data = key.data};
        for (int i = 0; i < MAX_OPERANDS && key.operands[i]; i++) {
            instruction.operands[i] = emit(compiler, key.operands[i]);
        }
        instruction.result = entry->slot = (Slot)(compiler->slot_count++ * sizeof(Vec4));
        entry->is_emitted = true;
        ARRAY_PUSH(compiler->scratch, &compiler->code, instruction);
    }
    return entry->slot;
}

static const Shader *assemble(Compiler *compiler, const Node *roots, int count, Arena *arena) {
    compiler->slot_count = compiler->constants.count;
    Slot *outputs = ARENA_ARRAY(arena, Slot, count);
    for (int i = 0; i < count; i++) {
        outputs[i] = emit(compiler, roots[i]);
    }
    ARRAY_PUSH(compiler->scratch, &compiler->code, (Instruction){.op = OP_END});
    program_link(compiler->code.items);
    Vec4 *constants = ARENA_ARRAY(arena, Vec4, compiler->constants.count + CONSTANT_BATCH);
    memcpy(constants, compiler->constants.items, compiler->constants.count * sizeof(Vec4));

    Shader *shader = ARENA_NEW(arena, Shader);
    *shader = (Shader){
        .code = arena_copy(arena, compiler->code.items, compiler->code.count * sizeof(Instruction)),
        .constants = constants,
        .outputs = outputs,
        .constant_count = (int)compiler->constants.count,
        .output_count = count,
        .ends_with_first_output = compiler->code.count > 1 && slot_index(outputs[0]) == compiler->slot_count - 1,
    };
    shader->is_constant = count > 0 && graph_constant(compiler->graph, roots[0], &shader->first_output);
    return shader;
}

const Shader *shader_compile(Load *load, const Node *outputs, int count, Place place) {
    Graph *graph = load->graph;
    Compiler compiler = {.graph = graph, .scratch = arena_create(load->arena)};
    Node zero = graph_scalar(graph, 0);
    Node one = graph_scalar(graph, 1);
    Node *roots = ARENA_ARRAY(compiler.scratch, Node, count);
    for (int i = 0; i < count; i++) {
        roots[i] = outputs[i] ? node_lowered(graph, outputs[i]) : zero;
    }
    graph_begin_walk(graph);
    bool fits = gather(&compiler, zero) && gather(&compiler, one); // in the first two slots, for jumps
    for (int i = 0; i < count; i++) {
        fits = fits && gather(&compiler, roots[i]);
    }
    const Shader *shader = fits ? assemble(&compiler, roots, count, load->arena) : NULL;
    if (!fits) {
        diag_error(load->diag, place, "this shader needs more than %d operations and constants", LIMIT_SHADER_SLOTS);
    }
    arena_destroy(compiler.scratch);
    return shader;
}
