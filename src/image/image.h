// image/image.h: pictures in memory and in files.
//
// Files go through OpenImageIO, which is loaded on first use; only PNGs are written without it.
// All functions are safe from any thread.
#pragma once

#include "base/file.h"
#include "math/vec.h"

// Linear values, row by row from the top, channels interleaved.
typedef struct Image {
    int width, height, channels;
    float *pixels;
} Image;

Image image_create(Arena *arena, int width, int height, int channels); // black
Image image_copy(const Image *image, Arena *arena);
Image image_crop(const Image *image, int x0, int y0, int width, int height, Arena *arena);

// Whether a picture of this size is neither empty nor past the limits. If it is, reports at `place`.
MUST_USE bool image_check_size(int64_t width, int64_t height, Diag *diag, Place place);

static inline size_t image_area(const Image *image) {
    return (size_t)image->width * image->height;
}

static inline float *image_pixel(const Image *image, int x, int y) {
    return image->pixels + ((size_t)y * image->width + x) * image->channels;
}

// A file's values as stored, in Rec. 709 and finite. Exactly one of `bytes` and `floats` is set.
typedef struct RawImage {
    int width, height;
    int channels; // grey, grey and alpha, RGB or RGBA
    uint8_t *bytes;
    float *floats;
    bool is_srgb;          // what the file's format implies: integer formats are sRGB, floating-point ones linear
    bool is_premultiplied; // by alpha
    int orientation;       // EXIF's number for how it is to be turned; 0 or 1 if it is upright
    Bytes profile;         // an ICC profile, which only `plate_read` heeds
} RawImage;

static inline float raw_value(const RawImage *image, size_t index) {
    return image->bytes ? (float)image->bytes[index] / UINT8_MAX : image->floats[index];
}

// The same picture turned as its `orientation` says. It shares the pixels if it can.
RawImage raw_upright(const RawImage *image, Arena *arena);

// A copy whose colours are not multiplied by alpha.
RawImage raw_straight_copy(const RawImage *image, Arena *arena);

// As linear RGB, without its alpha.
Image raw_linear(const RawImage *raw, Arena *arena);

MUST_USE bool image_read_raw(const char *path, Arena *arena, Diag *diag, Place place, RawImage *image);

// The same for a file that is already in memory. `name` gives the format by its extension.
MUST_USE bool image_decode_raw(const char *name, Bytes file, Arena *arena, Diag *diag, RawImage *image);

// Reads any picture as linear RGB, upright.
MUST_USE bool image_read(const char *path, Arena *arena, Diag *diag, Place place, Image *image);

// Where an EXR's pixels lie in the picture that they are part of.
typedef struct Window {
    int x0, y0, full_width, full_height;
} Window;

// A picture as people see it: upright, by its colour profile, and multiplied by its alpha, which may be absent.
typedef struct Plate {
    Image color, alpha;
    Window window;
    bool is_scene_light; // it has floats, and not a display's values
} Plate;

MUST_USE bool plate_read(const char *path, Arena *arena, Diag *diag, Plate *plate);

// By its extension.
bool image_is_one(const char *name);

// Whether `image_encode` knows the extension. The second also asks if the format can be so large, and reports why not.
bool image_can_encode(const char *name);
MUST_USE bool image_check_format(const char *name, int width, int height, Diag *diag);

// Linear RGB as a file in the format of the name's extension; 8-bit formats are sRGB. `comment` may be NULL.
MUST_USE bool image_encode(const char *name, const Image *image, const char *comment, Arena *arena, Diag *diag,
                           Bytes *file);

typedef struct Encoding {
    const char *comment; // or NULL
    const Image *alpha;  // straight, or NULL. A format without one gets a white ground
    bool is_deep;        // a PNG or TIFF then has 16 bits
} Encoding;

MUST_USE bool image_encode_as(const char *name, const Image *image, Encoding encoding, Arena *arena, Diag *diag,
                              Bytes *file);

// Loads OpenImageIO now, for work that must not find it missing at the end.
MUST_USE bool image_prepare_library(Diag *diag);
MUST_USE bool image_prepare_format(const char *name, Diag *diag); // only if such a file needs it

// Draws UTF-8 text on an RGB picture, in DejaVu Sans `size` pixels high. Its baseline starts at `x`, `y`.
MUST_USE bool image_draw_text(Image *image, int x, int y, const char *text, int size, Vec3 color, Diag *diag);
