// render/sums.h: a trace's sums as bytes: the format of checkpoints, and of partial renders inside their EXR.
//
// Version 2, little-endian:
//
//     "SHOALSUM", u32 version, u32 flags
//     i32 x0, y0, width, height, full width, full height
//     f32 sensor[9], exposure, white[3]; u32 curve
//     u32 length, and that much text: the identity, as in render/identity.h
//     u32 length, and that much text: the names of the light groups, each with a line end
//     u32 count, and that many pairs of u32: the ranges of passes
//     u8 a pixel, if the flags say so: whether it is active
//     f64 sums, as camera/film_sums.h lays them out
//     u32 CRC-32 of all before it
//
// Version 1 has no names of groups and no AOVs, and lacks the last sum of the features.
#pragma once

#include "render/trace.h"

// Whether a trace's sums would be small enough to read again from a partial render. If not, reports.
MUST_USE bool sums_check_size(const Trace *trace, Diag *diag);

// The bytes, in pieces that point into the trace, so that saving needs next to no memory.
enum { SUMS_PIECES = 4 };
typedef struct SumsPieces {
    Bytes pieces[SUMS_PIECES];
} SumsPieces;

MUST_USE SumsPieces sums_encode(const Trace *trace, Arena *arena);

// Whether the bytes start as sums do.
bool sums_recognize(Bytes bytes);

// Gives a trace that has no scene and is not developed. On failure, reports under `name` and returns false.
MUST_USE bool sums_decode(const char *name, Bytes bytes, Arena *arena, Diag *diag, Trace *trace);

// The same from a file, which may be past the limit on other files.
MUST_USE bool sums_read(const char *path, Arena *arena, Diag *diag, Trace *trace);
