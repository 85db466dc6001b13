// formats/quake/archive.h: PAK and PK3 archives. The only user of PhysicsFS.
//
// PhysicsFS has one search path for the whole process. Each archive is mounted in a folder of its own there, so
// scenes that load at once, and a host program that uses the library too, do not see each other's files.
#pragma once

#include "base/file.h"
#include "base/map.h"

typedef struct Archive {
    const char *path;
    const char *mount;
    Map entries; // from each file's name in lower case to its path in PhysicsFS
} Archive;

bool archive_recognise(Bytes start);

// Stays open as long as `arena`. On failure, reports and returns NULL.
MUST_USE const Archive *archive_open(const char *path, Arena *arena, Diag *diag);

// `name` is one of the entries.
MUST_USE bool archive_read(const Archive *archive, const char *name, Arena *arena, Diag *diag, Bytes *bytes);
