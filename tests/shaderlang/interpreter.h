// shaderlang/interpreter.h: a plain stack interpreter, which shares no code with the compiled one but the noise.
#pragma once

#include "geometry/surface.h"
#include "math/random.h"

typedef struct Triple {
    double at[3];
} Triple;

// Runs a well-formed program of numbers, operators and stack words, in double precision. With `shake`, each inexact
// result is moved by a few of a float's last digits, which shows how far rounding can move the answer.
Triple interpret(const char *program, const Surface *surface, Rng *shake);
