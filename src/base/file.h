// base/file.h: finding and reading files. Safe from any thread.
#pragma once

#include "base/path.h"

typedef struct Bytes {
    const uint8_t *data; // followed by a NUL when read by `file_read`
    size_t size;
} Bytes;

// A descriptor for reading an ordinary file within the limit. On failure, reports and returns -1.
MUST_USE int file_open(const char *path, Diag *diag, Place place, size_t *size);

// Reads a whole file, unpacking gzip. `place` is where it was asked for.
MUST_USE bool file_read(const char *path, Arena *arena, Diag *diag, Place place, Bytes *bytes);

// The same, as text without any byte-order mark. On failure, reports and returns NULL.
MUST_USE const SourceFile *file_read_text(const char *path, Arena *arena, Diag *diag, Place place);

// The first few kilobytes of a file, unpacked and followed by a NUL, to tell its format by. Empty if unreadable.
Bytes file_read_start(const char *path, Arena *arena);

// Copies text that comes from no file, such as a command-line argument, and returns the whole of it as a place.
MUST_USE Place source_from_text(const char *name, const char *text, Arena *arena);

// Looks in `folder`, or with NULL in the working folder, forgiving backslashes, letter case and Unicode normal forms.
// Returns NULL without a word. A name that comes from a file goes to base/finder.h instead.
MUST_USE const char *file_find(const char *folder, const char *name, Arena *arena);

// A file or folder that comes with Shoal, such as "styles", found relative to the running code; NULL if absent.
MUST_USE const char *file_find_bundled(const char *name, Arena *arena);

// Takes a new descriptor, or -1, and returns one that is not 0, 1 or 2. Where a standard stream is closed, a file that
// took its number would get what is printed.
MUST_USE int descriptor_above_standard(int descriptor);

// The bytes as UTF-8 with no byte order mark: the same bytes, unless they start with one. UTF-16 is what Notepad calls
// "Unicode", and what PowerShell's > writes. False if that breaks off; `text` then holds what came before.
bool text_decode(Bytes bytes, Arena *arena, Bytes *text);

// As `file_read`, but a file past the limit is mapped into memory, as it is, for as long as `arena` lasts.
MUST_USE bool file_read_vast(const char *path, Arena *arena, Diag *diag, Bytes *bytes);
