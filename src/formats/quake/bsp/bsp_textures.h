// formats/quake/bsp/bsp_textures.h: the textures inside a Quake map, whose names say what they are.
#pragma once

#include "formats/quake/materials/description.h"
#include "formats/quake/vfs/fields.h"

typedef struct BspTexture {
    const char *name;
    Texels texels; // without indices if the map lacks them, but always with a size
} BspTexture;

typedef struct BspTextures {
    BspTexture *list;
    int count;
    const char *map_name;
} BspTextures;

MUST_USE bool bsp_textures_read(const GameFile *file, const Lump *lump, Load *load, BspTextures *textures);

// After the palette is read. `sky_box` is the name that the map gives for one, or NULL.
const MaterialDescription *bsp_textures_description(const BspTextures *textures, int index, Assets *assets,
                                                    const char *sky_box);
