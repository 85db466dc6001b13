// base/load.h: what everything that is made from a file needs.
#pragma once

#include "base/file.h"

typedef struct Load {
    Arena *arena; // lives as long as the scene
    Diag *diag;
    struct Graph *graph;             // the scene's shade trees and named textures
    const struct PluginSet *plugins; // materials from the user's plugin folders, or NULL
    const char *folder;              // of the main file; relative names start here
    uint32_t fingerprint;            // of the contents of every file found so far, if `wants_fingerprint`
    bool wants_fingerprint;
} Load;

// The path of a file that a scene names. If there is none, reports it with the likeliest file and returns NULL.
// Safe from any thread; the fingerprint does not depend on the order of calls.
MUST_USE const char *load_find(Load *load, const char *name, Place place);

// Adds input that did not come through `load_find` to the fingerprint.
void load_note_input(Load *load, Bytes bytes);
