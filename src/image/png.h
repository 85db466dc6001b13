// image/png.h: writes PNG files without OpenImageIO, which takes longer to load than a draft takes to render. Private
// to this folder.
#pragma once

#include "base/file.h"

#define PNG_MAGIC "\x89PNG\r\n\x1a\n"

// From three sRGB bytes for each pixel. `comment` may be NULL.
MUST_USE Bytes png_encode(const uint8_t *rgb, int width, int height, const char *comment, Arena *arena);
