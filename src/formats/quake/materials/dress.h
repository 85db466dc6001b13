// formats/quake/materials/dress.h: the material, light and medium that a description becomes.
#pragma once

#include "formats/quake/materials/substance.h"

// What a scene file or the command line chose for a whole model or map.
typedef struct Staging {
    Builder *builder;
    ShapeSetup setup;   // its material is NULL unless all is to wear it
    bool is_plain;      // walls are matte and flat
    const Rules *rules; // if materials are guessed; else NULL
    float ambient;      // as in DescriptionUse, for models; 0 stands for 1
    struct Replacement {
        const char *pattern; // of texture names, as for fnmatch
        const Material *material;
    } * replacements;
    size_t replacement_count;
} Staging;

typedef struct DescriptionUse {
    const char *group;          // for styles: "model" or "wall"
    Vec3 shed;                  // the radiance with which it lights its surroundings
    float ambient;              // the radiance that shows as white in these surroundings; a glow is seen in proportion
    const Medium *air, *liquid; // around it, and within it if it has been made already; or NULL
} DescriptionUse;

// Fills `setup` from the staging's, with the description's material, cut-outs, light and medium.
MUST_USE bool description_dress(const MaterialDescription *description, const Staging *staging, DescriptionUse use,
                                ShapeSetup *setup);

// What fills the space behind a liquid's surface. `scale` is the size of one game unit in the world, and
// `ambient` as in DescriptionUse.
MUST_USE const Medium *description_medium(const MaterialDescription *description, Load *load, float scale,
                                          float ambient);

// The size of one game unit in the world.
float staging_scale(const Staging *staging);
