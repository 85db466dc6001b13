// math/spectrum.h: turns spectra and other colour spaces into linear Rec. 709. Safe from any thread.
//
// A very pure colour lies outside Rec. 709, and comes out with a negative component.
#pragma once

#include "base/suggest.h"
#include "math/transform.h"

enum { SHORTEST_NM = 380, LONGEST_NM = 780 };

typedef enum SpectrumUse {
    // A property of matter (reflectance, index, absorption), as seen in D65 daylight. A flat 1 gives (1, 1, 1).
    SPECTRUM_REFLECTANCE,
    // Light itself. A flat 1 has luminance 1, and gives (1.205, 0.948, 0.909).
    SPECTRUM_EMISSION,
} SpectrumUse;

// `pairs` holds a wavelength in nanometres and a value, `pair_count` times, by rising wavelength.
// The spectrum is linear between them, and zero outside.
Vec3 spectrum_from_samples(const float *pairs, size_t pair_count, SpectrumUse use);

// What a reflectance of 1, in the one nanometre about a visible wavelength, adds to a colour; not to scale.
Vec3 spectrum_response(int nanometres);

// Planck's law, scaled so that its peak is 1. Black at 0 K and below.
Vec3 spectrum_blackbody(float kelvin, SpectrumUse use);

// The colours of black bodies with luminance 1, in even steps of 1 / kelvin from 0 to 1 over the coolest, both
// included.
enum { BLACKBODY_STEPS = 256 };
#define BLACKBODY_COOLEST 500.0f
const Vec3 *blackbody_colors(void);

// The same colour with luminance 1, or black.
Vec3 color_with_unit_luminance(Vec3 color);

// pbrt's "metal-Au-eta", "glass-BK7", "stdillum-D65" and so on. Illuminants have luminance 1. False if unknown.
bool spectrum_named(const char *name, Vec3 *color);
void spectrum_offer_names(Suggester *suggester);

Vec3 color_from_xyz(Vec3 xyz);
Vec3 color_to_xyz(Vec3 color);

// From the colours that have these x and y of red, green, blue and white, so that their white stays white. False if
// they span no space.
MUST_USE bool color_space_from_primaries(const float xy[8], Transform *to_rec709);

// Makes the light of this XYZ white, by scaling each kind of cone's response in the Bradford space of Lam 1985.
Transform color_adaptation(Vec3 white_xyz);

// The matrix, for `transform_vector`, from "srgb", "dci-p3", "rec2020" or "aces2065-1". False if unknown.
// It keeps a colour's XYZ, so the white of ACES comes out slightly warm.
bool color_space_find(const char *name, Transform *to_rec709);
void color_space_offer_names(Suggester *suggester);
