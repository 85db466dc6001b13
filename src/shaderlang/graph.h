// shaderlang/graph.h: the one typed graph that holds all of a scene's shade trees while it loads.
//
// Equal nodes are shared and constants are folded as nodes are made. Use a graph from one thread.
#pragma once

#include "math/transform.h"
#include "shaderlang/load.h"

typedef struct Graph Graph;
typedef uint32_t Node;
enum { NO_NODE = 0 };

MUST_USE Graph *graph_create(Arena *arena);

Node graph_scalar(Graph *graph, float value);
Node graph_vector(Graph *graph, Vec3 value);

// Applies a word of the language to operands in stack order, as in `GRAPH_APPLY(graph, "mix", a, t, b)`.
// A wrong word, count or type is our bug.
Node graph_apply(Graph *graph, const char *word, const Node *operands, int count);
#define GRAPH_APPLY(graph, word, ...) graph_apply(graph, word, (Node[]){__VA_ARGS__}, COUNT_OF(((Node[]){__VA_ARGS__})))

// If the node has one value everywhere, stores it, a scalar in all components, and returns true.
bool graph_constant(const Graph *graph, Node node, Vec3 *value);

// Whether the node depends on `time`.
bool graph_is_animated(const Graph *graph, Node node);

// Whether it reads a surface's uv, tangents, colour, object position or instance.
bool graph_needs_detail(const Graph *graph, Node node);

// Whether it reads the uv; and anything that is given at vertices, besides that and the colour.
bool graph_reads_uv(const Graph *graph, Node node);
bool graph_reads_weights(const Graph *graph, Node node);

// Whether any node applies this word.
bool graph_uses_word(const Graph *graph, const char *word);

// The word `attribute`.
Node graph_attribute(Graph *graph, const char *name, Node fallback);

// What `ocean_height` reads, for as long as `frame` lasts.
struct Geometry;
void graph_set_ocean(Graph *graph, const struct Geometry *ocean, Arena *frame);

typedef struct ModelNodes {
    Node color, roughness, metalness;
} ModelNodes;

// Until it is set to NULL, `graph_from_param` puts these in the place of `model_color` and its like. Returns how many
// parameters have had those words so far.
size_t graph_set_model(Graph *graph, const ModelNodes *model);
const ModelNodes *graph_model(const Graph *graph);

// Says where the origin of the space that is rendered lies in the world. Programs that are read from then on add it to
// `position`. False, changing nothing, if the position has been used already.
MUST_USE bool graph_set_origin(Graph *graph, Vec3 origin);
void graph_forget_origin(Graph *graph);

bool graph_is_vector(const Graph *graph, Node node);

// Reads the RPN program that stands at `program`. On failure, reports and returns NO_NODE.
MUST_USE Node graph_parse(Load *load, Place program);

// A further input word that one program may use. A table ends with a zeroed row.
typedef struct ShaderInput {
    const char *name;
    bool is_vector;
    const char *doc;
} ShaderInput;

// The same with further inputs, whose values go to `shader_eval_with`. They hide built-in words of the same name.
// The table must outlive the graph.
MUST_USE Node graph_parse_with(Load *load, Place program, const ShaderInput *inputs);

// Where the program of a string parameter stands, also if it came from no file.
MUST_USE Place graph_program_place(Load *load, const Param *param);

// Reads definitions of words, `: name ... ;`, which all later programs may use.
MUST_USE bool graph_define_words(Load *load, Place definitions);

// The program's words after those definitions that it needs, so that it means the same in a graph without them.
MUST_USE const char *graph_with_definitions(Load *load, Place program);

// The node of a bound PARAM_FLOAT_TEXTURE (a scalar) or PARAM_COLOR_TEXTURE (either type), however it was given.
// An absent parameter gives NO_NODE and true.
MUST_USE bool graph_from_param(Load *load, const Params *params, const char *name, ParamKind kind, Node *node);
