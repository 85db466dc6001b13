// formats/quake/materials/finish.h: how a surface looks, whichever game it comes from, and the material that it
// becomes.
#pragma once

#include "formats/quake/materials/bitmap.h"
#include "scene/builder.h"

typedef enum FinishKind {
    FINISH_SOLID,
    FINISH_HIDDEN,
    FINISH_SKY, // its `glow` goes by direction
    FINISH_WATER,
    FINISH_SLIME,
    FINISH_GLOW, // adds its glow to what lies behind, as a flame does
} FinishKind;

// A sun as a map describes it.
typedef struct MapSun {
    Vec3 direction; // unit, toward it
    Vec3 hue;
    float brightness; // as baked light, in which 1 shows a texture as it is; 0 if there is no sun
    float angle;      // its diameter in degrees
} MapSun;

typedef struct Finish {
    const char *name;
    FinishKind kind;
    Node color, alpha, glow; // each may be NO_NODE
    Vec3 mean_color, mean_glow;
    Vec3 light;     // the radiance with which the map says that it lights the room; else zero
    float relief;   // the height, in game units, of the bumps that its picture suggests
    bool is_mirror; // its colour is a film on the glass
    bool is_decal;  // lies on another surface
    bool is_twin;   // may be stored once for each side, as Quake's liquids and skies are
    MapSun sun;     // of a sky
} Finish;

static inline bool finish_is_liquid(const Finish *finish) {
    return finish->kind == FINISH_WATER || finish->kind == FINISH_SLIME;
}

// A surface that shows a picture as it is.
Finish finish_from_bitmap(const Assets *assets, const char *name, const Bitmap *picture);

// From a Quake texture or skin of `count` frames. Frame i shows until `ends[i]` seconds, and then they start again.
Finish finish_from_texels(Assets *assets, const char *name, const Texels *frames, const float *ends, int count);

// The shader script of that name, else the image, else a placeholder. If the name leads nowhere, an image with its last
// part is looked for beside the file `user`, unless that is NULL.
const Finish *finish_named(Assets *assets, const char *name, const char *user);

// The radiance with which a finish lights its surroundings, unless the map's baked light shows otherwise.
Vec3 finish_shed(const Finish *finish);

// What a scene file or the command line chose for a whole model or map.
typedef struct Staging {
    Builder *builder;
    ShapeSetup setup; // its material is NULL unless all is to wear it
    bool is_plain;    // walls are matte and flat
    struct Replacement {
        const char *pattern; // of texture names, as for fnmatch
        const Material *material;
    } * replacements;
    size_t replacement_count;
} Staging;

typedef struct FinishUse {
    const char *group; // for styles: "model" or "wall"
    Vec3 shed;         // the radiance with which it lights its surroundings
    float ambient;     // the radiance that shows as white in these surroundings; a glow is seen in proportion
} FinishUse;

// Fills `setup` from the staging's, with the finish's material, cut-outs, light and medium.
MUST_USE bool finish_dress(const Finish *finish, const Staging *staging, FinishUse use, ShapeSetup *setup);

// What fills the space behind a liquid's surface. `scale` is the size of one game unit in the world, and
// `ambient` as in FinishUse.
MUST_USE const Medium *finish_medium(const Finish *finish, Load *load, float scale, float ambient);

// The size of one game unit in the world.
float staging_scale(const Staging *staging);
