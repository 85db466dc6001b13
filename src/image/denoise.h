// image/denoise.h: the built-in denoising filter. Runs on OpenMP's threads.
#pragma once

#include "base/halt.h"
#include "image/image.h"

// What keeps the filter from crossing an edge.
typedef struct DenoiseFeatures {
    Vec3 albedo, normal;
    float nearness;  // 1 over depth: unlike that, it tells a pixel on a silhouette from a full one
    float clearness; // of the air before it
    float impurity;  // from 0 to 1: a pixel of mixed surfaces gives little to others
    uint32_t object;
} DenoiseFeatures;

typedef struct DenoiseGuide {
    int width, height;
    DenoiseFeatures (*at)(const void *data, size_t pixel); // NULL if there are none
    const void *data;
    Halt halt; // leaves the layers spoilt
} DenoiseGuide;

// What a layer holds, and so how it is filtered.
typedef enum Grain {
    GRAIN_DIRECT, // these three are divided by the albedo meanwhile, so that textures stay sharp
    GRAIN_INDIRECT,
    GRAIN_CAUSTIC,
    GRAIN_HAZE,
    GRAIN_PLAIN, // such as a feature or a matte
    GRAIN_TONE,  // light that a style will threshold, which turns any noise into speckle
    GRAIN_SOFT_TONE,
    GRAIN_TONE_HAZE,
} Grain;

typedef struct NoisyLayer {
    Image image;           // its first three channels, or its only one, are changed
    const float *variance; // of their luminance; if NULL, it is guessed from neighbours
    size_t variance_stride;
    Grain grain;
} NoisyLayer;

void denoise_layers(const DenoiseGuide *guide, const NoisyLayer *layers, int count, Arena *arena);
