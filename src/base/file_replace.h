// base/file_replace.h: how a file is written. What may be written is decided in render/destinations.h.
//
// A file is replaced in one step, through any link, and synced with its folder. On the way it is a hidden file beside
// its place, which its writer holds a lock on; so one that nobody holds was left by a kill. Nothing here allocates
// much, and all is safe from any thread. Functions that give false have reported why.
#pragma once

#include "base/file.h"

// Such as /dev/null, /dev/stdout or a pipe, which are written to and never replaced.
bool file_is_stream(const char *path);

// Says, before any long work, whether a file could be put at `path`.
MUST_USE bool file_check_writable(const char *path, Diag *diag);

// Removes the hidden files that killed runs have left in a folder.
void file_tidy_folder(const char *folder);

// Writes the pieces one after another. On failure, `path` is untouched.
MUST_USE bool file_replace(const char *path, const Bytes *pieces, size_t count, Diag *diag);

// Keeps other runs from locking `path`, by any of its names, until `arena` is destroyed or the process ends.
MUST_USE bool file_lock(const char *path, Arena *arena, Diag *diag);
