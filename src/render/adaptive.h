// render/adaptive.h: estimates a picture's noise, and chooses the pixels that need more samples.
//
// Noise is the root of the mean of variance / (value² + 0.01), over pixels and channels after the look's gain, without
// the worst thousandth of the pixels. So 0.02 is an error of 2% in bright parts, and of 0.002 in black ones.
#pragma once

#include "camera/film.h"

enum { ADAPTIVE_MOST_PASSES = 1 << 16 }; // where no other limit is given

// The first number of passes over `passes` at which the picture is reviewed. These are fixed, so that neither timers
// nor the number of ranks change the picture.
uint32_t adaptive_next_review(uint32_t passes);

// Returns the noise. If `active` is not NULL, sets it for each pixel that should go on toward `level`.
float adaptive_review(const Film *film, const Look *look, bool auto_exposure, float level, uint8_t *active,
                      Arena *arena);
