// shaderlang/load.h: what everything that is made from a scene's words needs. Use a load from one thread.
#pragma once

#include "base/cache.h"
#include "base/defines.h"
#include "base/finder.h"
#include "base/map.h"
#include "base/registry.h"

typedef struct Load {
    Arena *arena; // lives as long as the scene
    Diag *diag;
    Finder finder;
    struct Graph *graph;          // the scene's shade trees and named textures
    const Registry *materials;    // the built-in ones and then the user's plugins; NULL without plugins
    ARRAY(const void *) programs; // each material's MaterialProgram
    int medium_count;
    ARRAY(const char *) light_groups; // but for the default one
    Map tables;            // that take time to make or read and can be shared, by a name that says all that is in them
    bool allows_stand_ins; // see `load_stand_in`
    Defines *defines;
    Cache *cache;            // of what earlier loads have made; or NULL
    struct Journal *journal; // or NULL
} Load;

// With an empty graph.
MUST_USE Load *load_create(Arena *arena, Diag *diag);

// For what Shoal cannot draw. If the user allows stand-ins, warns that it is drawn as `instead`; if not, reports an
// error and returns false.
MUST_USE bool load_stand_in(const Load *load, Place place, const char *what, const char *instead);
