// base/scope.h: the one place that decides which files an input may read.
//
// A scope is a list of folders and single files. A file is in it if, with all links resolved, it is one of them or lies
// below one, with no hidden name on the way. Add to a scope from one thread.
#pragma once

#include "base/path.h"

typedef struct Scope {
    Arena *arena;
    ARRAY(const char *) roots; // resolved
} Scope;

// With the working folder unless it is personal, Shoal's own data, and the folders in SHOAL_ALLOW.
MUST_USE Scope *scope_create(Arena *arena);

// Only for what the user has named, or what follows from that; never for a name in a file.
void scope_grant(Scope *scope, const char *path);

// `real` is resolved, or NULL for a path that could not be. It need not exist.
bool scope_has(const Scope *scope, const char *real);

// The option that would put `real` in the scope, such as "--allow /data/textures". It depends on no file's existence.
MUST_USE const char *scope_remedy(const char *real, bool is_folder, Arena *arena);

// Whether a resolved folder is the user's home or above it. Such a folder is never granted by a guess.
bool folder_is_personal(const char *real, Arena *arena);
