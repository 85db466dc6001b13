// Folds constants and drops dead branches. Every value is finite, so 0 times anything really is 0.
#include "shaderlang/nodes.h"
#include "shaderlang/values.h"

static Node fold(Graph *graph, const NodeKey *key) {
    if (flags_have(operators[key->op].flags, OP_VARIES)) {
        return NO_NODE;
    }
    Vec4 values[MAX_OPERANDS] = {{0}};
    for (int i = 0; i < MAX_OPERANDS && key->operands[i]; i++) {
        if (!graph_constant(graph, key->operands[i], &values[i])) {
            return NO_NODE;
        }
    }
    Operands in = {
        values[0], values[1], values[2], values[3], values[4], .active = true, .surface = &(Surface){.time = 0}};
    return node_constant(graph, operator_value(key->op, &in), key->is_vector);
}

// The other operand, if one of the two is `identity`.
static Node beside(const Graph *graph, Node a, Node b, float identity) {
    if (node_equals(graph, a, identity)) {
        return b;
    }
    return node_equals(graph, b, identity) ? a : NO_NODE;
}

static Node component(const Graph *graph, Node vector, int index) {
    const NodeKey *key = &node_record(graph, vector)->key;
    if (!key->is_vector) {
        return vector;
    }
    return key->op == op_vec ? key->operands[index] : NO_NODE;
}

static Node product(Graph *graph, const NodeKey *key) {
    if (beside(graph, key->operands[0], key->operands[1], 0)) {
        return graph_scalar(graph, 0);
    }
    return key->op == op_multiply ? beside(graph, key->operands[0], key->operands[1], 1) : NO_NODE;
}

static Node power(Graph *graph, Node base, Node exponent) {
    if (node_equals(graph, exponent, 2)) {
        return NODE(graph, multiply, base, base);
    }
    if (node_equals(graph, exponent, 0.5f)) {
        return NODE(graph, sqrt, base);
    }
    return node_equals(graph, exponent, 1) ? base : NO_NODE;
}

static Node mixture(const Graph *graph, Node first, Node selector, Node second) {
    if (first == second || node_equals(graph, selector, 0)) {
        return first;
    }
    if (node_equals(graph, selector, 1)) {
        return second;
    }
    return node_equals(graph, first, 0) && node_equals(graph, second, 1) ? selector : NO_NODE;
}

static Node choice(const Graph *graph, Node test, Node yes, Node no) {
    Vec3 value;
    if (yes == no || (graph_constant(graph, test, &value) && mask_all(value != 0))) {
        return yes;
    }
    return node_equals(graph, test, 0) ? no : NO_NODE;
}

Node node_simplify(Graph *graph, const NodeKey *key) {
    Node folded = fold(graph, key);
    if (folded) {
        return folded;
    }
    Node a = key->operands[0];
    Node b = key->operands[1];
    const NodeKey *first = &node_record(graph, a)->key;
    switch (key->op) {
    case op_add:
        return beside(graph, a, b, 0);
    case op_subtract:
        return node_equals(graph, b, 0) ? a : NO_NODE;
    case op_negate:
        return first->op == op_negate ? first->operands[0] : NO_NODE;
    case op_multiply:
    case op_dot:
        return product(graph, key);
    case op_divide:
        return beside(graph, a, b, 0) ? graph_scalar(graph, 0) : (node_equals(graph, b, 1) ? a : NO_NODE);
    case op_pow:
        return power(graph, a, b);
    case op_min:
    case op_max:
        return a == b ? a : NO_NODE;
    case op_mix:
        return mixture(graph, a, b, key->operands[2]);
    case op_select:
        return choice(graph, a, b, key->operands[2]);
    case op_x:
    case op_y:
    case op_z:
        return component(graph, a, (int)key->op - op_x);
    default:
        return NO_NODE;
    }
}
