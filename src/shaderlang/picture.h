// shaderlang/picture.h: the pictures that a graph's image nodes read.
#pragma once

#include "image/mipmap.h"
#include "shaderlang/texture.h"

// Pixels, which are read when the first picture that is made from them is needed.
typedef struct PictureFile {
    const char *name; // a path, unless it is in memory
    Bytes bytes;      // of the whole file, if it is
    Place place;
    RawImage raw;
    const char *key; // of that in the load's cache, or NULL
    bool is_read;
    bool is_cutout;  // its alpha cuts holes, so the colours under those must not show
    bool is_upright; // as stored, whatever its EXIF data say
    struct TexturePicture *pictures;
} PictureFile;

enum { UDIM_COLUMNS = 10, UDIM_TILES = 10 * UDIM_COLUMNS, FIRST_UDIM = 1001 };

typedef struct TexturePicture {
    PictureFile *file;             // NULL for a set of tiles
    struct TexturePicture *next;   // of the same file
    struct TexturePicture **tiles; // UDIM_TILES, with NULL for those that are missing; or NULL
    PictureEncoding encoding;
    int uses; // by compiled shaders
    bool is_loaded;
    MipMap map;                 // of a set of tiles, only the range
    const MipMap *_Atomic flat; // see `picture_flatten`; or NULL
    Arena *arena;               // the graph's
} TexturePicture;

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
    TexturePicture *picture;
    PictureChannel channel;
    MipSampler sampler; // its `map` and `alpha` are set as it is read
} PictureView;

// The one picture for this file and encoding. It is read later, by `texture_load_images`, if a shader uses it.
TexturePicture *picture_of(Graph *graph, PictureFile *file, PictureEncoding encoding);

// The same for a name in a scene, which may have "<UDIM>" for the number of a tile. On failure, reports and returns
// NULL.
TexturePicture *picture_find(Load *load, const char *name, PictureEncoding encoding, Place place);

void picture_count_use(const PictureView *view, int change);

// The node that reads a picture at `at`.
uint32_t picture_node(struct Graph *graph, PictureView view, uint32_t at);

// Gives a loaded picture of colours a second form, with its grain flattened within the uv islands of the meshes that
// wear it. That is read on a thread that says so; or, if it is to be `for_good`, everywhere.
struct Mesh;
void picture_flatten(TexturePicture *picture, const struct Mesh *const *meshes, size_t count, bool for_good);
void pictures_read_flat(bool on_this_thread);

Vec3 picture_sample(const PictureView *view, Vec3 at, Vec3 across, Vec3 along);
