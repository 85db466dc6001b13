// image/mark.h: the line of text by which Shoal knows a picture as its own, whole and unchanged.
//
//     shoal-mark 1 finished render=5d41402a samples=64 seal=0cc175b9
//
// It is a comment or attribute of the file's format. The seal is the CRC-32 of the whole file but for itself and the
// four bytes after it, where a PNG has its own checksum. So a picture that was cut short or retouched has no valid
// mark.
#pragma once

#include "base/file.h"

typedef struct Mark {
    bool is_finished; // not interrupted, and not a refresh on the way
    uint32_t render;  // a digest of all that decides the picture, or 0
    uint32_t samples; // a pixel
} Mark;

// With a blank seal.
MUST_USE const char *mark_text(Mark mark, Arena *arena);

// Seals the mark `text` in a file, whose bytes it changes. A format with no comments, such as BMP, gets it at the end.
MUST_USE Bytes mark_seal(Bytes file, const char *text, Arena *arena);

// False, without a word, unless the file at `path` has a valid mark.
MUST_USE bool mark_read(const char *path, Mark *mark);
