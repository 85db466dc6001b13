// camera/pass_buffer.h: one pass's samples, kept apart until it is whole. So the film never holds part of a pass.
//
// If the film splats, each sample then counts for all nine pixels that the filter gives it to. That is the same picture
// as from sampling the filter, with a third of the variance; but neighbours' errors are alike.
#pragma once

#include "camera/camera.h"
#include "camera/film.h"

typedef struct PassBuffer {
    PixelRect area; // to be sampled: the film's part of the picture, and for splats a pixel around it
    const Camera *camera;
    bool splats;
    int light_cells, aov_cells, feature_cells;
    int stride;
    Vec4 *cells;
} PassBuffer;

PassBuffer pass_buffer_create(const Camera *camera, const Film *film, Arena *arena);

// `x` and `y` count in the whole picture. Threads may put different pixels at once.
void pass_buffer_put(const PassBuffer *buffer, int x, int y, const FilmSample *sample);

// Adds the pass to the film's active pixels, on OpenMP's threads, once all of them are put.
void pass_buffer_add(const PassBuffer *buffer, Film *film);
