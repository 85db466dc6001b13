// npr/stages/cel_bands.h: the levels of the `cel` stage, from its numbers or from a picture.
#pragma once

#include "npr/style/stage.h"

enum { MOST_BANDS = 256 };

typedef struct Bands {
    int count;
    float thresholds[MOST_BANDS - 1], levels[MOST_BANDS];
} Bands;

// The stage's `prepare`, which leaves its Bands.
bool cel_prepare(Stage *stage, Load *load);
