// base/defines.h: a scene's variables, and `${name}`. Use them from one thread.
//
// Functions that give false or NULL have reported why.
#pragma once

#include "base/map.h"

typedef struct Define {
    const char *given; // by the user, which wins; or NULL
    const char *own;   // by the scene; or NULL
    int depth;         // of the file that set that, among those that include each other
    bool is_used;
} Define;

// Set the first two members.
typedef struct Defines {
    Arena *arena;
    Diag *diag;
    Map names; // each value is a Define
    size_t bytes_added;
} Defines;

static inline const char *define_value(const Define *define) {
    return define->given ? define->given : define->own;
}

// Takes NAME=VALUE.
MUST_USE bool defines_give(Defines *defines, const char *setting);

// It leaves alone a value that was set at a lesser depth.
MUST_USE bool defines_set(Defines *defines, const char *name, const char *value, int depth, Place place);

// A new text, with the values put in. `stretch` is whole tokens of a scene, or else the inside of one string.
MUST_USE const SourceFile *defines_expand(Defines *defines, Place stretch, bool is_string);

// Whether all that were given have been used.
MUST_USE bool defines_check_used(const Defines *defines);

// Those that were used, with their values, on one line.
const char *defines_describe(const Defines *defines, Arena *arena);
