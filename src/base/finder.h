// base/finder.h: the way from a name in a file to the file.
//
// Every file that is read for a scene, a model, a game or a style comes through here, which holds it to the scope and
// records it. Use a finder from one thread. Functions that give NULL or false have reported why.
#pragma once

#include "base/inputs.h"
#include "base/scope.h"

typedef struct Finder {
    Arena *arena;
    Diag *diag;
    const char *folder; // of the main file; relative names start here
    const char *input;  // the real path of that file, or NULL
    Scope *scope;
    Inputs *inputs;
} Finder;

MUST_USE Finder finder_create(Arena *arena, Diag *diag);

// The path of a file that the user named. It and its folder are granted.
MUST_USE const char *finder_find_input(Finder *finder, const char *name);

// The path of a file that a file names. One outside the scope is tried by its last name in the finder's folder.
MUST_USE const char *finder_find(Finder *finder, const char *name, Place place);

// The steps of `finder_find`, for readers that try several names or can do without a file.

// At most one member is set. Whether a file outside the scope exists does not show.
typedef struct Lookup {
    const char *path;    // of a file or folder in the scope
    const char *outside; // the real path that the name leads to, which is not in the scope
} Lookup;

// Looks in `folder`, then in the working folder, forgiving backslashes and letter case. Says nothing.
Lookup finder_look(const Finder *finder, const char *folder, const char *name);

// The same in the finder's folder, and then by its last name if it is outside or from a Windows machine.
Lookup finder_look_beside(const Finder *finder, const char *name);

// Reports that `name` leads to `outside`, with the option that would allow it. Returns false.
bool finder_refuse(const Finder *finder, const char *name, const char *outside, bool is_folder, Place place);

// Records a file that is about to be read, unless it is outside the scope or not an ordinary file.
MUST_USE bool finder_admit(Finder *finder, const char *path, Place place);

// The same for a file whose contents are not checked here, such as an archive.
MUST_USE bool finder_admit_unchecked(Finder *finder, const char *path, Place place);
