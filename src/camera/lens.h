// camera/lens.h: a stack of spherical surfaces before a film (Kolb, Mitchell and Hanrahan 1995). Private to this
// folder.
//
// Lengths are in millimetres. The film is at z = 0, and the scene toward +z.
#pragma once

#include "camera/view.h"

enum { PUPIL_STEPS = 32, MASK_SIDE = 256 };

typedef struct LensSurface {
    float z;         // of its vertex
    float curvature; // positive if it bulges toward the scene
    float eta;       // the index on the scene's side, over that on the film's
    float radius;    // of its opening
    bool is_stop;
} LensSurface;

// A disc in the plane of the rear vertex that holds all the rays which get out from a point on the film's x axis.
typedef struct Pupil {
    float x, radius;
} Pupil;

struct Lens {
    const LensSurface *surfaces; // from the film outward
    int count;
    const float *mask;    // what the stop lets through, over the square about it; NULL for a round hole
    float image_distance; // of the pinhole that gives the middle of the picture the same scale
    float film_radius;
    Pupil pupils[PUPIL_STEPS + 1]; // evenly spaced out to that
    float middle_radius;           // of the true pupil, from the film's middle
    float gain;                    // a pixel's value there, over the radiance
};

// Reads and focuses the lens that `params` name, for the view's film. On failure, reports and returns NULL.
MUST_USE const Lens *lens_create(const View *view, Load *load, const Params *params);

// aperture.c: leaves `*mask` NULL for a round hole. On failure, reports and returns false.
MUST_USE bool aperture_create(Load *load, const Params *params, const float **mask);

// Takes a ray from the film out into the scene, and returns the fraction of light that gets along it. Unless it
// `sees_mask`, a masked stop is an open square.
Float lens_trace(const Lens *lens, bool sees_mask, Ray *ray) PER_WIDTH(lens_trace);

// The ray from a point of the film, through a point of the unit disc. Its weight is about 1 in the middle of the
// picture.
Float lens_sample(const Lens *lens, Float2 film, Float2 disc, Ray *ray) PER_WIDTH(lens_sample);
