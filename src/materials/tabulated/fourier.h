// materials/tabulated/fourier.h: an isotropic BSDF, as a spline in two cosines and a cosine series in the azimuth
// between them (Jakob et al. 2014).
//
// The view's cosine is positive outside. The light's is that of the way it travels, so it is negative if it comes from
// outside.
#pragma once

#include "materials/tabulated/files.h"

enum { AZIMUTH_BINS = 16 };

typedef struct FourierCell {
    uint32_t first, length; // of its series: luminance, then red and blue if there are three channels
} FourierCell;

typedef struct Fourier {
    Tabulated base;
    int node_count, channels;
    const float *nodes;       // cosines, which never fall
    const FourierCell *cells; // by the view's node, then the light's
    const float *series;
    // For drawing directions: the running sums of each cell's luminance over the bins, and of each view's over its
    // cells.
    const float *bin_sums, *cell_sums;
} Fourier;

// Highlights lie at azimuth 0, so the bins crowd there.
static inline float bin_edge(int bin) {
    return PI * square((float)bin / AZIMUTH_BINS) * ((float)bin / AZIMUTH_BINS);
}

// The area under the node's part in a linear interpolation.
static inline float node_width(const Fourier *table, int node) {
    return 0.5f * (table->nodes[MIN(node + 1, table->node_count - 1)] - table->nodes[MAX(node - 1, 0)]);
}

Vec4 fourier_eval(const Tabulated *base, Vec3 view, float side, Vec3 direction);
Vec3 fourier_draw(const Tabulated *base, Vec3 view, float side, Vec3 u);
