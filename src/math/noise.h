// math/noise.h: solid patterns on the lattice of whole numbers, in lanes. Pure functions of any point.
//
// `width` is the size, in the pattern's own units, of the patch that a value stands for. Detail that is finer fades
// to its mean and costs nothing. 0 asks for a point sample.
#pragma once

#include "math/bounds.h"
#include "math/float3.h"

enum { NOISE_MAX_OCTAVES = 16 };

// Gradient noise (Perlin 2002) in [-1, 1], with mean 0 and features about one unit across. It does not repeat.
Float noise_gradient(Float3 point, Float width) PER_WIDTH(noise_gradient);

// Octaves of it, each twice as fine and half as strong as the last; a fraction fades the last one in. In [-1, 1].
Float noise_fbm(Float3 point, Float octaves, Float width) PER_WIDTH(noise_fbm);

// The same of its absolute value. In [0, 1].
Float noise_turbulence(Float3 point, Float octaves, Float width) PER_WIDTH(noise_turbulence);

typedef struct NoiseRange {
    float low, high;
} NoiseRange;

// Holds every point sample of `noise_fbm` in the box. One octave is `noise_gradient`.
NoiseRange noise_fbm_range(Bounds box, float octaves);

// Cellular noise (Worley 1996), with one random site in each cell: the distance to the nearest site, up to 1; how much
// further the second nearest is, up to 1; and a random number in [0, 1) that belongs to the nearest.
Float noise_voronoi(Float3 point) PER_WIDTH(noise_voronoi);
Float noise_voronoi_edge(Float3 point) PER_WIDTH(noise_voronoi_edge);
Float noise_voronoi_cell(Float3 point) PER_WIDTH(noise_voronoi_cell);

// The nearest site, and the distance to the second nearest.
#define VORONOI_SECOND_REACH 1.5f
Float3 noise_voronoi_site(Float3 point) PER_WIDTH(noise_voronoi_site);
Float noise_voronoi_second(Float3 point) PER_WIDTH(noise_voronoi_second);

// Perlin's reference noise, which repeats every 256 units, and pbrt's sums of it. For pbrt's textures.
Float noise_reference(Float3 point) PER_WIDTH(noise_reference);
Float noise_reference_fbm(Float3 point, Float gain, int octaves, Float width) PER_WIDTH(noise_reference_fbm);
Float noise_reference_turbulence(Float3 point, Float gain, int octaves, Float width)
    PER_WIDTH(noise_reference_turbulence);
