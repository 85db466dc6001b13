// math/wavelengths.h: single wavelengths, for paths that have met dispersion.
//
// An index follows Cauchy's law, n = A + B / wavelength^2. So a wavelength is kept as its spectral shift s, with which
// n = n_d + s (n_F - n_C). The lines d, F and C are those of Abbe's number, at 588, 486 and 656 nm.
#pragma once

#include "math/gather.h"

typedef struct Cauchy {
    float eta;        // n_d
    float dispersion; // n_F - n_C
} Cauchy;

// The law whose spectrum has most nearly this colour, as SPECTRUM_REFLECTANCE makes it.
Cauchy cauchy_from_color(Vec3 color);

enum { WAVELENGTH_STEPS = 256 };

// Steps that are equally likely. Each channel answers to its colour matching function in D65, where that is positive.
typedef struct Wavelengths {
    Vec4 steps[WAVELENGTH_STEPS + 1];    // the weight of each channel, whose mean is 1, and the shift at the start
    Vec3 channels[WAVELENGTH_STEPS + 1]; // for each channel, the shifts between steps that are equally likely in it
} Wavelengths;

MUST_USE const Wavelengths *wavelengths_create(Arena *arena);

// Returns a shift, which is never 0, and sets the weight. `u` is uniform.
static inline Float wavelength_sample(const Wavelengths *wavelengths, Float u, Float3 *weight) {
    Int step = to_index(u * (float)WAVELENGTH_STEPS, WAVELENGTH_STEPS - 1);
    Float4 start = GATHER4(i, wavelengths->steps + LANE(step, i));
    Float end = vw(GATHER4(i, wavelengths->steps + LANE(step, i) + 1));
    Float shift = vlerp(vw(start), end, u * (float)WAVELENGTH_STEPS - to_float(step));
    *weight = xyz(start);
    return vselect(shift == 0, 1e-9f, shift);
}

// A shift for each channel, to be used with a weight of 1.
static inline Float3 wavelengths_by_channel(const Wavelengths *wavelengths, Float u) {
    Int step = to_index(u * (float)WAVELENGTH_STEPS, WAVELENGTH_STEPS - 1);
    return lerp3(GATHER3(i, wavelengths->channels + LANE(step, i)),
                 GATHER3(i, wavelengths->channels + LANE(step, i) + 1), u * (float)WAVELENGTH_STEPS - to_float(step));
}
