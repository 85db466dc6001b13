// npr/strokes/hatching.h: pen strokes that add up to a tone.
#pragma once

#include "npr/strokes/patches.h"
#include "npr/strokes/strokes.h"

typedef struct Hatching {
    const Canvas *canvas;
    Raster darkness; // in the first lane: from 0 to 1, and beyond that toward solid ink

    Vec3 color;
    int layers;
    float spacing, width, length; // in pixels
    float angle, crossing;        // in radians
    float roughness, opacity;
    float solid; // the darkness at which strokes have swollen until they touch
} Hatching;

// The strokes of one of the directions that cross, in the canvas's scratch.
Strokes hatching_make(const Hatching *hatching, const Patches *patches, int layer);
