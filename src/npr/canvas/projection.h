// npr/canvas/projection.h: the models as a drop shadow's light sees them, as distances from their outlines. That gives
// clean edges at any size.
#pragma once

#include "image/guides.h"
#include "npr/canvas/raster.h"

// The lanes. The depths are those of the nearest texel that shows a model.
enum { OUTSIDE, MODEL_DEPTH, UNDER_DEPTH, STOPPER_DEPTH };

// With each model scaled about its own centre. `OUTSIDE` is in texels.
Raster projection_create(const ShadowMap *map, float scale, Arena *arena);
