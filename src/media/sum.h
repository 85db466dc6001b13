// media/sum.h: media that fill the same space.
#pragma once

#include "media/medium.h"

enum { MOST_PARTS = 17 };

// Empty when zeroed. It points into itself once it is finished.
typedef struct MediumSum {
    Medium medium;
    const Medium *parts[MOST_PARTS];
    int count;
} MediumSum;

// `part` may be NULL, and must outlive the sum.
void medium_sum_add(MediumSum *sum, const Medium *part);

// Gives the sum this id. NULL if it has no parts.
const Medium *medium_sum_finish(MediumSum *sum, int id);
