// render/output.h: what a trace puts into files.
#pragma once

#include "image/mark.h"
#include "render/trace.h"

typedef struct Output {
    Image shown; // linear, as a display should show it: for 8-bit files
    ExrFile exr; // its first part is the picture, whose first channels are R, G and B
    Bytes svg;   // the lines, if a style was asked for them
    Bytes page;  // a comparison, for .html
} Output;

// The photoreal output: the look applied for 8-bit files, and only recorded in the EXR. With `layers`, the EXR also
// gets those of the picture's layers and features that were traced. It points into the trace.
Output output_create(const Trace *trace, bool layers, Arena *arena);

// Puts a styled picture of the same size in place of the EXR's, and makes its look neutral.
void output_restyle_exr(Output *output, const Image *styled, Arena *arena);

bool output_is_page(const char *path);

// Whether `output_encode` knows the extension, and that format can be so large: for asking before any long work.
MUST_USE bool output_check_format(const char *path, int width, int height, Diag *diag);

// The marked file, in the format of the extension. Without an EXR of its own, that format holds what is shown.
MUST_USE bool output_encode(const Output *output, const char *path, Mark mark, Arena *arena, Diag *diag, Bytes *file);
