// shaderlang/picture.h: the pictures that a graph's image nodes read.
#pragma once

#include "image/mipmap.h"
#include "shaderlang/load.h"

typedef struct Picture {
    const char *path; // NULL for pixels that were already in memory
    Place place;
    RawImage raw;
    bool has_encoding; // otherwise the file's format decides
    MipEncoding encoding;
    bool is_loaded;
    MipMap map;
} Picture;

// Which of a picture's values are read. The order is that of imagemap's "channel".
typedef enum PictureChannel {
    PICTURE_ALPHA_OR_MEAN, // pbrt's rule for a float texture
    PICTURE_MEAN,
    PICTURE_LUMINANCE,
    PICTURE_RED,
    PICTURE_GREEN,
    PICTURE_BLUE,
    PICTURE_ALPHA,
    PICTURE_COLOR,
} PictureChannel;

// What `op_image` has as its data.
typedef struct PictureView {
    const Picture *picture;
    PictureChannel channel;
    MipSampler sampler; // its `map` and `alpha` are set as it is read
} PictureView;

// The one picture for this file and encoding, which may be NULL. It is read later, by `texture_load_images`.
const Picture *picture_from_file(struct Graph *graph, const char *path, const MipEncoding *encoding, Place place);

// The node that reads a picture at `at`.
uint32_t picture_node(struct Graph *graph, PictureView view, uint32_t at);

Vec3 picture_sample(const PictureView *view, Vec3 at, Vec3 across, Vec3 along);
