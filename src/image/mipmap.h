// image/mipmap.h: a picture at halving sizes, for filtered look-up. Once built, safe from any thread.
#pragma once

#include "image/image.h"
#include "math/bounds.h"

// How stored values become linear ones.
typedef struct MipEncoding {
    bool is_srgb;
    float gamma;        // the power that decodes them if they are not sRGB; 1 for linear
    bool decodes_alpha; // likewise
    bool is_cutout;     // colours count by their alpha, and hidden texels take those of their neighbours
} MipEncoding;

typedef struct MipLevel {
    int width, height;
    const void *texels;
} MipLevel;

enum { MIP_MAX_LEVELS = 17 };

typedef struct MipMap {
    MipLevel levels[MIP_MAX_LEVELS];
    int level_count, channels;
    bool is_float;         // otherwise every level has one encoded byte a value
    bool is_opaque;        // it has no alpha, or alpha is 1 all over
    float least, most;     // of all linear values
    float decoded[2][256]; // a byte's linear value, as colour and as alpha
} MipMap;

// The finest level shares the image's pixels where it can, so they must live as long as the map.
void mipmap_build(MipMap *map, const RawImage *image, MipEncoding encoding, Arena *arena);

// The last two clamp the other axis.
typedef enum MipWrap { MIP_REPEAT, MIP_CLAMP, MIP_BLACK, MIP_OCTAHEDRAL, MIP_REPEAT_U, MIP_REPEAT_V } MipWrap;

typedef struct MipSampler {
    const MipMap *map;
    MipWrap wrap;
    bool alpha;           // gives alpha in all components, in place of the colour
    bool nearest;         // shows texels as squares where they are magnified
    float max_anisotropy; // how many times longer than wide a patch may be before it is blurred to be wider
} MipSampler;

// The mean over the patch about `at` whose sides are `across` and `along`. The picture fills the unit square, with
// its bottom row at 0; the third components are ignored. All must be finite.
Vec3 mipmap_sample(const MipSampler *sampler, Vec3 at, Vec3 across, Vec3 along);
