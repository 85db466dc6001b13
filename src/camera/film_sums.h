// camera/film_sums.h: how a film lays out its sums. Private to this folder.
#pragma once

#include "camera/film.h"

// A pixel has the first two sums, then those of its features, its layers and its AOVs, if the film wants them.
enum {
    SUM_COLOR,   // weighted red, green and blue; the weights
    SUM_SQUARES, // the squares of the same three; the number of samples
    BASIC_SUMS,
};
enum {
    SUM_ALBEDO, // and the depth
    SUM_NORMAL, // and the number of samples that have a depth
    SUM_DOUBT,  // the square of the albedo's luminance; the clearness
    FEATURE_SUMS,
};
// A layer's sum is its weighted colour, and the square of its luminance.

static inline size_t first_layer(const Film *film) {
    return BASIC_SUMS + (film->wants_features ? FEATURE_SUMS : 0);
}

static inline size_t first_aov(const Film *film) {
    return first_layer(film) + (film->wants_layers ? LIGHT_LAYERS : 0);
}

static inline size_t sums_a_pixel(const Film *film) {
    return first_aov(film) + aovs_count(&film->aovs);
}

// Doubles hold a sum of floats all but exactly, so the order in which passes are added does not show.
static inline Double4 *pixel_sums(const Film *film, int x, int y) {
    return (Double4 *)film->sums + ((size_t)y * film->width + x) * sums_a_pixel(film);
}
