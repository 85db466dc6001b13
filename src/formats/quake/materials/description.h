// formats/quake/materials/description.h: how a surface looks, whichever game it comes from, and the material that it
// becomes.
#pragma once

#include "formats/quake/materials/bitmap.h"
#include "scene/builder.h"

typedef enum DescriptionKind {
    DESCRIPTION_SOLID,
    DESCRIPTION_HIDDEN,
    DESCRIPTION_SKY, // its `glow` goes by direction
    DESCRIPTION_WATER,
    DESCRIPTION_SLIME,
    DESCRIPTION_GLOW, // adds its glow to what lies behind, as a flame does
} DescriptionKind;

// A sun as a map describes it.
typedef struct MapSun {
    Vec3 direction; // unit, toward it
    Vec3 hue;
    float brightness; // as baked light, in which 1 shows a texture as it is; 0 if there is no sun
    float angle;      // its diameter in degrees
} MapSun;

typedef struct MaterialDescription {
    const char *name;
    DescriptionKind kind;
    Node color, alpha, glow;      // each may be NO_NODE, as may these:
    Node normals, gloss, heights; // from the pictures that come with a texture
    Node deform;
    Vec3 mean_color, mean_glow;
    Vec3 light;             // the radiance with which the map says that it lights the room; else zero
    float relief;           // the height, in game units, of the bumps that its picture suggests
    bool is_mirror;         // its colour is a film on the glass
    bool is_decal;          // lies on another surface
    bool is_twin;           // may be stored once for each side, as Quake's liquids and skies are
    MapSun sun;             // of a sky
    float grain;            // as in Bitmap
    bool is_replaced;       // by a picture from a texture pack
    Facing facing;          // of each of its quads
    Vec4 fog;               // its colour as displayed, then its depth
    const Bitmap *lightmap; // that its shader names, or NULL
} MaterialDescription;

static inline bool description_is_liquid(const MaterialDescription *description) {
    return description->kind == DESCRIPTION_WATER || description->kind == DESCRIPTION_SLIME;
}

// A surface that shows a picture as it is.
MaterialDescription description_from_bitmap(const Assets *assets, const char *name, const Bitmap *picture);

// One picture of a Quake texture or skin. A texture pack's file of the name `replacement` takes its place.
typedef struct DescriptionFrame {
    Texels texels;           // may lack its indices
    const char *replacement; // without an extension
} DescriptionFrame;

// Frame i shows until `ends[i]` seconds, and then they start again.
MaterialDescription description_from_frames(Assets *assets, const char *name, const DescriptionFrame *frames,
                                            const float *ends, int count);

// `during` until `end` seconds into each period, and `after` from then on. NO_NODE stands for `absent`.
Node switch_at(Graph *graph, Node during, Node after, float end, float period, float absent);

// Adds the pictures NAME_norm, _bump, _gloss, and _glow or _luma, as DarkPlaces and QuakeSpasm look for them.
void description_add_companions(MaterialDescription *description, Assets *assets, const char *stem);

MaterialDescription description_faded(MaterialDescription description, float alpha, Graph *graph);

// The shader script of that name, else the image, else a placeholder. If the name leads nowhere, an image with its last
// part is looked for beside the file `user`, unless that is NULL.
const MaterialDescription *description_named(Assets *assets, const char *name, const char *user);

// The radiance with which a description lights its surroundings, unless the map's baked light shows otherwise.
Vec3 description_shed(const MaterialDescription *description);

// The games show a glowing pixel as it is, which is no brighter than a well lit wall. A real one is.
#define GLOW_GAIN 2.0f
