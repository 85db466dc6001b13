// camera/film.h: sums of samples, pixel by pixel.
#pragma once

#include "camera/aovs.h"
#include "camera/view.h"
#include "image/matte.h"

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
    float clearness;          // the fraction of that surface's light that gets to the camera
    float depth;              // to the first surface of any kind; 0 if there is none
    float weight;             // the filter's
    Vec2 offset;              // from the pixel's centre
    const Vec4 *aovs;         // as many as the film has
} FilmSample;

typedef struct Film {
    int x0, y0, width, height; // the cropped part of the picture, in pixels
    int full_width, full_height;
    bool wants_features, wants_layers;
    Aovs aovs;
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

// Adds a film that is like it, but perhaps for its lobes. Those are only used as proportions, so some samples will do.
void film_add_film(Film *film, const Film *other);

// Fills its sums from those of format version 1, which lacked the last of the features.
size_t film_version_1_sum_count(const Film *film);
void film_take_version_1(Film *film, const uint8_t *sums);

#define SKY_DEPTH 1e10f

// Means of what a film has gathered, in pixel values. Images that it did not want have no pixels.
typedef struct Picture {
    Image color;

    Image layers[LIGHT_LAYERS];
    Image layer_variance; // of the luminance of each layer, one a channel
    Image albedo, normal; // a normal is shorter than 1 where the surface turns within the pixel
    Image depth;          // one channel, over the samples that met a surface; SKY_DEPTH if none did
    Image doubts;         // see below
    Matte matte;
    Image shade, behind; // of a catcher: the fraction of its light that is taken, and the sky that it hides
    Image lobes[LOBE_LAYERS];
    Image groups[LIMIT_LIGHT_GROUPS];
} Picture;

// The channels of `doubts`: the variances of the luminance of the albedo and of the normal; the samples' clearness; and
// the fraction of them that met a surface, over their depth.
enum { DOUBT_ALBEDO, DOUBT_NORMAL, DOUBT_CLEARNESS, DOUBT_NEARNESS, DOUBTS };

Picture film_develop(const Film *film, Arena *arena);
size_t picture_bytes(const Film *film); // that it allocates

// After any denoising: puts a catcher's shadows and light in their place, and makes the lobes and the groups add up.
void picture_finish(Picture *picture, const Aovs *aovs);

// Scales the parts, pixel by pixel, to add up to the whole.
void picture_apportion(const Image *whole, Image *parts, int count);

// One pixel's colour, and the variance of each of its channels if its samples were independent.
Vec3 film_color(const Film *film, int x, int y);
Vec3 film_variance(const Film *film, int x, int y);
