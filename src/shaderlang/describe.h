// shaderlang/describe.h: shade trees and the language's words, as text for people.
#pragma once

#include "shaderlang/graph.h"

#include <stdio.h>

// One number for a scalar and three for a vector, with no newline.
void describe_value(FILE *stream, Vec3 value, bool is_vector);

// Draws the tree as it is after folding. A subtree that is used twice is drawn once, and numbered.
void describe_tree(FILE *stream, Graph *graph, Node node);

// Every word with its stack effect and meaning, in groups: for a terminal, or as the reference page.
void describe_words(FILE *stream, bool as_markdown);
