// materials/lobes/thin_film.h: interference in a film on a surface.
//
// Airy's sum over the reflections inside the film is a series of cosines of the phase between them. Each term is
// integrated over the spectrum on its own, so that a thick film fades to grey and does not alias (Belcour and Barla
// 2017).
#pragma once

#include "math/gather.h"
#include "shaderlang/load.h"

enum { FRINGE_STEPS = 400, FRINGE_STEP_NM = 10 };

// The colour of the spectrum cos(2 pi path / wavelength), by the difference of path. The last is 0.
typedef struct Fringes {
    Vec3 colors[FRINGE_STEPS + 1];
} Fringes;

// One for the load.
const Fringes *fringes_table(Load *load);

typedef struct ThinFilm {
    const Fringes *fringes;
    Float weight, thickness_nm;
    Float above, eta; // the index over the film and in it, both against that of the space in which angles are given
} ThinFilm;

// What the film adds to the reflectance of a surface of the index `below`, which may differ between the channels.
Float3 thin_film_change(const ThinFilm *film, Float3 below, Float cosine) PER_WIDTH(thin_film_change);
