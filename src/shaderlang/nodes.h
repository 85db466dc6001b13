// shaderlang/nodes.h: the inside of the graph, for this folder alone.
#pragma once

#include "base/map.h"
#include "shaderlang/graph.h"
#include "shaderlang/operators.h"

// All that tells two nodes apart.
typedef struct NodeKey {
    Vec4 value; // of a constant
    Op op;
    bool is_vector;
    Node operands[MAX_OPERANDS]; // the unused ones are NO_NODE
    const void *data;
} NodeKey;

// The directions in which a node's change is followed, to find the size of a ray's footprint in a pattern.
typedef enum Direction { ACROSS_FOOTPRINT, ALONG_FOOTPRINT, ANY_DIRECTION, DIRECTION_COUNT } Direction;

typedef struct NodeRecord {
    NodeKey key;
    unsigned flags; // of its operator and of all below it
    int depth;
    bool is_in_cutout;
    Node lowered, derivatives[DIRECTION_COUNT]; // NO_NODE until asked for
    uint32_t walk, mark;                        // `mark` belongs to the walk whose number is `walk`
} NodeRecord;

typedef struct Definitions {
    Place text;
    const struct Binding *before, *after;
} Definitions;

struct Graph {
    Arena *arena;
    ARRAY(NodeRecord) nodes;
    Node *table; // open addressing, by key
    size_t table_size;
    uint32_t walk;
    Vec3 origin;     // see `graph_set_origin`
    Map textures[2]; // float and colour; each value points to a Node
    Map picture_files, picture_views;
    ARRAY(struct TexturePicture *) tile_sets;
    Map attributes;               // each value is an AttributeName
    const struct Geometry *ocean; // of the frame in hand, or NULL
    const ModelNodes *model;      // see `graph_set_model`
    size_t model_reads;
    uint64_t used_ops[(OP_COUNT + 63) / 64];
    const struct Binding *shared_names; // from `graph_define_words`
    ARRAY(Definitions) definitions;     // that made them
    struct Watch *watch;                // see journal.h; or NULL
};

// Making a node moves the records, so keep none of these across that.
static inline NodeRecord *node_record(const Graph *graph, Node node) {
    return &graph->nodes.items[node];
}

// A walk leaves one number on each node that it visits. Nodes start each walk with 0.
static inline void graph_begin_walk(Graph *graph) {
    graph->walk++;
}
uint32_t node_mark(const Graph *graph, Node node);
void node_set_mark(Graph *graph, Node node, uint32_t mark);

// The node for a key, or a simpler one with the same type and value.
Node node_make(Graph *graph, NodeKey key);

// The same, with the type that the operator's row gives. `operands` has MAX_OPERANDS entries.
Node node_apply(Graph *graph, Op op, const Node *operands);
#define NODE(graph, name, ...) node_apply(graph, op_##name, (Node[MAX_OPERANDS]){__VA_ARGS__})
Node node_input(Graph *graph, Op op);

Node node_constant(Graph *graph, Vec4 value, bool is_vector);
bool node_equals(const Graph *graph, Node node, float value); // is that constant in all components

// An existing or simpler node with the key's value, though perhaps a scalar for a vector; else NO_NODE.
Node node_simplify(Graph *graph, const NodeKey *key);

// How much a node changes for a step of one footprint's width.
Node node_derivative(Graph *graph, Node node, Direction direction);

// The tree to run: each pattern and picture has the operands that say how to filter it, and some words a cheaper form.
Node node_lowered(Graph *graph, Node node);

// A copy of the tree with `replacements[op]`, where that is a node, for each input of that operator. They all have
// `flag`.
Node node_replaced(Graph *graph, Node node, const Node replacements[OP_COUNT], OpFlag flag);

// A texture as it is at other texture coordinates, and as seen along the three axes of `point`.
Node node_at_uv(Graph *graph, Node texture, Node uv);
Node node_triplanar(Graph *graph, Node texture, Node point);

// Whether the node is within LIMIT_SHADER_DEPTH, which keeps walks off the end of the C stack. Reports if not.
MUST_USE bool node_check_depth(Load *load, Node node, Place place);

// The texture of that name, preferring one of the kind asked for. If there is none, reports and returns NO_NODE.
MUST_USE Node texture_require(Load *load, const char *name, bool is_color, Place place);
