// Turns nodes into instructions. A product is fused with the sum that takes it, and a costly branch gets a jump over
// it for wherever its weight is zero.
#include "base/limits.h"
#include "shaderlang/nodes.h"
#include "shaderlang/picture.h"
#include "shaderlang/program.h"

static_assert(6 * LIMIT_SHADER_SLOTS <= UINT16_MAX, "an Operand must reach three slots and two jumps for each node");
static_assert(3 * (LIMIT_SHADER_SLOTS + CONSTANTS_AT_ONCE) * sizeof(float) <= UINT16_MAX,
              "and the bytes of those slots");

// A branch of this many cheap operations is worth a jump.
enum { WORTH_A_JUMP = 12 };

// A node of the shader. The node's mark is its position in the list, counted from 1.
typedef struct Entry {
    Node node;
    int uses;
    int uses_in_branch; // while a branch is surveyed
    bool is_emitted;
    Operand value;
} Entry;

typedef struct Compiler {
    Graph *graph;
    Arena *scratch;
    ARRAY(Entry) entries;
    ARRAY(Instruction) code;
    ARRAY(float) constants;
    uint16_t guard; // of what is being emitted
} Compiler;

static const NodeKey *key_of(const Compiler *compiler, Node node) {
    return &node_record(compiler->graph, node)->key;
}

static Entry *entry_of(const Compiler *compiler, Node node) {
    return &compiler->entries.items[node_mark(compiler->graph, node) - 1];
}

static Operand add_constant(Compiler *compiler, const NodeKey *key) {
    Operand operand = {(uint16_t)compiler->constants.count, !mask_all(key->value == key->value[0])};
    for (int i = 0; i <= 2 * operand.step; i++) {
        ARRAY_PUSH(compiler->scratch, &compiler->constants, key->value[i]);
    }
    return operand;
}

static Operand add_instruction(Compiler *compiler, Instruction instruction, bool is_vector) {
    instruction.handler = (uint16_t)(2 * instruction.op + is_vector);
    instruction.result = (Operand){(uint16_t)(compiler->constants.count + compiler->code.count), is_vector};
    instruction.guard = compiler->guard;
    ARRAY_PUSH(compiler->scratch, &compiler->code, instruction);
    return instruction.result;
}

// Lists the nodes, counts their uses and gives the constants their slots. False if there are too many.
static bool list_nodes(Compiler *compiler, Node node) {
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
        entry.value = add_constant(compiler, key);
    }
    ARRAY_PUSH(compiler->scratch, &compiler->entries, entry);
    node_set_mark(compiler->graph, node, (uint32_t)compiler->entries.count);
    for (int i = 0; i < MAX_OPERANDS && key->operands[i]; i++) {
        if (!list_nodes(compiler, key->operands[i])) {
            return false;
        }
    }
    return true;
}

static Operand emit(Compiler *compiler, Node node);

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
    Instruction skip = {.op = OP_SKIP, .operands = {emit(compiler, selector), {idle == 0 ? SLOT_ZERO : SLOT_ONE}}};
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
    uint16_t outer = compiler->guard;
    compiler->guard = add_instruction(compiler, skip, false).slot;
    emit(compiler, branch);
    compiler->guard = outer;
    compiler->code.items[start].skip = (uint16_t)(compiler->code.count - start - 1);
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

static Operand emit(Compiler *compiler, Node node) {
    Entry *entry = entry_of(compiler, node);
    if (!entry->is_emitted) {
        NodeKey key = fused(compiler, key_of(compiler, node));
        emit_branches(compiler, &key);
        Instruction instruction = {.op = key.op, .data = key.data};
        for (int i = 0; i < MAX_OPERANDS && key.operands[i]; i++) {
            instruction.operands[i] = emit(compiler, key.operands[i]);
        }
        entry->value = add_instruction(compiler, instruction, key_of(compiler, node)->is_vector);
        entry->is_emitted = true;
    }
    return entry->value;
}

static const Shader *assemble(Compiler *compiler, const Node *roots, int count, Arena *arena) {
    Operand *outputs = ARENA_ARRAY(arena, Operand, count);
    for (int i = 0; i < count; i++) {
        outputs[i] = emit(compiler, roots[i]);
    }
    add_instruction(compiler, (Instruction){.op = OP_END}, false);
    int constant_count = (int)compiler->constants.count;
    int slot_count = program_allocate_slots(compiler->code.items, outputs, count, constant_count, compiler->scratch);
    Shader *shader = ARENA_NEW(arena, Shader);
    *shader = (Shader){
        .code = arena_copy(arena, compiler->code.items, compiler->code.count * sizeof(Instruction)),
        .constants = arena_copy(arena, compiler->constants.items, compiler->constants.count * sizeof(float)),
        .outputs = outputs,
        .constant_count = constant_count,
        .slot_count = slot_count,
        .output_count = count,
    };
    for (const Instruction *next = shader->code; next->op != OP_END; next++) {
        bool is_place = next->op == op_position || next->op == op_object_position || next->op == op_time;
        if (next->op == op_image) {
            picture_count_use(next->data, 1);
        }
        shader->reads_shape |= next->op < OP_COUNT && flags_have(operators[next->op].flags, OP_VARIES) && !is_place;
    }
    return shader;
}

void shader_release(const Shader *shader) {
    for (const Instruction *next = shader ? shader->code : NULL; next && next->op != OP_END; next++) {
        if (next->op == op_image) {
            picture_count_use(next->data, -1);
        }
    }
}

void shader_each_picture(const Shader *shader, void (*each)(void *user, TexturePicture *picture), void *user) {
    for (const Instruction *next = shader ? shader->code : NULL; next && next->op != OP_END; next++) {
        const PictureView *view = next->op == op_image ? next->data : NULL;
        if (view && view->channel == PICTURE_COLOR) {
            each(user, view->picture);
        }
    }
}

const Shader *shader_compile(Load *load, const Node *outputs, int count, Place place) {
    Graph *graph = load->graph;
    Compiler compiler = {.graph = graph, .scratch = arena_create(load->arena), .guard = SLOT_ACTIVE};
    Node zero = graph_scalar(graph, 0);
    Node one = graph_scalar(graph, 1);
    Node *roots = ARENA_ARRAY(compiler.scratch, Node, count);
    for (int i = 0; i < count; i++) {
        roots[i] = outputs[i] ? node_lowered(graph, outputs[i]) : zero;
    }
    graph_begin_walk(graph);
    bool fits = list_nodes(&compiler, zero) && list_nodes(&compiler, one); // SLOT_ZERO and SLOT_ONE
    ARRAY_PUSH(compiler.scratch, &compiler.constants, 1.0f);               // SLOT_ACTIVE
    for (int i = 0; i < count; i++) {
        fits = fits && list_nodes(&compiler, roots[i]);
    }
    while (compiler.constants.count % CONSTANTS_AT_ONCE != 0) {
        ARRAY_PUSH(compiler.scratch, &compiler.constants, 0.0f);
    }
    const Shader *shader = fits ? assemble(&compiler, roots, count, load->arena) : NULL;
    if (!fits) {
        diag_error(load->diag, place, "this shader needs more than %d operations and constants", LIMIT_SHADER_SLOTS);
    }
    arena_destroy(compiler.scratch);
    return shader;
}
