// image/image.h: pictures in memory and in files.
//
// Files go through OpenImageIO, which is loaded on first use. All functions are safe from any thread.
#pragma once

#include "base/file.h"
#include "math/vec.h"

// Linear values, row by row from the top, channels interleaved.
typedef struct Image {
    int width, height, channels;
    float *pixels;
} Image;

Image image_create(Arena *arena, int width, int height, int channels);

static inline float *image_pixel(const Image *image, int x, int y) {
    return image->pixels + ((size_t)y * image->width + x) * image->channels;
}

// A file's values as stored, with alpha not multiplied in. Exactly one of `bytes` and `floats` is set.
typedef struct RawImage {
    int width, height;
    int channels; // grey, grey and alpha, RGB or RGBA
    uint8_t *bytes;
    float *floats;
    bool is_srgb; // what the file's format implies: integer formats are sRGB, floating-point ones linear
} RawImage;

MUST_USE bool image_read_raw(const char *path, Arena *arena, Diag *diag, Place place, RawImage *image);

// The same for a file that is already in memory. `name` gives the format by its extension.
MUST_USE bool image_decode_raw(const char *name, Bytes file, Arena *arena, Diag *diag, RawImage *image);

// Reads any picture as linear RGB.
MUST_USE bool image_read(const char *path, Arena *arena, Diag *diag, Place place, Image *image);

// Writes linear RGB in the format of the extension, encoding 8-bit formats as sRGB, and replaces `path` in one step.
MUST_USE bool image_write(const char *path, const Image *image, Diag *diag);
