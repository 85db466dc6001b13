// npr/strokes/patches.h: parts a picture into the patches that a hand hatches in one go. They lie in the scratch.
#pragma once

#include "npr/canvas/seeds.h"

typedef enum PatchKind {
    PATCH_FORM,  // on one surface, which carries it
    PATCH_LOOSE, // on the screen, over what is too small or broken to follow
    PATCH_LEVEL, // on the screen, over sky, water and haze
} PatchKind;

typedef struct Patch {
    Seed seed;
    PatchKind kind;
    Vec2 low, high; // its bounds; empty if it has no cell
} Patch;

// The picture is cut into cells of two pixels each way.
typedef struct Patches {
    ARRAY(Patch) list;
    float size;
    int columns, rows;
    Vec2 corner;      // of the first cell
    uint32_t *owners; // 1 more than the number of each cell's patch
} Patches;

// `wholeness` is as from `paper_wholeness`: if it is empty, all patches are loose. `size` is about a patch's width in
// pixels.
Patches patches_find(const Canvas *canvas, const Raster *wholeness, float size);

// Beyond the border, the nearest cell's.
static inline const Patch *patch_at(const Patches *patches, Vec2 at) {
    size_t column = (size_t)clampf(0.5f * (at.x - patches->corner.x), 0, patches->columns - 1);
    size_t row = (size_t)clampf(0.5f * (at.y - patches->corner.y), 0, patches->rows - 1);
    uint32_t owner = patches->owners[row * patches->columns + column];
    return owner ? &patches->list.items[owner - 1] : NULL;
}
