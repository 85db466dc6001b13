// image/bridge.h: the C face of the module that calls OpenImageIO. Private to this folder.
//
// Files pass in and out as bytes. No exception leaves the module, and it never calls an arena, whose way of failing
// would skip destructors. Safe from any thread, each with its own readers. `threads` is how many OpenEXR may
// use; they end with the reader or the call.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct BridgeError {
    char text[400];
} BridgeError;

typedef enum BridgeType { BRIDGE_HALF, BRIDGE_FLOAT, BRIDGE_UINT, BRIDGE_BYTE, BRIDGE_SHORT } BridgeType;

typedef struct BridgeChannel {
    const char *name;
    BridgeType stored; // in the file
    BridgeType held;   // in `values`
    void *values;
    size_t stride_bytes;
} BridgeChannel;

typedef struct BridgeAttribute {
    const char *name;
    const char *text; // or NULL, if it is numbers
    const double *numbers;
    int count;
} BridgeAttribute;

typedef struct BridgePart {
    const char *name;
    int x0, y0, width, height, full_width, full_height;
    const BridgeChannel *channels;
    const BridgeAttribute *attributes;
    int channel_count, attribute_count;

    // Only in reading.
    int orientation; // EXIF's
    bool is_premultiplied, is_white_zero, has_primaries;
    float primaries[8];  // x and y of red, green, blue and white, unless they are Rec. 709's
    const void *profile; // ICC's, or NULL; it lasts as the channels do
    size_t profile_size;
} BridgePart;

typedef struct BridgeText {
    const char *text;
    int x, y, size;
    float color[3];
} BridgeText;

typedef struct BridgeReader BridgeReader;

typedef struct ImageBridge {
    // NULL on failure. `bytes` must outlive the reader.
    BridgeReader *(*open)(const char *name, const void *bytes, size_t size, int threads, BridgeError *error);
    // Goes to one of the file's pictures, if it has so many. The channels last until the next call.
    bool (*describe)(BridgeReader *reader, int index, BridgePart *part);
    // Fills each of the part's first `count` channels that has `values`.
    bool (*read)(BridgeReader *reader, const BridgeChannel *channels, int count, BridgeError *error);
    void (*close)(void *reader);
    // A file in the format of the name's extension, from malloc; NULL on failure.
    void *(*encode)(const char *name, const BridgePart *parts, int count, const char *comment, int threads,
                    size_t *size, BridgeError *error);
    // From a profile's values to linear Rec. 709, in place. False if it is not one for RGB.
    bool (*apply_profile)(const void *profile, size_t size, float *rgb, size_t pixel_count);
    bool (*draw_text)(float *rgb, int width, int height, const BridgeText *text, BridgeError *error);
} ImageBridge;

#ifndef __cplusplus
#include "base/file.h"

// Loads the module if need be. On failure, reports and returns NULL.
MUST_USE const ImageBridge *bridge_load(Diag *diag);

// A file that is being read. It is closed with the arena that it was opened in.
typedef struct BridgeFile {
    const ImageBridge *bridge;
    BridgeReader *reader;
    const char *name;
    Diag *diag;
    Place place;
} BridgeFile;

MUST_USE bool bridge_open(const char *name, Bytes bytes, Arena *arena, Diag *diag, Place place, BridgeFile *file);
MUST_USE bool bridge_read(const BridgeFile *file, const BridgeChannel *channels, int count);
MUST_USE bool bridge_encode(const char *name, const BridgePart *parts, int count, const char *comment, Arena *arena,
                            Diag *diag, Bytes *file);
#endif
