// Lays any texture on a surface in a new way, by copying its tree with another node in the place of `uv`.
#include "shaderlang/nodes.h"

static Node replace(Graph *graph, Node node, const Node *replacements, OpFlag flag) {
    NodeKey key = node_record(graph, node)->key;
    if (replacements[key.op]) {
        return replacements[key.op];
    }
    if (!flags_have(node_record(graph, node)->flags, flag)) {
        return node;
    }
    if (node_mark(graph, node) == NO_NODE) {
        for (int i = 0; i < MAX_OPERANDS && key.operands[i]; i++) {
            key.operands[i] = replace(graph, key.operands[i], replacements, flag);
        }
        node_set_mark(graph, node, node_make(graph, key));
    }
    return node_mark(graph, node);
}

Node node_replaced(Graph *graph, Node node, const Node replacements[OP_COUNT], OpFlag flag) {
    graph_begin_walk(graph);
    return replace(graph, node, replacements, flag);
}

static Node replace_uv(Graph *graph, Node node, Node uv) {
    return node_replaced(graph, node, (Node[OP_COUNT]){[op_uv] = uv}, OP_UV);
}

static Node flattened(Graph *graph, Node point) {
    return NODE(graph, multiply, point, graph_vector(graph, vec3(1, 1, 0)));
}

Node node_at_uv(Graph *graph, Node texture, Node uv) {
    return replace_uv(graph, texture, flattened(graph, uv));
}

Node node_triplanar(Graph *graph, Node texture, Node point) {
    Node planes[3] = {NODE(graph, zy, point), NODE(graph, xz, point), flattened(graph, point)};
    for (int axis = 0; axis < 3; axis++) {
        planes[axis] = replace_uv(graph, texture, planes[axis]);
    }
    // As two mixes, so that the compiler jumps over each plane that has no share.
    Node fractions = NODE(graph, plane_weights, point);
    Node side_or_top = NODE(graph, mix, planes[0], NODE(graph, x, fractions), planes[1]);
    return NODE(graph, mix, side_or_top, NODE(graph, y, fractions), planes[2]);
}
