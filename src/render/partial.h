// render/partial.h: renders of some of a picture's passes, and adding them up.
#pragma once

#include "render/output.h"

// Puts the trace's sums into the output's EXR, as a last part. Its first part stays an ordinary picture.
// `wants_guides` says that the output's guides are not only there for its style.
void partial_embed(Output *output, const Trace *trace, bool wants_guides, Arena *arena);

typedef struct Merged {
    Trace trace;    // not developed
    ExrFile extras; // the fullest EXR among the parts, without its sums; empty if all were checkpoints
    bool wants_guides;
} Merged;

// Adds up partial renders and checkpoints, in any order. If they overlap or are of different renders, reports and
// returns false.
MUST_USE bool partial_merge(const char *const *paths, size_t count, Arena *arena, Diag *diag, Merged *merged);
