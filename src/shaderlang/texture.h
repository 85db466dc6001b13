// shaderlang/texture.h: pbrt's textures, as nodes of the graph.
#pragma once

#include "base/registry.h"
#include "image/mipmap.h"
#include "shaderlang/graph.h"

extern const Registry texture_registry;

// Binds `params` and makes the texture, or reports and returns NO_NODE. `to_world` places mappings that are not by uv.
// Image files are only found here; `texture_load_images` reads them.
MUST_USE Node texture_create(Load *load, const char *type, bool is_color, Params *params, const Transform *to_world);

// Float and colour textures have separate names. Naming replaces; NO_NODE removes. Finding gives NO_NODE if absent.
void texture_name(Graph *graph, const char *name, bool is_color, Node node);
Node texture_find(const Graph *graph, const char *name, bool is_color);

typedef enum TextureChannel {
    TEXTURE_COLOR,
    TEXTURE_ALPHA,
    TEXTURE_RED,
    TEXTURE_GREEN,
    TEXTURE_BLUE,
    TEXTURE_MEAN,
    TEXTURE_MASK
} TextureChannel;

// How a picture's values become linear. Zeroed, it is as the file's format implies.
typedef struct PictureEncoding {
    MipEncoding curve;  // counts if its gamma is not 0
    bool decodes_alpha; // by the same curve, as pbrt-v4 does
    bool is_luma;       // colours become their luminance before the curve, as in pbrt-v3
    bool is_opaque;     // its alpha hides no colours here, whatever it does elsewhere
} PictureEncoding;

typedef struct TextureOptions {
    TextureChannel channel; // a mask is the alpha if any texel is not opaque, else the mean
    bool nearest;
    MipWrap wrap;
    bool is_data;   // numbers, which no curve decodes
    Node uv;        // where to look, in place of the surface's uv; or NO_NODE
    bool is_opaque; // as in PictureEncoding
} TextureOptions;

// The pixels of an admitted file, or of one that lies in the load's arena. They are read only if a shader needs them.
// A model's uvs were laid over them as they are stored, so EXIF data do not turn them.
typedef struct PictureFile PictureFile;
PictureFile *texture_model_file(Graph *graph, const char *path, Place place);
PictureFile *texture_embedded_file(Graph *graph, const char *name, Bytes bytes, Place place);
PictureFile *texture_file_of_pixels(Graph *graph, const RawImage *image);

// Reads it now. On failure, reports and returns NULL.
MUST_USE const RawImage *texture_file_pixels(Load *load, PictureFile *file);

Node texture_from_file(Graph *graph, PictureFile *file, TextureOptions options);

// Says that the node cuts holes, so that the pictures whose alpha it reads keep their hidden colours out of sight.
void texture_mark_cutouts(Graph *graph, Node alpha);

// A picture in memory, looked up by the surface's uv with v = 0 at the bottom. The pixels must live in the scene's
// arena. Nodes made from the same pixels share one mip map.
Node texture_from_image(Graph *graph, const RawImage *image, TextureOptions options);

// Reads, in parallel, the pictures that compiled shaders use, and that are not read yet. No shader may run before this.
MUST_USE bool texture_load_images(Load *load);
