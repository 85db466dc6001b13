// image/flatten.h: Kuwahara's filter on a texture, as cel-shaded Quake III runs it.
#pragma once

#include "image/image.h"

// A new picture, from one of bytes. `islands` has a number for each texel, and only those with the same are mixed. If
// it is NULL, the picture is taken to repeat. Runs on OpenMP's threads.
RawImage raw_flattened(const RawImage *image, const uint32_t *islands, Arena *arena);
