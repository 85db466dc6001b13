#include "camera/film.h"

#include "math/color.h"
#include "math/spectrum.h"

// A pixel has the first two sums, then those of its features and of its layers, if the film wants them.
enum {
    SUM_COLOR,   // weighted red, green and blue; the weights
    SUM_SQUARES, // the squares of the same three; the number of samples
    BASIC_SUMS,
};
enum {
    SUM_ALBEDO, // and the depth
    SUM_NORMAL, // and the number of samples that have a depth
    FEATURE_SUMS,
};
// A layer's sum is its weighted colour, and the square of its luminance.

static size_t first_layer(const Film *film) {
    return BASIC_SUMS + (film->wants_features ? FEATURE_SUMS : 0);
}

static size_t sums_a_pixel(const Film *film) {
    return first_layer(film) + (film->wants_layers ? LIGHT_LAYERS : 0);
}

// Doubles hold a sum of floats all but exactly, so the order in which passes are added does not show.
static Double4 *pixel_sums(const Film *film, int x, int y) {
    return (Double4 *)film->sums + ((size_t)y * film->width + x) * sums_a_pixel(film);
}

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
    }
    if (film->wants_layers) {
        Double4 *layers = sums + first_layer(film);
        for (int i = 0; i < LIGHT_LAYERS; i++) {
            Vec3 light = sample->light[i] * fraction;
            layers[i] += widen(light, square(color_luminance(light)));
        }
    }
}

static Vec3 narrow(Double4 sum) {
    const float largest = 1e30f;
    return vec3_clamp(__builtin_convertvector(sum, Vec3), -largest, largest);
}

static double sample_count(const Double4 *sums) {
    return MAX(sums[SUM_SQUARES][3], 1);
}

// The first few weights of a filter with negative lobes may add up to nothing.
static double total_weight(const Double4 *sums) {
    return MAX(sums[SUM_COLOR][3], 0.5 * sample_count(sums));
}

static Vec3 develop(const Film *film, Double4 sum, double weight) {
    return transform_vector(&film->sensor, narrow(sum / weight));
}

// The variance of a mean. One sample tells nothing of it, so that is taken to be as uncertain as it is large.
static Double4 variance_of_mean(Double4 sum, Double4 squares, double count) {
    return count > 1 ? (squares - sum * sum / count) / (count * (count - 1)) : squares;
}

Vec3 film_color(const Film *film, int x, int y) {
    const Double4 *sums = pixel_sums(film, x, y);
    return develop(film, sums[SUM_COLOR], total_weight(sums));
}

Vec3 film_variance(const Film *film, int x, int y) {
    const Double4 *sums = pixel_sums(film, x, y);
    Vec3 gain = transform_vector(&film->sensor, vec3_splat(1));
    Vec3 variance = narrow(variance_of_mean(sums[SUM_COLOR], sums[SUM_SQUARES], sample_count(sums)));
    return gain * gain * vec3_max(variance, vec3_splat(0));
}

static void develop_features(const Film *film, int x, int y, Picture *picture) {
    const Double4 *sums = pixel_sums(film, x, y);
    Double4 albedo = sums[BASIC_SUMS + SUM_ALBEDO];
    Double4 normal = sums[BASIC_SUMS + SUM_NORMAL];
    vec3_store(image_pixel(&picture->albedo, x, y), narrow(albedo / sample_count(sums)));
    vec3_store(image_pixel(&picture->normal, x, y), narrow(normal / sample_count(sums)));
    *image_pixel(&picture->depth, x, y) = (float)(albedo[3] / MAX(normal[3], 1));
    *image_pixel(&picture->nearness, x, y) =
        albedo[3] > 0 ? (float)(normal[3] / sample_count(sums) * normal[3] / albedo[3]) : 0;
}

static void develop_layers(const Film *film, int x, int y, Picture *picture) {
    const Double4 *sums = pixel_sums(film, x, y);
    const Double4 *layers = sums + first_layer(film);
    Double4 luminances = {0};
    Double4 squares = {0};
    for (int i = 0; i < LIGHT_LAYERS; i++) {
        vec3_store(image_pixel(&picture->layers[i], x, y), develop(film, layers[i], total_weight(sums)));
        luminances[i] = color_luminance(narrow(layers[i]));
        squares[i] = layers[i][3];
    }
    float gain = color_luminance(transform_vector(&film->sensor, vec3_splat(1)));
    Vec4 variances = narrow(variance_of_mean(luminances, squares, sample_count(sums)));
    variances = gain * gain * vec3_max(variances, vec3_splat(0));
    memcpy(image_pixel(&picture->layer_variance, x, y), &variances, sizeof variances);
}

static Picture picture_create(const Film *film, Arena *arena) {
    Picture picture = {.color = image_create(arena, film->width, film->height, 3),
                       .variance = image_create(arena, film->width, film->height, 3)};
    if (film->wants_features) {
        picture.albedo = image_create(arena, film->width, film->height, 3);
        picture.normal = image_create(arena, film->width, film->height, 3);
        picture.nearness = image_create(arena, film->width, film->height, 1);
        picture.depth = image_create(arena, film->width, film->height, 1);
    }
    if (film->wants_layers) {
        for (int i = 0; i < LIGHT_LAYERS; i++) {
            picture.layers[i] = image_create(arena, film->width, film->height, 3);
        }
        picture.layer_variance = image_create(arena, film->width, film->height, LIGHT_LAYERS);
    }
    return picture;
}

size_t picture_bytes(const Film *film) {
    size_t channels = 6 + (film->wants_features ? 8 : 0) + (film->wants_layers ? 4 * LIGHT_LAYERS : 0);
    return (size_t)film->width * film->height * channels * sizeof(float);
}

Picture film_develop(const Film *film, Arena *arena) {
    Picture picture = picture_create(film, arena);
#pragma omp parallel for
    for (int y = 0; y < film->height; y++) {
        for (int x = 0; x < film->width; x++) {
            vec3_store(image_pixel(&picture.color, x, y), film_color(film, x, y));
            vec3_store(image_pixel(&picture.variance, x, y), film_variance(film, x, y));
            if (film->wants_features) {
                develop_features(film, x, y, &picture);
            }
            if (film->wants_layers) {
                develop_layers(film, x, y, &picture);
            }
        }
    }
    return picture;
}
