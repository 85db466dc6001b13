// shaderlang/describe.h: shade trees and the language's words, as text for people.
#pragma once

#include "shaderlang/graph.h"

#include <stdio.h>

// One number for a scalar and three for a vector, with no newline.
void describe_value(FILE *stream, Vec3 value, bool is_vector);

// A node's word or value, and its operands, which end with NO_NODE if there are fewer than the most.
enum { MOST_DESCRIBED_OPERANDS = 8 };
const char *describe_node(const Graph *graph, Node node, Node operands[MOST_DESCRIBED_OPERANDS], Arena *arena);

// Calls `each` for every word: those that `scope` has, the latest first, or with NULL the language's own.
struct Binding;
void describe_each_word(const struct Binding *scope,
                        void (*each)(void *user, const char *word, const char *effect, const char *doc), void *user);

// Draws the tree as it is after folding. A subtree that is used twice is drawn once, and numbered.
void describe_tree(FILE *stream, Graph *graph, Node node);

// Every word with its stack effect and meaning, in groups: for a terminal, or as the reference page.
void describe_words(FILE *stream, bool as_markdown);
