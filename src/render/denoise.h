// render/denoise.h: takes the noise out of a picture that has its layers and features.
#pragma once

#include "base/halt.h"
#include "camera/film.h"

enum { DENOISE_BYTES_A_PIXEL = 40 }; // beside the built-in filter's band, of some hundred rows

// Changes the picture, its layers and its features, which still add up. The colour is Open Image Denoise's where that
// is installed, else the built-in filter's; a note says which. `gain` brings the picture to a display's brightness.
void denoise_picture(Picture *picture, const Aovs *aovs, float gain, Arena *arena, Diag *diag);

// The same, with the built-in filter alone.
void denoise_built_in(Picture *picture, const Aovs *aovs, Halt halt, Arena *arena);

// Looks for version 2 of the library: the file or folder that SHOAL_OIDN names ("none" for none), else that of the
// active conda environment, else ~/.local/share/shoal/oidn, else the system's. Returns false if there is none, or after
// a warning if it fails.
MUST_USE bool denoise_with_oidn(const Picture *picture, float gain, Arena *arena, Diag *diag, Image *denoised);
