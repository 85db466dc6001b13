// shaderlang/load.h: what everything that is made from a scene's words needs. Use a load from one thread.
#pragma once

#include "base/finder.h"
#include "base/registry.h"

typedef struct Load {
    Arena *arena; // lives as long as the scene
    Diag *diag;
    Finder finder;
    struct Graph *graph;       // the scene's shade trees and named textures
    const Registry *materials; // the built-in ones and then the user's plugins; NULL without plugins
    int medium_count;
} Load;

// With an empty graph.
MUST_USE Load *load_create(Arena *arena, Diag *diag);
