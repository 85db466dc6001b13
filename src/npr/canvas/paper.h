// npr/canvas/paper.h: noise for paper and marks, fixed to the screen or carried by the surfaces.
#pragma once

#include "math/random.h"
#include "npr/style/stage.h"

// A row for the table of a stage that lays a texture over the picture.
#define ANCHOR_PARAM                                                                                                   \
    {                                                                                                                  \
        "anchor", PARAM_STRING, "auto",                                                                                \
            "What the texture is fixed to; `auto` is the surfaces in an animation, and else the screen.",              \
            .choices = "auto screen surface"                                                                           \
    }

// A stage's `prepare`: surfaces need guides.
bool paper_prepare(Stage *stage, Load *load);
bool paper_is_on_surfaces(const Stage *stage, const Canvas *canvas);

// How the place on a surface changes from a pixel to the next along `axis`, 0 or 1.
Vec3 paper_rest_slope(const Canvas *canvas, size_t pixel, int axis);

// In the first lane, the fraction of the pixels nearby whose surface can carry a texture. Leaves, what waves
// reflect, and what is lost in haze cannot: there it stays on the screen.
// Empty if the stage is fixed to the screen.
Raster paper_wholeness(const Stage *stage, const Canvas *canvas);

// Four unrelated noises, each with a mean of 0 and a standard deviation of about 1. Each has its features near its
// `sizes`, in pixels, and falls off over `spreads` octaves to either side.
typedef struct PaperRecipe {
    Vec4 sizes, spreads;
} PaperRecipe;

Raster paper_make(const Canvas *canvas, Raster wholeness, PaperRecipe recipe);

// The same at single pixels, on their surfaces.
typedef struct Paper Paper;
const Paper *paper_create(PaperRecipe recipe, Arena *arena);
Vec4 paper_on_surface(const Paper *paper, const Guides *guides, const GuidePoint *point);

// The style's own paper at a pixel, which it must have. It is mirrored at its borders.
Vec4 paper_sheet_at(const Canvas *canvas, int x, int y);

// From -1 to 1, smooth along `along` and unrelated between seeds.
static inline float wander(uint32_t seed, float along) {
    float cell = floorf(along), t = along - cell;
    uint32_t key = seed + (uint32_t)(int)cell;
    return 2 * lerp(unit_from_bits(hash_u32(key)), unit_from_bits(hash_u32(key + 1)), t * t * (3 - 2 * t)) - 1;
}
