// render/sums.h: a trace's sums as bytes: the format of checkpoints, and of partial renders inside their EXR.
//
// Version 1, little-endian:
//
//     "SHOALSUM", u32 version, u32 flags
//     i32 x0, y0, width, height, full width, full height
//     f32 sensor[9], exposure, white[3]; u32 curve
//     u32 length, and that much text: the identity, as in render/identity.h
//     u32 count, and that many pairs of u32: the ranges of passes
//     u8 a pixel, if the flags say so: whether it is active
//     f64 sums, as camera/film.c lays them out
//     u32 CRC-32 of all before it
#pragma once

#include "render/trace.h"

// Whether a trace's sums would be small enough to read again. If not, reports.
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
