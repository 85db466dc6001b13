// render/glints.h: keeps lone, very bright pixels from the denoiser, which would spread each into a disc.
#pragma once

#include "camera/film.h"

typedef struct Glint {
    float *at; // a pixel of one of the picture's images
    Vec3 light;
} Glint;

typedef ARRAY(Glint) Glints;

// Takes most of such pixels' light out of the layers, lobes and groups.
Glints glints_take(Picture *picture, Arena *arena);
void glints_put_back(const Glints *glints);
