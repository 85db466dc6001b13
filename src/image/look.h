// image/look.h: the film's look, which turns traced light into what a display shows. Safe from any thread.
#pragma once

#include "image/exr.h"

typedef enum ToneCurve { CURVE_NONE, CURVE_FILMIC, CURVE_REINHARD } ToneCurve;
#define TONE_CURVE_NAMES "none filmic reinhard" // as a parameter's `choices`

typedef struct Look {
    float exposure; // in stops
    Vec3 white;     // the colour that becomes neutral; its brightness does not matter
    ToneCurve curve;
} Look;

// Changes nothing.
static inline Look look_neutral(void) {
    return (Look){.white = vec3_splat(1)};
}

// What exposure and white balance multiply by, before the curve.
Vec3 look_gain(const Look *look);

// Linear in and out. Every curve but CURVE_NONE ends in [0, 1]; "filmic" leaves middle grey, 0.18, where it is.
Vec3 tone_curve_apply(ToneCurve curve, Vec3 color);

// A new RGB picture, still linear, with the gain and the curve applied.
Image look_apply(const Look *look, const Image *image, Arena *arena);

// The stops that bring an RGB picture to a pleasing brightness. Black, as of an empty background, is ignored.
float look_measure_exposure(const Image *image);

// In an EXR part's attributes. A part without them has the neutral look.
void look_store(const Look *look, ExrPart *part, Arena *arena);
Look look_restore(const ExrPart *part);
