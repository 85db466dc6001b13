// formats/quake/vfs/archive.h: PAK and PK3 archives. Use one from one thread.
#pragma once

#include "base/file.h"
#include "base/map.h"

typedef struct Archive {
    const char *path;
    Map entries; // by each file's plain name
    bool is_zip;
} Archive;

bool archive_recognise(Bytes start);

// Reads its directory. On failure, reports and returns NULL.
MUST_USE const Archive *archive_open(const char *path, Arena *arena, Diag *diag);

// `name` is one of the entries. The bytes are followed by a NUL.
MUST_USE bool archive_read(const Archive *archive, const char *name, Arena *arena, Diag *diag, Bytes *bytes);
