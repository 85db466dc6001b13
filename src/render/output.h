// render/output.h: what a trace puts into files.
#pragma once

#include "render/trace.h"

typedef struct Output {
    Image shown; // linear, as a display should show it: for 8-bit files
    ExrFile exr; // its first part is the picture, whose first channels are R, G and B
    Bytes svg;   // the lines, if a style was asked for them
} Output;

// The photoreal output: the look applied for 8-bit files, and only recorded in the EXR. With `layers`, the EXR also
// gets those of the picture's layers and features that were traced. It points into the trace.
Output output_create(const Trace *trace, bool layers, Arena *arena);

// Puts a styled picture of the same size in place of the EXR's, and makes its look neutral.
void output_restyle_exr(Output *output, const Image *styled, Arena *arena);

// Whether `output_write` knows the extension and may write there: for asking before any long work.
MUST_USE bool output_check_writable(const char *path, Diag *diag);

// Writes in the format of the extension, and replaces `path` in one step.
MUST_USE bool output_write(const Output *output, const char *path, Diag *diag);

// Where the picture goes if the user names no file: the Film's `filename`, else the input's own name as a PNG. It is
// always inside the working folder.
MUST_USE const char *output_default_path(const View *view, const char *input_path, Arena *arena, Diag *diag);
