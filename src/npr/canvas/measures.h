// npr/canvas/measures.h: what styles measure of a shot. It comes from the trace's meter, so it holds for every frame
// and crop.
#pragma once

#include "math/color.h"
#include "npr/trace/guided.h"

typedef struct Measures {
    float light;     // the luminance of the light on a typical lit surface
    float depth;     // the median distance of the models, or of the nearer walls if there are none
    float albedo[2]; // the luminance of a pale wall, and of a pale model
    float air;       // that of the brighter haze and sky
    // These two are measured by the stages that need them, unless they are given.
    float shade;  // the fraction of `light` below which a surface is in shade
    float median; // the picture's luminance
} Measures;

static inline const GuidedPicture *meter_of(const GuidedPicture *guided) {
    return guided->meter ? guided->meter : guided;
}

// Fills in those of `given` that are 0.
Measures measures_take(const GuidedPicture *guided, Measures given, Arena *arena);

// A stride that takes some thousands of a picture's pixels, evenly.
static inline size_t sparse_stride(size_t area) {
    return area / 16000 | 1;
}

// Whether a point says enough about the light on it to be measured.
bool measures_count(const GuidePoint *point);

// A channel counts as far as it reaches the camera: in the others, the light is not well known.
static inline float light_luminance(const GuidedPicture *guided, size_t pixel) {
    const GuidePoint *point = &guided->guides.points[pixel];
    Vec3 reflectance = guided_reflectance(point->albedo, point->throughput);
    return color_luminance(guided->light[pixel] * reflectance) / color_luminance(reflectance);
}

// What a pixel would show if its surface were gone: the sky, or an endless depth of haze. The fourth lane is how much
// of that it shows now.
Vec4 air_at(const GuidedPicture *guided, size_t pixel);

// The value that `fraction` of them are below; 0 if there are none. It reorders them.
float quantile(float *values, size_t count, float fraction);

// The tone that best parts them into shade and light. It reorders them.
float tones_split(float *tones, size_t count);
