// render/denoise.h: takes the noise out of a picture that has its layers and features.
#pragma once

#include "camera/film.h"

enum { DENOISE_BYTES_A_PIXEL = 240 }; // the built-in filter's planes with their border, and its result

// With Open Image Denoise where it is installed, else with the built-in filter; a note says which.
Image denoise_picture(const Picture *picture, Arena *arena, Diag *diag);

// Smooths each layer of light as far as its own variance allows, and not across edges of the features.
Image denoise_built_in(const Picture *picture, Arena *arena);

// Looks for version 2 of the library: the file or folder that SHOAL_OIDN names ("none" for none), else the system's,
// else that of the active conda environment. Returns false if there is none, or after a warning if it fails.
MUST_USE bool denoise_with_oidn(const Picture *picture, Arena *arena, Diag *diag, Image *denoised);
