// base/diag.h: errors and warnings, each with its place.
//
//     reef.pbrt:41:28: error: unknown material 'difuse'; did you mean 'diffuse'?
//         Material "difuse"
//                   ^~~~~~
#pragma once

#include "base/common.h"

// A stretch of a text that stands for another in its original.
typedef struct Splice {
    size_t offset, length, original_offset, original_length;
} Splice;

typedef struct SourceFile {
    const char *name;
    const char *text; // followed by a NUL; NULL for a binary file, whose messages give the name alone
    size_t length;
    // If it was made from part of another text, messages point at that. The first splice is at offset 0.
    const struct SourceFile *original;
    const Splice *splices;
    size_t splice_count;
} SourceFile;

// A stretch of a file. Zeroed, it is no place at all. Lines and columns are counted only when a message needs them.
typedef struct Place {
    const SourceFile *file;
    size_t offset, length;
} Place;

// The whole of a file that is known by name only. Valid until the end of the enclosing block.
#define PLACE_FILE(path) ((Place){.file = &(SourceFile){.name = (path)}})
#define NO_PLACE ((Place){0})

// Where it stands in the file as that was written.
Place place_as_written(Place place);

// Both count from 1. The place is as written, in a file that has its text.
void place_find_line(Place place, size_t *line, size_t *column);

typedef enum Severity { SEVERITY_NOTE, SEVERITY_WARNING, SEVERITY_ERROR } Severity;

// Zeroed, it prints to standard error. Reporting is safe from any thread and never uses an arena.
typedef struct Diag {
    void (*sink)(void *user, Severity severity, const char *message); // the whole message, without a last newline
    void *user;
    bool strict;              // warnings count as errors
    bool quiet;               // notes are dropped
    struct Diag *lenient_for; // see `diag_lenient`
    int errors, warnings;
    uint64_t warned[256]; // hashes of the warnings given so far: the same words are not said twice
} Diag;

// For work that will be tried again: passes errors and warnings on to `diag` as warnings, and drops notes.
static inline Diag diag_lenient(Diag *diag) {
    return (Diag){.lenient_for = diag, .quiet = true};
}

// For work whose failure is an answer, and needs no words.
Diag diag_silent(void);

// Always returns false, so that a caller can `return diag_error(...)`.
bool diag_error(Diag *diag, Place place, const char *format, ...) PRINTF_LIKE(3);
void diag_warning(Diag *diag, Place place, const char *format, ...) PRINTF_LIKE(3);
void diag_note(Diag *diag, Place place, const char *format, ...) PRINTF_LIKE(3);
