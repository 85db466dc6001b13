// Carries a ray's footprint through a shade tree by the chain rule, so that a pattern or picture is filtered at
// whatever coordinates a program computes for it. The derivatives are nodes too, and mostly fold to constants.
//
// Jumps, as in `fract`, are ignored, so no seam shows. An operator without a rule counts as flat: too small a
// footprint only leaves more for the pixel's samples to average, while too large a one would blur.
#include "shaderlang/nodes.h"

static Node world_step(Graph *graph, Direction direction) {
    if (direction == ANY_DIRECTION) {
        return graph_vector(graph, vec3(1, 1, 1));
    }
    Node across = node_input(graph, op_across);
    return direction == ACROSS_FOOTPRINT ? across : NODE(graph, along, across);
}

// The curved operators that texture mappings are made of. Noise does without them, to stay cheap.
static Node curved_derivative(Graph *graph, Node node, const NodeKey *key, Direction direction) {
    Node a = key->operands[0];
    Node b = key->operands[1];
    Node da = a ? node_derivative(graph, a, direction) : NO_NODE;
    switch (key->op) {
    case op_sqrt:
        return NODE(graph, divide, da, NODE(graph, add, node, node));
    case op_sin:
        return NODE(graph, multiply, da, NODE(graph, cos, a));
    case op_cos:
        return NODE(graph, multiply, da, NODE(graph, negate, NODE(graph, sin, a)));
    case op_acos:
        return NODE(graph, divide, da, NODE(graph, negate, NODE(graph, sin, node)));
    case op_magnitude:
        return NODE(graph, divide, NODE(graph, dot, a, da), node);
    case op_normalize: {
        Node sideways = NODE(graph, subtract, da, NODE(graph, multiply, node, NODE(graph, dot, node, da)));
        return NODE(graph, divide, sideways, NODE(graph, magnitude, a));
    }
    case op_atan2: {
        Node db = node_derivative(graph, b, direction);
        Node turn = NODE(graph, subtract, NODE(graph, multiply, b, da), NODE(graph, multiply, a, db));
        return NODE(graph, divide, turn, NODE(graph, add, NODE(graph, multiply, a, a), NODE(graph, multiply, b, b)));
    }
    default:
        return graph_scalar(graph, 0);
    }
}

// The rules for operators that are linear in each operand, given the operands' derivatives.
static Node straight_derivative(Graph *graph, Node node, const NodeKey *key, const Node *derivatives) {
    const Node *in = key->operands;
    switch (key->op) {
    case op_multiply:
    case op_dot:
    case op_cross: {
        Node first = node_apply(graph, key->op, (Node[MAX_OPERANDS]){derivatives[0], in[1]});
        return NODE(graph, add, first, node_apply(graph, key->op, (Node[MAX_OPERANDS]){in[0], derivatives[1]}));
    }
    case op_divide:
        return NODE(graph, divide, NODE(graph, subtract, derivatives[0], NODE(graph, multiply, node, derivatives[1])),
                    in[1]);
    case op_mix: {
        Node drift = NODE(graph, multiply, derivatives[1], NODE(graph, subtract, in[2], in[0]));
        return NODE(graph, add, NODE(graph, mix, derivatives[0], in[1], derivatives[2]), drift);
    }
    case op_select:
        return NODE(graph, select, in[0], derivatives[1], derivatives[2]);
    case op_remap: {
        Node gain = NODE(graph, divide, NODE(graph, subtract, in[4], in[3]), NODE(graph, subtract, in[2], in[1]));
        return NODE(graph, multiply, derivatives[0], gain);
    }
    default:
        return node_apply(graph, key->op, derivatives);
    }
}

static Node derive(Graph *graph, Node node, Direction direction) {
    NodeKey key = node_record(graph, node)->key;
    Node derivatives[MAX_OPERANDS] = {NO_NODE};
    switch (key.op) {
    case op_position:
        return world_step(graph, direction);
    case op_object_position:
        return direction == ANY_DIRECTION
                   ? node_input(graph, op_object_rate)
                   : NODE(graph, uv_step_in_object, node_derivative(graph, node_input(graph, op_uv), direction));
    case op_uv:
        return direction == ANY_DIRECTION ? node_input(graph, op_uv_rate)
                                          : NODE(graph, step_in_uv, world_step(graph, direction));
    case op_fract:
    case op_mod:
    case op_abs:
        return node_derivative(graph, key.operands[0], direction);
    case op_add:
    case op_subtract:
    case op_negate:
    case op_multiply:
    case op_divide:
    case op_dot:
    case op_cross:
    case op_vec:
    case op_x:
    case op_y:
    case op_z:
    case op_zy:
    case op_xz:
    case op_mix:
    case op_select:
    case op_remap:
        for (int i = 0; i < MAX_OPERANDS && key.operands[i]; i++) {
            derivatives[i] = node_derivative(graph, key.operands[i], direction);
        }
        return straight_derivative(graph, node, &key, derivatives);
    default:
        return direction == ANY_DIRECTION ? graph_scalar(graph, 0) : curved_derivative(graph, node, &key, direction);
    }
}

Node node_derivative(Graph *graph, Node node, Direction direction) {
    if (node_record(graph, node)->derivatives[direction] == NO_NODE) {
        Node derivative = derive(graph, node, direction);
        node_record(graph, node)->derivatives[direction] = derivative;
    }
    return node_record(graph, node)->derivatives[direction];
}
