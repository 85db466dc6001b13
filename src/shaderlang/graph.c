// Makes nodes. Each is kept once, so equal subtrees are the same node.
#include "base/limits.h"
#include "shaderlang/nodes.h"
#include "shaderlang/values.h"

Graph *graph_create(Arena *arena) {
    Graph *graph = ARENA_NEW(arena, Graph);
    graph->arena = arena;
    ARRAY_PUSH(arena, &graph->nodes, (NodeRecord){.key.op = op_constant}); // NO_NODE, which reads as the constant 0
    return graph;
}

static uint32_t key_hash(const NodeKey *key) {
    uint32_t hash = hash_pair(hash_vec3(key->value), key->op ^ (uint32_t)(uintptr_t)key->data);
    for (int i = 0; i < MAX_OPERANDS; i++) {
        hash = hash_pair(hash, key->operands[i]);
    }
    return hash;
}

static bool key_equals(const NodeKey *a, const NodeKey *b) {
    return a->op == b->op && a->is_vector == b->is_vector && a->data == b->data && mask_all(a->value == b->value) &&
           memcmp(a->operands, b->operands, sizeof a->operands) == 0;
}

static Node *table_entry(const Graph *graph, const NodeKey *key) {
    size_t index = key_hash(key) & (graph->table_size - 1);
    while (graph->table[index] && !key_equals(&node_record(graph, graph->table[index])->key, key)) {
        index = (index + 1) & (graph->table_size - 1);
    }
    return &graph->table[index];
}

static void table_grow(Graph *graph) {
    size_t size = MAX(2 * graph->table_size, 256);
    graph->table = arena_resize(graph->arena, graph->table, graph->table_size * sizeof(Node), size * sizeof(Node));
    graph->table_size = size;
    memset(graph->table, 0, size * sizeof(Node));
    for (Node node = 1; node < graph->nodes.count; node++) {
        *table_entry(graph, &node_record(graph, node)->key) = node;
    }
}

static Node intern(Graph *graph, const NodeKey *key) {
    if (2 * graph->nodes.count > graph->table_size) {
        table_grow(graph);
    }
    Node *entry = table_entry(graph, key);
    if (*entry == NO_NODE) {
        NodeRecord record = {.key = *key, .flags = operators[key->op].flags};
        for (int i = 0; i < MAX_OPERANDS && key->operands[i]; i++) {
            const NodeRecord *operand = node_record(graph, key->operands[i]);
            record.flags |= operand->flags;
            record.depth = MAX(record.depth, operand->depth + 1);
        }
        ARRAY_PUSH(graph->arena, &graph->nodes, record);
        graph->used_ops[key->op / 64] |= UINT64_C(1) << key->op % 64;
        *entry = (Node)graph->nodes.count - 1;
    }
    return *entry;
}

Node node_constant(Graph *graph, Vec4 value, bool is_vector) {
    value = cleaned3(is_vector ? vec3(value[0], value[1], value[2]) : vec3_splat(value[0]));
    value = vec3_select(value != 0, value, vec3_splat(0)); // one zero, not two
    return intern(graph, &(NodeKey){.value = value, .op = op_constant, .is_vector = is_vector});
}

Node graph_scalar(Graph *graph, float value) {
    return node_constant(graph, vec3_splat(value), false);
}

Node graph_vector(Graph *graph, Vec3 value) {
    return node_constant(graph, value, true);
}

Node node_make(Graph *graph, NodeKey key) {
    Node simpler = node_simplify(graph, &key);
    if (simpler == NO_NODE) {
        return intern(graph, &key);
    }
    if (key.is_vector && !graph_is_vector(graph, simpler)) {
        return NODE(graph, vec, simpler, simpler, simpler);
    }
    return simpler;
}

Node node_apply(Graph *graph, Op op, const Node *operands) {
    const char *types = operators[op].types;
    int arity = operator_arity(op);
    char result = types[arity + 1];
    NodeKey key = {
        .op = op, .is_vector = result == 'v', .data = flags_have(operators[op].flags, OP_OCEAN) ? &graph->ocean : NULL};
    for (int i = 0; i < arity; i++) {
        assert(operands[i] != NO_NODE && (types[i] != 's' || !graph_is_vector(graph, operands[i])));
        key.operands[i] = operands[i];
        key.is_vector |= result == 'a' && graph_is_vector(graph, operands[i]);
    }
    bool commutes = op == op_add || op == op_multiply || op == op_min || op == op_max || op == op_dot;
    if (commutes && operands[0] > operands[1]) {
        key.operands[0] = operands[1];
        key.operands[1] = operands[0];
    }
    return node_make(graph, key);
}

