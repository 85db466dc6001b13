// The last rewriting before a tree is compiled. It comes late so that `texture_at` and the drawing of a tree see only
// what the user wrote.
#include "shaderlang/nodes.h"

// Between constant edges, a smoothstep needs no division.
static Node without_division(Graph *graph, const NodeKey *key) {
    Vec3 from;
    Vec3 to;
    if (key->op != op_smoothstep || !graph_constant(graph, key->operands[1], &from) ||
        !graph_constant(graph, key->operands[2], &to) || mask_any(vec3_abs(to - from) < 1 / VALUE_LIMIT)) {
        return NO_NODE;
    }
    Node gain = node_constant(graph, 1 / (to - from), key->is_vector);
    return NODE(graph, ease, key->operands[0], key->operands[1], gain);
}

static void add_filter_operands(Graph *graph, NodeKey *key) {
    Node point = key->operands[0];
    Node *added = key->operands + operator_arity(key->op);
    if (flags_have(operators[key->op].flags, OP_RATE)) {
        // However a surface lies in a stretched pattern, it crosses it at least as fast as the middle of three rates.
        added[0] = NODE(graph, median_size, node_derivative(graph, point, ANY_DIRECTION));
    } else if (flags_have(operators[key->op].flags, OP_DERIVATIVES)) {
        added[0] = node_derivative(graph, point, ACROSS_FOOTPRINT);
        added[1] = node_derivative(graph, point, ALONG_FOOTPRINT);
    }
}

Node node_lowered(Graph *graph, Node node) {
    NodeKey key = node_record(graph, node)->key;
    if (key.operands[0] == NO_NODE) {
        return node;
    }
    if (node_record(graph, node)->lowered == NO_NODE) {
        for (int i = 0; i < MAX_OPERANDS && key.operands[i]; i++) {
            key.operands[i] = node_lowered(graph, key.operands[i]);
        }
        add_filter_operands(graph, &key);
        Node cheaper = without_division(graph, &key);
        Node lowered = cheaper ? cheaper : node_make(graph, key);
        node_record(graph, node)->lowered = lowered;
    }
    return node_record(graph, node)->lowered;
}
