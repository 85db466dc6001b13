// figure/metrics.h: how far a picture is from a reference of the same size. Runs on OpenMP's threads.
#pragma once

#include "npr/trace/guided.h"

typedef struct Errors {
    double mse, relative_mse, psnr, ssim, flip;
    Image map; // FLIP at each pixel, in false colour
} Errors;

// Both are linear RGB. If they are `scene_light`, their own values are measured, with HDR FLIP; otherwise sRGB's, from
// 0 to 1.
Errors metrics_measure(const Image *image, const Image *reference, bool are_scene_light, Arena *arena);

typedef struct Measured {
    Image shown; // over white
    Image light; // the scene's; none for a display's picture, or a styled one
} Measured;

Measured measured_of(const GuidedPicture *guided, Arena *arena);

// By the scene's light if both have it. If their sizes differ, reports under `name` and returns false.
MUST_USE bool metrics_compare(const Measured *image, const Measured *reference, const char *name, Arena *arena,
                              Diag *diag, Errors *errors);

// flip.c: one channel.
Image flip_map(const Image *image, const Image *reference, bool are_scene_light, Arena *arena);
