// formats/quake/materials/bitmap.h: Quake's paletted textures and Quake III's image files.
#pragma once

#include "formats/quake/assets.h"
#include "math/color.h"
#include "shaderlang/texture.h"

typedef struct Bitmap {
    RawImage image;
    Vec3 mean;        // linear
    float mean_alpha; // exactly 1 if it is opaque
    float grain;      // from 0 to 1: how much more it changes along one axis than along the other
} Bitmap;

// Palette indices, row by row from the top.
typedef struct Texels {
    const uint8_t *indices;
    int width, height, stride;
    int clear_index; // stands for a hole; -1 if none does
} Texels;

typedef enum TexelChoice { TEXELS_ALL, TEXELS_GLOWING } TexelChoice;

// Reads the palette if it is not read yet, or reports where to get one. `user` is the file that needs it.
MUST_USE bool bitmap_need_palette(Assets *assets, const GameFile *user);

// After the palette is read. With TEXELS_GLOWING all but the fullbright colours are black; NULL if there are none.
const Bitmap *bitmap_from_texels(Assets *assets, Texels texels, TexelChoice choice);

// The image of that name with any extension; NULL, without a word, if there is none.
const Bitmap *bitmap_find(Assets *assets, const char *name);

// The same for a name that has no extension, though it may have a dot.
const Bitmap *bitmap_find_exactly(Assets *assets, const char *stem);

// Quake's textures have shade painted in and reflect about a twentieth of the light. Real stone and wood reflect more,
// and without that no light would bounce.
#define PALETTE_GAIN 2.2f

// Warns that the texture is missing, and gives a grey check.
const Bitmap *bitmap_placeholder(Assets *assets, const char *name);

// With the filtering that the user chose.
Node bitmap_node(const Assets *assets, const Bitmap *picture, TextureOptions options);

// The games add and multiply light as it is displayed, not as it is.
static inline Vec3 light_from_display(Vec3 value) {
    const float gamma = 1.8f;
    return vec3(powf(value[0], gamma), powf(value[1], gamma), powf(value[2], gamma));
}

// The same colour with a luminance of 1, or `fallback` for black.
static inline Vec3 color_hue(Vec3 color, Vec3 fallback) {
    float luminance = color_luminance(color);
    return luminance > 1e-9f ? color / luminance : fallback;
}
