// image/look.h: the film's look, which turns traced light into what a display shows. Safe from any thread.
#pragma once

#include "image/exr.h"

typedef enum ToneCurve { CURVE_NONE, CURVE_FILMIC, CURVE_REINHARD, CURVE_AGX, CURVE_VIVID } ToneCurve;
#define TONE_CURVE_NAMES "none filmic reinhard agx vivid" // as a parameter's `choices`

bool tone_curve_find(const char *name, ToneCurve *curve); // in any letter case

// One of OpenColorIO's transforms from linear Rec. 709. Safe from any thread.
typedef struct ColorTransform {
    void (*apply)(const void *data, float rgb[3]);
    const void *data;
} ColorTransform;

// What a real lens and sensor do to a picture. Zeroed, nothing.
typedef struct Flaws {
    float bloom;                           // the fraction of the light that is spread into a glow
    float fringe;                          // by which red's picture is larger than blue's, as a fraction
    float vignette;                        // the fraction of the light that the corners lose
    float grain;                           // the noise on middle grey, as a fraction of it
    float x0, y0, full_width, full_height; // where the picture lies in the whole frame, in pixels
} Flaws;

static inline bool flaws_show(const Flaws *flaws) {
    return flaws->bloom > 0 || flaws->fringe > 0 || flaws->vignette > 0 || flaws->grain > 0;
}

// Within the ranges that a film allows.
Flaws flaws_made_safe(Flaws flaws);

typedef struct Look {
    float exposure; // in stops
    Vec3 white;     // the colour that becomes neutral; its brightness does not matter
    ToneCurve curve;
    Flaws flaws;
    const ColorTransform *view; // to a display, in place of the curve; or NULL. No file keeps it
} Look;

// Changes nothing.
static inline Look look_neutral(void) {
    return (Look){.white = vec3_splat(1)};
}

// What exposure and white balance multiply by, before the curve.
Vec3 look_gain(const Look *look);

// Linear in and out. Every curve but CURVE_NONE ends in [0, 1]; "filmic" leaves middle grey, 0.18, where it is.
Vec3 tone_curve_apply(ToneCurve curve, Vec3 color);

// The view, or else the curve.
Vec3 look_tone(const Look *look, Vec3 color);

// One pixel through the lens and on the sensor, with the gain.
Vec3 look_expose(const Look *look, const Image *image, Vec3 gain, int x, int y);

// The picture with its bloom; or, without any, itself.
Image look_bloom(const Look *look, const Image *image, Arena *arena);

// A new RGB picture, still linear, with the flaws, the gain and the curve applied.
Image look_apply(const Look *look, const Image *image, Arena *arena);

// The stops that bring an RGB picture to a pleasing brightness. Black, as of an empty background, is ignored.
float look_measure_exposure(const Image *image);

// In an EXR part's attributes. A part without them has the neutral look.
void look_store(const Look *look, ExrPart *part, Arena *arena);
Look look_restore(const ExrPart *part);
