// media/measured.h: real materials, by the names that pbrt gives them, such as "Skin1" and "Regular Milk".
#pragma once

#include "math/vec.h"

// Per millimetre. The scattering is reduced: it goes with g = 0.
typedef struct MeasuredMedium {
    const char *name;
    Vec3 sigma_a, sigma_s;
} MeasuredMedium;

// If there is none, reports it with the nearest name and returns NULL.
MUST_USE const MeasuredMedium *measured_medium_find(const char *name, Diag *diag, Place place);
