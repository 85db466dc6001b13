// camera/splats.h: one pass's samples, kept so that each can count for all nine pixels that the filter gives it to.
//
// That gives the same picture as sampling the filter, with a third of the variance; but neighbours' errors are alike.
#pragma once

#include "camera/camera.h"
#include "camera/film.h"

typedef struct Splats {
    PixelRect area; // to be sampled: the film's part of the picture, and a pixel around it
    const Camera *camera;
    int stride;
    Vec4 *cells;
} Splats;

Splats splats_create(const Camera *camera, const Film *film, Arena *arena);

// `x` and `y` count in the whole picture. Threads may put different pixels at once.
void splats_put(const Splats *splats, int x, int y, const FilmSample *sample);

// Adds a row of the film's part, once all of the area is put. Threads may add different rows at once.
void splats_add_row(const Splats *splats, Film *film, int row);