Node node_input(Graph *graph, Op op) {
    return node_apply(graph, op, (Node[MAX_OPERANDS]){NO_NODE});
}

Node graph_apply(Graph *graph, const char *word, const Node *operands, int count) {
    Op op = operator_find(word, strlen(word));
    assert(op < OP_COUNT && count == operator_arity(op));
    Node padded[MAX_OPERANDS] = {NO_NODE};
    for (int i = 0; i < count; i++) {
        padded[i] = operands[i];
    }
    return node_apply(graph, op, padded);
}

bool graph_constant(const Graph *graph, Node node, Vec3 *value) {
    const NodeKey *key = &node_record(graph, node)->key;
    if (node == NO_NODE || key->op != op_constant) {
        return false;
    }
    *value = key->value;
    return true;
}

bool node_equals(const Graph *graph, Node node, float value) {
    Vec3 constant;
    return graph_constant(graph, node, &constant) && mask_all(constant == value);
}

bool graph_is_vector(const Graph *graph, Node node) {
    return node_record(graph, node)->key.is_vector;
}

bool graph_is_animated(const Graph *graph, Node node) {
    return flags_have(node_record(graph, node)->flags, OP_TIME);
}

bool graph_needs_detail(const Graph *graph, Node node) {
    return flags_have(node_record(graph, node)->flags, OP_DETAIL);
}

bool graph_reads_uv(const Graph *graph, Node node) {
    return flags_have(node_record(graph, node)->flags, OP_UV);
}

bool graph_reads_weights(const Graph *graph, Node node) {
    return flags_have(node_record(graph, node)->flags, OP_WEIGHTS);
}

bool graph_uses_word(const Graph *graph, const char *word) {
    Op op = operator_find(word, strlen(word));
    assert(op < OP_COUNT);
    return graph->used_ops[op / 64] >> op % 64 & 1;
}

Node graph_attribute(Graph *graph, const char *name, Node fallback) {
    AttributeName *data = map_get(&graph->attributes, name);
    if (!data) {
        data = ARENA_NEW(graph->arena, AttributeName);
        *data = (AttributeName){attribute_key(name), arena_format(graph->arena, "attribute %s", name)};
        map_put(&graph->attributes, graph->arena, name, data);
    }
    return node_make(graph, (NodeKey){.op = op_attribute,
                                      .is_vector = graph_is_vector(graph, fallback),
                                      .operands = {fallback},
                                      .data = data});
}

static void forget_ocean(void *graph) {
    ((Graph *)graph)->ocean = NULL;
}

void graph_set_ocean(Graph *graph, const Geometry *ocean, Arena *frame) {
    graph->ocean = ocean;
    arena_defer(frame, forget_ocean, graph);
}

size_t graph_set_model(Graph *graph, const ModelNodes *model) {
    graph->model = model;
    return graph->model_reads;
}

const ModelNodes *graph_model(const Graph *graph) {
    return graph->model;
}

uint32_t node_mark(const Graph *graph, Node node) {
    const NodeRecord *record = node_record(graph, node);
    return record->walk == graph->walk ? record->mark : 0;
}

void node_set_mark(Graph *graph, Node node, uint32_t mark) {
    node_record(graph, node)->walk = graph->walk;
    node_record(graph, node)->mark = mark;
}

bool node_check_depth(Load *load, Node node, Place place) {
    return node_record(load->graph, node)->depth <= LIMIT_SHADER_DEPTH ||
           diag_error(load->diag, place, "this shade tree is more than %d operations deep", LIMIT_SHADER_DEPTH);
}

bool graph_set_origin(Graph *graph, Vec3 origin) {
    for (size_t i = 1; i < graph->nodes.count; i++) {
        if (graph->nodes.items[i].key.op == op_position) {
            return false;
        }
    }
    graph->origin = origin;
    return true;
}

void graph_forget_origin(Graph *graph) {
    graph->origin = vec3_splat(0);
}
