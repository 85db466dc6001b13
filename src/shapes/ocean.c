// The waves are a sum of sines that repeat over one tile, with equal slope in each octave of the chosen wavelengths.
// A full wind spectrum would give mottle in place of a caustic net.
#include "shapes/ocean.h"

#include "math/random.h"
#include "math/warp.h"

#include <stdlib.h>

enum {
    LONGEST_PER_TILE = 6,
    WIDEST_RATIO = 20, // of longest to shortest wavelength
    SWELL_MODES = 2,   // the swell has one or two waves in a tile
    FINE_ABOVE_MODES = 40,
    FINEST = 1024, // samples along a side
};
static const float GRAVITY = 9.81f;

const ShapeType shape_ocean = {
    .info = {
        .name = "ocean",
        .doc = "Waves about the plane y = 0, facing up, out to the horizon. With a smooth `dielectric`, distant lights "
               "shine through it.",
        .params =
            (const ParamSpec[]){
                {.name = "slope",
                 .kind = PARAM_FLOAT,
                 .fallback = "0.1",
                 .max = 0.5f,
                 .doc = "Rms slope of the ripples; 0 is a flat sea."},
                {.name = "wavelengths",
                 .kind = PARAM_FLOATS,
                 .fallback = "0.4 2",
                 .min = 1e-4f,
                 .max = 1e5f,
                 .group = 2,
                 .doc = "The shortest and longest ripple, at most 20 times apart. The sea repeats after six of the "
                        "longest."},
                {.name = "swell",
                 .kind = PARAM_FLOAT,
                 .fallback = "0",
                 .max = 1e4f,
                 .doc = "Rms height of long waves, which hardly change the caustics."},
                {.name = "loop",
                 .kind = PARAM_FLOAT,
                 .fallback = "0",
                 .max = 1e6f,
                 .doc = "Seconds after which the waves repeat; 0 for never."},
                {.name = "seed", .kind = PARAM_INT, .fallback = "1", .doc = "Chooses among seas of the same kind."},
                {0},
            },
    }};

bool ocean_from_params(const Params *params, Diag *diag, Ocean *ocean) {
    const Param *wavelengths = params_find(params, "wavelengths");
    Place place = params_place(params, "wavelengths");
    if (wavelengths->count != 2) {
        return diag_error(diag, place, "\"wavelengths\" takes two numbers: the shortest and the longest");
    }
    *ocean = (Ocean){
        .slope = params_float(params, "slope"),
        .shortest = minf(wavelengths->floats[0], wavelengths->floats[1]),
        .longest = maxf(wavelengths->floats[0], wavelengths->floats[1]),
        .swell = params_float(params, "swell"),
        .loop = params_float(params, "loop"),
        .seed = (uint32_t)params_int(params, "seed"),
    };
    if (ocean->longest > 1.0001f * WIDEST_RATIO * ocean->shortest) { // 20 times 0.06 rounds to under 1.2
        diag_warning(diag, place, "waves shorter than %g are left out: the longest may be %d times the shortest",
                     ocean->longest / WIDEST_RATIO, WIDEST_RATIO);
        ocean->shortest = ocean->longest / WIDEST_RATIO;
    }
    return true;
}

// Wave (i, j) has i crests along the tile in x and j in z, with |i|, |j| <= `modes`.
typedef struct Spectrum {
    int modes;
    float tile;
    Vec2 *waves; // complex amplitudes, row by row in j
} Spectrum;

static Vec2 *wave_at(const Spectrum *spectrum, int i, int j) {
    return &spectrum->waves[(i + spectrum->modes) * (2 * spectrum->modes + 1) + j + spectrum->modes];
}

static Vec2 phase_of(const Ocean *ocean, Rng *rng, float wavenumber, float time) {
    double frequency = sqrtf(GRAVITY * wavenumber) / (2 * PI); // deep water
    if (ocean->loop > 0) {
        frequency = fmax(round(frequency * ocean->loop), 1) / ocean->loop;
    }
    double turns = rng_float(rng) - frequency * time;
    return warp_circle((float)(turns - floor(turns)));
}

// Adds the waves with `fewest` to `most` crests in a tile, scaled to an rms of `size` in slope or in height.
static void add_band(Spectrum *spectrum, const Ocean *ocean, float fewest, float most, float size, bool is_slope,
                     float time) {
    float scale = 0;
    for (int round = 0; round < 2; round++) { // the first only measures
        float variance = 0;
        for (int j = -spectrum->modes; j <= spectrum->modes; j++) {
            for (int i = -spectrum->modes; i <= spectrum->modes; i++) {
                float crests = hypotf((float)i, (float)j);
                if (crests < fewest || crests > most) {
                    continue;
                }
                Rng rng = rng_seeded(ocean->seed, hash_pair((uint32_t)i, (uint32_t)j));
                float wavenumber = 2 * PI * crests / spectrum->tile;
                float amplitude = sqrtf(-logf(1 - rng_float(&rng))) / square(crests); // Rayleigh: a Gaussian sea
                variance += 0.5f * square(amplitude * (is_slope ? wavenumber : 1));
                Vec2 phase = phase_of(ocean, &rng, wavenumber, time);
                *wave_at(spectrum, i, j) = (Vec2){scale * amplitude * phase.x, scale * amplitude * phase.y};
            }
        }
        scale = size / sqrtf(variance);
    }
}

// The cosines and sines of 0 to `modes` crests along a side of `size` samples.
typedef struct Ripples {
    float *cosines, *sines;
    int size;
} Ripples;

