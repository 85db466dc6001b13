// camera/film.h: sums of samples, pixel by pixel.
#pragma once

#include "camera/view.h"
#include "image/image.h"

// These add up to the picture. Mirrors and glass in front of the camera do not count as a bounce.
typedef enum LightLayer {
    LAYER_DIRECT,    // lights and sky as seen, and light that comes straight to the first non-delta surface
    LAYER_INDIRECT,  // light that comes to that surface after other scattering
    LAYER_CAUSTIC,   // light that comes to that surface through mirrors, glass or waves alone
    LAYER_INSCATTER, // light that a medium adds in front of that surface
    LIGHT_LAYERS,
} LightLayer;

typedef struct FilmSample {
    Vec3 light[LIGHT_LAYERS]; // finite
    Vec3 albedo, normal;      // of the first non-delta surface, if the film `wants_features`
    float depth;              // along the path to it; 0 if there is none
    float weight;             // the filter's
    Vec2 offset;              // from the pixel's centre

} FilmSample;

typedef struct Film {
    int x0, y0, width, height; // the cropped part of the picture, in pixels
    int full_width, full_height;
    bool wants_features, wants_layers;
    bool splats;     // samples count for their neighbours too; see pass_buffer.h. Never with `active`
    float brightest; // a sample is scaled down until none of its measures is over this; INFINITY to leave it alone
    Transform measure;
    Transform sensor;      // see `view_sensor`
    const uint8_t *active; // for each pixel of the part, whether it takes more samples; NULL if all do
    struct FilmSums *sums; // private to this folder
} Film;

// `x` and `y` count within the cropped part. Threads may add to different pixels at once.
void film_add(Film *film, int x, int y, const FilmSample *sample);

// Gives a film that is empty and has no sums yet, so that the caller can say what it wants.
Film film_describe(const View *view);

// Adds zeroed sums for what the film wants.
void film_allocate(Film *film, Arena *arena);

// All the sums as one array. Adding the arrays of two like films, value by value, adds their samples.
double *film_sums(const Film *film);
size_t film_sum_count(const Film *film); // known before they are allocated

// Means of what a film has gathered, in pixel values. Images that it did not want have no pixels.
typedef struct Picture {
    Image color;
    Image variance; // of each channel of `color`, if its samples were independent
    Image layers[LIGHT_LAYERS];
    Image layer_variance; // of the luminance of each layer, one a channel
    Image albedo, normal; // a normal is shorter than 1 where the surface turns within the pixel
    Image depth;          // one channel, over the samples that met a surface; 0 if none did
    Image nearness;       // the fraction of such samples, over their depth
} Picture;

Picture film_develop(const Film *film, Arena *arena);
size_t picture_bytes(const Film *film); // that it allocates

// One pixel's `color` and `variance`.
Vec3 film_color(const Film *film, int x, int y);
Vec3 film_variance(const Film *film, int x, int y);
