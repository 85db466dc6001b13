// render/silhouettes.h: mends the edges that a denoising filter leaves ragged. Runs on OpenMP's threads.
#pragma once

#include "camera/film.h"

// A pixel on the edge between a surface and the haze or sky behind it is like few others, so it keeps its noise. This
// moves its colour toward the mix of its neighbours that its clearness predicts, as far as its variance allows.
void silhouettes_mend(Picture *picture, Arena *arena);
