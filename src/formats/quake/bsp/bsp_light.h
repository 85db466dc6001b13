// formats/quake/bsp/bsp_light.h: a Quake map's baked light: its own lump, a .lit file, or the BSPX lumps after the
// rest.
#pragma once

#include "formats/quake/bsp/level.h"
#include "formats/quake/vfs/fields.h"

enum { FACE_STYLES = 4, NO_STYLE = 255 };

typedef struct BspLight {
    Reader samples;
    int channels;                            // 1, 3, or 4 for E5BGR9
    float luxel;                             // in texels
    Lump decoupled, shifts, offsets, styles; // a record for each face, or none at all
    bool is_off[NO_STYLE + 1];               // for each style of light
} BspLight;

typedef struct BspFace {
    int64_t number;
    Vec3 normal;
    int64_t first_edge, edge_count;
    Vec3 axes[2]; // of the texture, with the offset in the fourth lane
    int texture;
    uint8_t styles[FACE_STYLES];
    int32_t light_offset;
} BspFace;

// In texels. The light's layout follows from rounding these, so they are worked out as exactly as its compiler did.
static inline float texture_coordinate(Vec3 axis, Vec3 position) {
    return (float)((double)axis[0] * position[0] + (double)axis[1] * position[1] + (double)axis[2] * position[2] +
                   axis[3]);
}

// `end` is where the last of the usual lumps ends. What does not fit the map is passed over, as the engines do.
BspLight bsp_light_find(Assets *assets, const Level *level, Reader lighting, size_t end);

// Sets the `light_uv` of the face's vertices.
Lightmap bsp_light_lay_out(const BspLight *light, const BspFace *face, LevelVertex *vertices);
