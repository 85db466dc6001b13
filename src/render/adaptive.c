#include "render/adaptive.h"

#define DARK_FLOOR 0.01f
#define SPARED_FRACTION 0.001

enum {
    FIRST_REVIEW = 16, // fewer samples would miss too much of what is rare
    REVIEWS_A_DOUBLING = 4,
    TILE = 8,
    MARGIN = 4, // a tile is judged with this much of its surroundings, so that its own luck hardly biases it
    BIN_SHIFT = 18,
    BINS = 1 << (31 - BIN_SHIFT),
};

uint32_t adaptive_next_review(uint32_t passes) {
    if (passes < FIRST_REVIEW) {
        return FIRST_REVIEW;
    }
    uint32_t step = (UINT32_C(1) << (31 - __builtin_clz(passes))) / REVIEWS_A_DOUBLING;
    return (passes / step + 1) * step;
}

static Image squared_errors(const Film *film, Vec3 gain, Arena *arena) {
    Image errors = image_create(arena, film->width, film->height, 1);
#pragma omp parallel for
    for (int y = 0; y < film->height; y++) {
        for (int x = 0; x < film->width; x++) {
            Vec3 color = gain * film_color(film, x, y);
            Vec3 error = gain * gain * film_variance(film, x, y) / (color * color + DARK_FLOOR);
            *image_pixel(&errors, x, y) = clampf(vec3_mean(error), 0, 1);
        }
    }
    return errors;
}

// A positive float's top bits rise with it, so they sort the errors into narrow bins.
static float trimmed_mean(const Image *errors, Arena *arena) {
    double *sums = ARENA_ARRAY(arena, double, BINS);
    double *counts = ARENA_ARRAY(arena, double, BINS);
    for (size_t i = 0; i < image_area(errors); i++) {
        uint32_t bits;
        memcpy(&bits, &errors->pixels[i], sizeof bits);
        sums[bits >> BIN_SHIFT] += errors->pixels[i];
        counts[bits >> BIN_SHIFT]++;
    }
    double kept = ceil((1 - SPARED_FRACTION) * (double)image_area(errors));
    double left = kept;
    double sum = 0;
    for (int bin = 0; bin < BINS && left > 0; bin++) {
        sum += counts[bin] <= left ? sums[bin] : sums[bin] * left / counts[bin];
        left -= counts[bin];
    }
    return (float)(sum / kept);
}

static float mean_around_tile(const Image *errors, int x0, int y0) {
    float sum = 0;
    int count = 0;
    for (int y = MAX(y0 - MARGIN, 0); y < MIN(y0 + TILE + MARGIN, errors->height); y++) {
        for (int x = MAX(x0 - MARGIN, 0); x < MIN(x0 + TILE + MARGIN, errors->width); x++) {
            sum += *image_pixel(errors, x, y);
            count++;
        }
    }
    return sum / (float)count;
}

// A tile stops somewhat under the level, which leaves room for the few that would take very long to reach it.
static size_t mark_noisy_tiles(const Image *errors, float level, uint8_t *active) {
    const float stop_at = 0.7f * square(level);
    size_t noisy_tiles = 0;
#pragma omp parallel for reduction(+ : noisy_tiles)
    for (int y0 = 0; y0 < errors->height; y0 += TILE) {
        for (int x0 = 0; x0 < errors->width; x0 += TILE) {
            bool is_noisy = mean_around_tile(errors, x0, y0) > stop_at;
            noisy_tiles += is_noisy;
            for (int y = y0; y < MIN(y0 + TILE, errors->height); y++) {
                memset(active + (size_t)y * errors->width + x0, is_noisy, MIN(TILE, errors->width - x0));
            }
        }
    }
    return noisy_tiles;
}

float adaptive_review(const Film *film, const Look *look, bool auto_exposure, float level, uint8_t *active,
                      Arena *arena) {
    Arena *scratch = arena_create(arena);
    Vec3 gain = look_gain(look);
    if (auto_exposure) {
        Picture picture = film_develop(film, scratch);
        gain *= exp2f(look_measure_exposure(&picture.color));
    }
    Image errors = squared_errors(film, gain, scratch);
    if (active && mark_noisy_tiles(&errors, level, active) == 0) {
        memset(active, 1, image_area(&errors)); // if the whole is not yet at its level, some pixel must go on
    }
    float noise = sqrtf(trimmed_mean(&errors, scratch));
    arena_destroy(scratch);
    return noise;
}
