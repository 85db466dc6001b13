// formats/quake/vfs/fields.h: fields that all of Quake's binary formats have, and the errors that name them.
#pragma once

#include "base/reader.h"
#include "formats/quake/vfs/game.h"
#include "math/vec.h"

// A number that is not finite, or far beyond any map, reads as 0 and sets the reader's `overrun`.
float field_number(Reader *reader);
Vec3 field_vector(Reader *reader);

// A name in a field of up to 64 bytes, with anything unprintable as '?'.
MUST_USE const char *field_name(Reader *reader, size_t size, Arena *arena);

void field_skip(Reader *reader, size_t size);

// Whether `value` is from `least` to `most`; if not, reports that `what` is not.
MUST_USE bool field_check(const GameFile *file, Diag *diag, const char *what, int64_t value, int64_t least,
                          int64_t most);

// Whether the reader has not overrun; if it has, reports that `what` is cut short or damaged.
MUST_USE bool field_check_read(const GameFile *file, Diag *diag, const Reader *reader, const char *what);

// One of a map's tables of records.
typedef struct Lump {
    const char *name; // as in "the faces lump"
    Reader reader;
    size_t record_size;
    int64_t count;
} Lump;

// Reads a lump's offset and length from `header`, or reports that they do not fit the file.
MUST_USE bool lump_open(const GameFile *file, Diag *diag, Reader *header, const char *name, size_t record_size,
                        Lump *lump);

// A reader of one record. If there is no such record, it is empty and has overrun.
Reader lump_record(const Lump *lump, int64_t index);
