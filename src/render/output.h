// render/output.h: what a trace puts into files.
#pragma once

#include "image/grade.h"
#include "image/mark.h"
#include "render/trace.h"

typedef struct Output {
    Image shown;        // linear, as a display should show it: for 8-bit files
    Image alpha;        // of that, or none
    const Grade *grade; // or NULL
    ExrFile exr;        // its first part is the picture, whose first channels are R, G and B
    Bytes svg;          // the lines, if a style was asked for them
    Bytes document;     // a comparison, in place of all else
} Output;

// The photoreal output: the look applied for 8-bit files, and only recorded in the EXR. With `layers`, the EXR also
// gets those of the picture's layers and features that were traced. It points into the trace.
Output output_create(const Trace *trace, bool layers, Arena *arena);

// Shows a style's result, which has the same size. Unless it `keeps_exr`, that gets it too, with a neutral look.
void output_restyle(Output *output, const Image *styled, const Matte *matte, const Look *look, bool keeps_exr,
                    Arena *arena);

// Cuts it down to a part, given in pixels from its own corner.
void output_crop(Output *output, PixelRect part, Arena *arena);

bool output_is_page(const char *path);

// Whether `output_encode` knows the extension, and that format can be so large: for asking before any long work.
MUST_USE bool output_check_format(const char *path, int width, int height, Diag *diag);

// The marked file, in the format of the extension. Without an EXR of its own, that format holds what is shown.
MUST_USE bool output_encode(const Output *output, const char *path, Mark mark, Arena *arena, Diag *diag, Bytes *file);