static Ripples make_ripples(int modes, int size, Arena *arena) {
    size_t count = (size_t)(modes + 1) * size;
    Ripples ripples = {ARENA_ARRAY(arena, float, count), ARENA_ARRAY(arena, float, count), size};
    for (size_t i = 0; i < count; i++) {
        Vec2 turn = warp_circle((float)(i / size * (i % size) % size) / (float)size);
        ripples.cosines[i] = turn.x;
        ripples.sines[i] = turn.y;
    }
    return ripples;
}

// Sums the waves that have `i` crests along x, at one row: the real and imaginary parts of their height, and the same
// with each times its crests along z.
static Vec4 sum_along_z(const Spectrum *spectrum, const float *cosines, const float *sines, int i) {
    float real = 0, imaginary = 0, steep_real = 0, steep_imaginary = 0;
#pragma omp simd reduction(+ : real, imaginary, steep_real, steep_imaginary)
    for (int j = -spectrum->modes; j <= spectrum->modes; j++) {
        const Vec2 *wave = wave_at(spectrum, i, j);
        float x = wave->x * cosines[j] - wave->y * sines[j], y = wave->y * cosines[j] + wave->x * sines[j];
        real += x;
        imaginary += y;
        steep_real += x * (float)j;
        steep_imaginary += y * (float)j;
    }
    return (Vec4){real, imaginary, steep_real, steep_imaginary};
}

// One row of the tile. Few waves are present, so summing them along each axis in turn beats a full FFT.
static void synthesize_row(const Spectrum *spectrum, const Ripples *ripples, int z, float *restrict heights,
                           Vec2 *slopes) {
    float per_crest = 2 * PI / spectrum->tile;
    int size = ripples->size;
    float along_x[FINEST] = {0}, along_z[FINEST] = {0};
    float turns[2][2 * FINEST + 1];
    float *row_cosines = turns[0] + FINEST, *row_sines = turns[1] + FINEST;
    for (int j = 0; j <= spectrum->modes; j++) {
        row_cosines[j] = row_cosines[-j] = ripples->cosines[(size_t)j * size + z];
        row_sines[j] = ripples->sines[(size_t)j * size + z];
        row_sines[-j] = -row_sines[j];
    }
    for (int i = 0; i <= spectrum->modes; i++) {
        Vec4 ahead = sum_along_z(spectrum, row_cosines, row_sines, i);
        Vec4 back = i > 0 ? sum_along_z(spectrum, row_cosines, row_sines, -i) : vec3_splat(0);
        Vec4 even = ahead + back, odd = ahead - back;
        const float *cosines = ripples->cosines + (size_t)i * size, *sines = ripples->sines + (size_t)i * size;
#pragma omp simd
        for (int x = 0; x < size; x++) {
            heights[x] += even[0] * cosines[x] - odd[1] * sines[x];
            along_x[x] -= (odd[1] * (float)i) * cosines[x] + (even[0] * (float)i) * sines[x];
            along_z[x] -= even[3] * cosines[x] + odd[2] * sines[x];
        }
    }
    for (int x = 0; x < size; x++) {
        slopes[x] = (Vec2){along_x[x] * per_crest, along_z[x] * per_crest};
    }
}

static Spectrum make_spectrum(const Ocean *ocean, float time, Arena *arena) {
    Spectrum spectrum = {.tile = LONGEST_PER_TILE * ocean->longest};
    float most = maxf(spectrum.tile / ocean->shortest, LONGEST_PER_TILE + 1);
    spectrum.modes = (int)most;
    spectrum.waves = ARENA_ARRAY(arena, Vec2, (size_t)(2 * spectrum.modes + 1) * (2 * spectrum.modes + 1));
    add_band(&spectrum, ocean, LONGEST_PER_TILE, most, ocean->slope, true, time);
    add_band(&spectrum, ocean, 1, SWELL_MODES, ocean->swell, false, time);
    return spectrum;
}

typedef struct OceanAt {
    Ocean ocean;
    float time;
} OceanAt;

static void *make_waves(const void *data, Arena *arena) {
    const Ocean *ocean = &((const OceanAt *)data)->ocean;
    Spectrum spectrum = make_spectrum(ocean, ((const OceanAt *)data)->time, arena);
    int size = spectrum.modes > FINE_ABOVE_MODES ? FINEST : FINEST / 2;
    if (ocean->slope == 0 && ocean->swell == 0) {
        size = 1;
    }
    Ripples ripples = make_ripples(spectrum.modes, size, arena);
    size_t count = (size_t)size * size;
    float *heights = ARENA_ARRAY(arena, float, count);
    Vec2 *slopes = ARENA_ARRAY(arena, Vec2, count);
#pragma omp parallel for
    for (int z = 0; z < size; z++) {
        synthesize_row(&spectrum, &ripples, z, heights + (size_t)z * size, slopes + (size_t)z * size);
    }
    HeightField *field = ARENA_NEW(arena, HeightField);
    *field = (HeightField){.tile = spectrum.tile, .size = size, .heights = heights, .slopes = slopes};
    float amplitude = 0, steepest2 = 0;
#pragma omp parallel for simd reduction(max : amplitude, steepest2)
    for (size_t i = 0; i < count; i++) {
        amplitude = maxf(amplitude, fabsf(heights[i]));
        steepest2 = maxf(steepest2, square(slopes[i].x) + square(slopes[i].y));
    }
    field->amplitude = amplitude;
    field->steepest = sqrtf(steepest2);
    field->key = arena_format(arena, "waves %s", digest_of(data, sizeof(OceanAt)).text);
    return field;
}

const HeightField *ocean_waves(const Ocean *ocean, float time, Cache *cache, Arena *arena) {
    OceanAt at = {*ocean, time};
    return cache_fetch(cache, digest_of(&at, sizeof at).text, arena, make_waves, &at);
}
