// image/exr.h: OpenEXR files of several parts, with named channels and attributes. Safe from any thread.
#pragma once

#include "image/image.h"

// How a channel is stored in the file. In memory, the first two are floats and the last is uint32_t.
typedef enum ExrType { EXR_HALF, EXR_FLOAT, EXR_UINT } ExrType;

typedef struct ExrChannel {
    const char *name;
    ExrType type;
    void *values;  // row by row from the top; NULL in an opened file until `exr_load`
    size_t stride; // from one pixel to the next, in values; 1 in a file that was read
} ExrChannel;

// One number is kept as a double, several as floats.
typedef struct ExrAttribute {
    const char *name;
    const char *text; // NULL if it holds numbers
    const double *numbers;
    int count;
} ExrAttribute;

// Parts may differ in size. In a file of several, each needs a name of its own and at least one channel.
typedef struct ExrPart {
    const char *name;
    int x0, y0, width, height;
    ARRAY(ExrChannel) channels; // not in the same order when read back
    ARRAY(ExrAttribute) attributes;
    const struct ExrSource *source; // of an opened file, where this is part `index`
    int index;
} ExrPart;

// Empty when zeroed.
typedef struct ExrFile {
    int full_width, full_height; // of the picture that was cropped; 0 for the first part's size
    ARRAY(ExrPart *) parts;
} ExrFile;

// These keep the pointers to names, text and pixels, and copy numbers.
ExrPart *exr_new_part(ExrFile *file, Arena *arena, const char *name, int width, int height);
void exr_new_channel(ExrPart *part, Arena *arena, const char *name, ExrType type, const void *values, size_t stride);
void exr_set_text(ExrPart *part, Arena *arena, const char *name, const char *text);
void exr_set_numbers(ExrPart *part, Arena *arena, const char *name, const double *numbers, int count);

// Adds a channel for each of the `letters`: "albedo" and "RGB" give albedo.R and so on, and "" gives plain R, G and B.
void exr_add_image(ExrPart *part, Arena *arena, const char *layer, const char *letters, ExrType type,
                   const Image *image);

// The bytes of the file. `name` ends in .exr, and is for messages. `comment` may be NULL.
MUST_USE bool exr_encode(const char *name, const ExrFile *file, const char *comment, Arena *arena, Diag *diag,
                         Bytes *bytes);

// By its first bytes, whatever its name.
bool exr_is_one(const char *path, Arena *arena);

// Reads the headers alone. The pixels can be had while `arena` lasts; faults in them go to the same `diag`.
MUST_USE bool exr_open(const char *path, Arena *arena, Diag *diag, ExrFile *file);

// Gives the channels of an opened part their values.
MUST_USE bool exr_load(ExrPart *part, Arena *arena);

// Turns a colour picture of the part into Rec. 709, by its chromaticities.
void exr_settle_colors(const ExrPart *part, Image *image);

// Instead of loading it, makes a picture of its R, G and B.
MUST_USE bool exr_read_color(const ExrPart *part, Arena *arena, Image *image);

typedef union ExrValue {
    float number;
    uint32_t whole;
} ExrValue;

// Or hands each row over, in any order and on all threads. A row has all values of one channel, then of the next.
// `take` may change them, and must not allocate.
typedef void (*ExrRowTaker)(const void *data, size_t y, ExrValue *row);
MUST_USE bool exr_scan(const ExrPart *part, ExrRowTaker take, const void *data);

// These give NULL or false, without a word, for what is absent or of another type or count.
ExrPart *exr_find_part(const ExrFile *file, const char *name);
const ExrChannel *exr_find_channel(const ExrPart *part, const char *name, bool is_uint);
const float *exr_floats(const ExrPart *part, const char *channel);   // of a loaded part
const uint32_t *exr_uints(const ExrPart *part, const char *channel); // likewise
Image exr_take_image(const ExrPart *part, const char *layer, const char *letters,
                     Arena *arena); // likewise; finite, and RGB is Rec. 709
const char *exr_text(const ExrPart *part, const char *name);
const double *exr_numbers(const ExrPart *part, const char *name, int count);
