// npr/canvas/seeds.h: evenly scattered places for strokes to start from. They lie in the canvas's scratch.
#pragma once

#include "npr/canvas/canvas.h"

typedef struct Seed {
    Vec2 at;        // in pixels from the canvas's top left corner; it may lie just outside
    uint32_t hash;  // the same in every frame and crop
    float presence; // it grows from 0 to 1 as the seed comes into use
} Seed;

typedef ARRAY(Seed) Seeds;

// One in each cell of a grid over the whole picture.
Seeds seeds_on_screen(const Canvas *canvas, Vec2 cell, uint32_t salt);

// Fixed to the surfaces (Meier 1996), and about `spacing` pixels apart at any distance. `wholeness` is as from
// `paper_wholeness`; where it is below CARRIES_SEEDS, there are none.
#define CARRIES_SEEDS 0.45f
Seeds seeds_on_surfaces(const Canvas *canvas, const Raster *wholeness, float spacing, uint32_t salt);
