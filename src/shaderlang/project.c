// Lays any texture on a surface in a new way, by copying its tree with another node in the place of `uv`.
#include "shaderlang/nodes.h"

static Node replace_uv(Graph *graph, Node node, Node uv) {
    NodeKey key = node_record(graph, node)->key;
    if (key.op == op_uv) {
        return uv;
    }
    if (!graph_needs_detail(graph, node)) {
        return node;
    }
    if (node_mark(graph, node) == NO_NODE) {
        for (int i = 0; i < MAX_OPERANDS && key.operands[i]; i++) {
            key.operands[i] = replace_uv(graph, key.operands[i], uv);
        }
        node_set_mark(graph, node, node_make(graph, key));
    }
    return node_mark(graph, node);
}

static Node flattened(Graph *graph, Node point) {
    return NODE(graph, multiply, point, graph_vector(graph, vec3(1, 1, 0)));
}

Node node_at_uv(Graph *graph, Node texture, Node uv) {
    graph_begin_walk(graph);
    return replace_uv(graph, texture, flattened(graph, uv));
}

Node node_triplanar(Graph *graph, Node texture, Node point) {
    Node planes[3] = {NODE(graph, zy, point), NODE(graph, xz, point), flattened(graph, point)};
    for (int axis = 0; axis < 3; axis++) {
        graph_begin_walk(graph);
        planes[axis] = replace_uv(graph, texture, planes[axis]);
    }
    // As two mixes, so that the compiler jumps over each plane that has no share.
    Node fractions = NODE(graph, plane_shares, point);
    Node side_or_top = NODE(graph, mix, planes[0], NODE(graph, x, fractions), planes[1]);
    return NODE(graph, mix, side_or_top, NODE(graph, y, fractions), planes[2]);
}
