// image/png.h: writes PNG files without OpenImageIO, which takes longer to load than a draft takes to render. Private
// to this folder.
#pragma once

#include "base/file.h"

#define PNG_MAGIC "\x89PNG\r\n\x1a\n"

// sRGB, row by row from the top.
typedef struct PngPixels {
    const uint8_t *values;
    int width, height;
    bool has_alpha, is_deep; // with 16 bits
} PngPixels;

// `comment` may be NULL.
MUST_USE Bytes png_encode(PngPixels pixels, const char *comment, Arena *arena);
