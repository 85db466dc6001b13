// camera/film.h: sums of samples, pixel by pixel.
#pragma once

#include "camera/view.h"
#include "image/image.h"

// These add up to the picture. Mirrors and glass in front of the camera do not count as a bounce.
typedef enum LightLayer {
    LAYER_DIRECT,    // lights and sky as seen, and light that comes straight to the first rough surface
    LAYER_INDIRECT,  // light that comes to that surface after other scattering
    LAYER_CAUSTIC,   // light that comes to that surface through mirrors, glass or waves alone
    LAYER_INSCATTER, // light that a medium adds in front of that surface
    LIGHT_LAYERS,
} LightLayer;

typedef struct FilmSample {
    Vec3 light[LIGHT_LAYERS]; // finite
    Vec3 albedo, normal;      // of the first rough surface, if the film `wants_features`
    float depth;              // along the path to it; 0 if there is none
    float weight;             // the filter's
} FilmSample;

typedef struct Film {
    int x0, y0, width, height; // the cropped part of the picture, in pixels
    bool wants_features;
    const uint8_t *active; // for each pixel of the part, whether it takes more samples; NULL if all do
    struct FilmSums *sums; // private to this folder
} Film;

// `x` and `y` count within the cropped part. Threads may add to different pixels at once.
void film_add(Film *film, int x, int y, const FilmSample *sample);
