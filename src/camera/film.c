#include "camera/film_sums.h"

#include "math/color.h"
#include "math/spectrum.h"

Film film_describe(const View *view) {
    PixelRect part = view_cropped(view);
    Film film = {part.x0, part.y0, part.width, part.height, view->width, view->height, .sensor = view_sensor(view)};
    const Params *params = &view->film_params;
    // pbrt-v4 limits X, Y and Z as exposed, and pbrt-v3 the luminance as it arrives.
    bool is_luminance = params_given(params, "maxsampleluminance");
    const char *limit = is_luminance ? "maxsampleluminance" : "maxcomponentvalue";
    float gain = is_luminance ? 1 : color_luminance(transform_vector(&film.sensor, vec3_splat(1)));
    Vec3 kept = is_luminance ? vec3(0, 1, 0) : vec3_splat(1);
    film.measure = (Transform){color_to_xyz(vec3(1, 0, 0)) * kept, color_to_xyz(vec3(0, 1, 0)) * kept,
                               color_to_xyz(vec3(0, 0, 1)) * kept};
    film.brightest = params_given(params, limit) && gain > 0 ? params_float(params, limit) / gain : INFINITY;
    film.splats = view_splats(view);
    film.aovs.is_transparent = params_bool(params, "transparent");
    return film;
}

size_t film_sum_count(const Film *film) {
    return (size_t)film->width * film->height * sums_a_pixel(film) * (sizeof(Double4) / sizeof(double));
}

void film_allocate(Film *film, Arena *arena) {
    film->sums = arena_alloc(arena, film_sum_count(film), sizeof(double));
}

double *film_sums(const Film *film) {
    return (double *)film->sums;
}

static Double4 widen(Vec3 three, float fourth) {
    three[3] = fourth;
    return __builtin_convertvector(three, Double4);
}

void film_add(Film *film, int x, int y, const FilmSample *sample) {
    Double4 *sums = pixel_sums(film, x, y);
    Vec3 total = (sample->light[0] + sample->light[1]) + (sample->light[2] + sample->light[3]);
    float fraction = sample->weight;
    float measured = film->brightest < INFINITY ? vec3_largest(transform_vector(&film->measure, total)) : 0;
    if (measured > film->brightest) {
        fraction *= film->brightest / measured;
    }
    Double4 weighted = widen(total * fraction, 1);
    sums[SUM_SQUARES] += weighted * weighted;
    sums[SUM_COLOR] += widen(total * fraction, sample->weight);
    if (film->wants_features) {
        sums[BASIC_SUMS + SUM_ALBEDO] += widen(sample->albedo, sample->depth);
        sums[BASIC_SUMS + SUM_NORMAL] += widen(sample->normal, sample->depth > 0 ? 1.0f : 0.0f);
        sums[BASIC_SUMS + SUM_DOUBT] += (Double4){square(color_luminance(sample->albedo)), sample->clearness};
    }
    for (int i = 0; i < aovs_count(&film->aovs); i++) {
        sums[first_aov(film) + i] += widen(sample->aovs[i] * sample->weight, 0);
    }
    if (film->wants_layers) {
        Double4 *layers = sums + first_layer(film);
        for (int i = 0; i < LIGHT_LAYERS; i++) {
            Vec3 light = sample->light[i] * fraction;
            layers[i] += widen(light, square(color_luminance(light)));
        }
    }
}

void film_add_film(Film *film, const Film *other) {
    size_t shared = MIN(sums_a_pixel(film), sums_a_pixel(other));
    for (int y = 0; y < film->height; y++) {
        for (int x = 0; x < film->width; x++) {
            for (size_t i = 0; i < shared; i++) {
                pixel_sums(film, x, y)[i] += pixel_sums(other, x, y)[i];
            }
        }
    }
}

size_t film_version_1_sum_count(const Film *film) {
    return film_sum_count(film) / sums_a_pixel(film) * (sums_a_pixel(film) - film->wants_features);
}

void film_take_version_1(Film *film, const uint8_t *sums) {
    size_t count = sums_a_pixel(film), added = film->wants_features ? BASIC_SUMS + SUM_DOUBT : count;
    Double4 *to = pixel_sums(film, 0, 0);
    for (size_t i = 0; i < (size_t)film->width * film->height * count; i++) {
        if (i % count == added) {
            to[i][1] = to[i - added + SUM_SQUARES][3];
        } else {
            memcpy(&to[i], sums, sizeof *to);
            sums += sizeof *to;
        }
    }
}
