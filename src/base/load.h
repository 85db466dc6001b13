// base/load.h: what everything that is made from a file needs, and the way from a name in a file to the file.
//
// Every file that is read for a scene, a model, a game or a style comes through here, which holds it to the scope and
// records it. Use a load from one thread. Functions that give NULL or false have reported why.
#pragma once

#include "base/inputs.h"
#include "base/scope.h"

typedef struct Load {
    Arena *arena; // lives as long as the scene
    Diag *diag;
    struct Graph *graph;             // the scene's shade trees and named textures
    const struct PluginSet *plugins; // materials from the user's plugin folders, or NULL
    const char *folder;              // of the main file; relative names start here
    const char *input;               // the real path of that file, or NULL
    Scope *scope;
    Inputs *inputs;
} Load;

MUST_USE Load *load_create(Arena *arena, Diag *diag);

// The path of a file that the user named. It and its folder are granted.
MUST_USE const char *load_find_input(Load *load, const char *name);

// The path of a file that a file names. One outside the scope is tried by its last name in the load's folder.
MUST_USE const char *load_find(Load *load, const char *name, Place place);

// The steps of `load_find`, for readers that try several names or can do without a file.

// At most one member is set. Whether a file outside the scope exists does not show.
typedef struct Lookup {
    const char *path;    // of a file or folder in the scope
    const char *outside; // the real path that the name leads to, which is not in the scope
} Lookup;

// Looks in `folder`, then in the working folder, forgiving backslashes and letter case. Says nothing.
Lookup load_look(const Load *load, const char *folder, const char *name);

// The same in the load's folder, and then by its last name if it is outside or from a Windows machine.
Lookup load_look_beside(const Load *load, const char *name);

// Reports that `name` leads to `outside`, with the option that would allow it. Returns false.
bool load_refuse(const Load *load, const char *name, const char *outside, bool is_folder, Place place);

// Records a file that is about to be read, unless it is outside the scope or not an ordinary file.
MUST_USE bool load_admit(Load *load, const char *path, Place place);

// The same for a file whose contents are not checked here, such as an archive.
MUST_USE bool load_admit_unchecked(Load *load, const char *path, Place place);
