// math/noise.h: solid patterns on the lattice of whole numbers. Pure functions of any finite point.
//
// `width` is the size, in the pattern's own units, of the patch that a value stands for. Detail that is finer fades
// to its mean and costs nothing. 0 asks for a point sample.
#pragma once

#include "math/bounds.h"

enum { NOISE_MAX_OCTAVES = 16 };

// Gradient noise (Perlin 2002) in [-1, 1], with mean 0 and features about one unit across. It does not repeat.
float noise_gradient(Vec3 point, float width);

// Octaves of it, each twice as fine and half as strong as the last; a fraction fades the last one in. In [-1, 1].
float noise_fbm(Vec3 point, float octaves, float width);

// The same of its absolute value. In [0, 1].
float noise_turbulence(Vec3 point, float octaves, float width);

typedef struct NoiseRange {
    float low, high;
} NoiseRange;

// Holds every point sample of `noise_fbm` in the box. One octave is `noise_gradient`.
NoiseRange noise_fbm_range(Bounds box, float octaves);

// Cellular noise (Worley 1996), with one random site in each cell.
float noise_voronoi(Vec3 point);      // the distance to the nearest site, up to 1
float noise_voronoi_edge(Vec3 point); // how much further the second nearest is, up to 1
float noise_voronoi_cell(Vec3 point); // a random number in [0, 1) that belongs to the nearest site

// Perlin's reference noise, which repeats every 256 units, and pbrt's sums of it. For pbrt's textures.
float noise_reference(Vec3 point);
float noise_reference_fbm(Vec3 point, float gain, int octaves, float width);
float noise_reference_turbulence(Vec3 point, float gain, int octaves, float width);
