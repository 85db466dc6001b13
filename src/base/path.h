// base/path.h: the names of files. Safe from any thread.
#pragma once

#include "base/arena.h"

MUST_USE const char *path_folder(const char *path, Arena *arena);
const char *path_last_name(const char *path);                     // what follows the last slash or backslash
const char *path_extension(const char *path);                     // from the last name's last dot on, or ""
bool path_has_extension(const char *path, const char *extension); // ".png"; in any letter case

// `name` as seen from `folder`, which may be NULL or empty for the working folder.
MUST_USE const char *path_join(const char *folder, const char *name, Arena *arena);

// "a.png" and ".old" give "a.old.png".
MUST_USE const char *path_before_extension(const char *path, const char *addition, Arena *arena);

// The absolute path with every link followed. Unlike realpath, it also serves for a file that does not exist yet.
// NULL, with errno set, for a loop of links or a path that is too long.
MUST_USE const char *path_resolve(const char *path, Arena *arena);

// What `path` adds to `folder`, both resolved: "" for the folder itself, "/a/b" for a file below it, else NULL.
const char *path_below(const char *folder, const char *path);

bool path_is_folder(const char *path);

// As it would have to be typed in a shell.
MUST_USE const char *path_for_shell(const char *path, Arena *arena);
