// base/file.h: finding, reading and replacing files. Safe from any thread.
#pragma once

#include "base/arena.h"

typedef struct Bytes {
    const uint8_t *data; // followed by a NUL when read by `file_read`
    size_t size;
} Bytes;

// Reads a whole file, unpacking gzip. `place` is where it was asked for.
MUST_USE bool file_read(const char *path, Arena *arena, Diag *diag, Place place, Bytes *bytes);

// The same, as text without any byte-order mark. On failure, reports and returns NULL.
MUST_USE const SourceFile *file_read_text(const char *path, Arena *arena, Diag *diag, Place place);

// The first few kilobytes of a file, unpacked and followed by a NUL, to tell its format by. Empty if unreadable.
Bytes file_read_start(const char *path, Arena *arena);

// Copies text that comes from no file, such as a command-line argument, and returns the whole of it as a place.
MUST_USE Place source_from_text(const char *name, const char *text, Arena *arena);

// Looks in `folder`, then the working folder, forgiving backslashes and letter case. Returns NULL without a word.
MUST_USE const char *file_find(const char *folder, const char *name, Arena *arena);

// A file or folder that comes with Shoal, such as "styles", found relative to the running code; NULL if absent.
MUST_USE const char *file_find_bundled(const char *name, Arena *arena);

MUST_USE const char *path_folder(const char *path, Arena *arena);
bool path_has_extension(const char *path, const char *extension); // ".png"; in any letter case

// Says, before any long work, whether `file_replace` could put a file at `path`.
MUST_USE bool file_check_writable(const char *path, Diag *diag);

// Has `write` make a temporary file beside `path`, with the same extension, then syncs and renames it.
// `write` reports its own failure. On failure the temporary file is removed and `path` is untouched.
MUST_USE bool file_replace(const char *path, bool (*write)(const char *temporary, void *data), void *data, Diag *diag);
MUST_USE bool file_replace_bytes(const char *path, Bytes bytes, Diag *diag);
