// Turns a film's sums into pictures.
#include "camera/film_sums.h"

#include "math/color.h"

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

// A channel that no light has is as dark as the rest.
static Vec3 catcher_shade(const Double4 *cells) {
    Vec3 lit = narrow(cells[AOV_LIT]), open = narrow(cells[AOV_OPEN]);
    float mean = vec3_sum(open) > 0 ? vec3_sum(lit) / vec3_sum(open) : 1;
    return vec3_clamp(1 - vec3_select(open > 0, lit / open, vec3_splat(mean)), 0, 1);
}

// A catcher is black, so its penumbra would otherwise pass for clean.
static Vec3 catcher_variance(const Film *film, const Double4 *sums) {
    const float as_if_grey = 0.02f;
    Vec3 shade = film->aovs.has_catcher ? catcher_shade(sums + first_aov(film)) : vec3_splat(0);
    return as_if_grey * shade * (1 - shade) / (float)sample_count(sums);
}

Vec3 film_variance(const Film *film, int x, int y) {
    const Double4 *sums = pixel_sums(film, x, y);
    Vec3 gain = transform_vector(&film->sensor, vec3_splat(1));
    Vec3 variance = narrow(variance_of_mean(sums[SUM_COLOR], sums[SUM_SQUARES], sample_count(sums)));
    return gain * gain * vec3_max(variance, vec3_splat(0)) + catcher_variance(film, sums);
}

static void develop_features(const Film *film, int x, int y, Picture *picture) {
    const Double4 *sums = pixel_sums(film, x, y);
    Double4 albedo = sums[BASIC_SUMS + SUM_ALBEDO];
    Double4 normal = sums[BASIC_SUMS + SUM_NORMAL];
    vec3_store(image_pixel(&picture->albedo, x, y), narrow(albedo / sample_count(sums)));
    vec3_store(image_pixel(&picture->normal, x, y), narrow(normal / sample_count(sums)));
    double count = sample_count(sums);
    Double4 doubt = sums[BASIC_SUMS + SUM_DOUBT];
    *image_pixel(&picture->depth, x, y) = normal[3] > 0 ? (float)(albedo[3] / normal[3]) : SKY_DEPTH;
    float *doubts = image_pixel(&picture->doubts, x, y);
    Vec3 mean_normal = narrow(normal / count);
    double freedom = count > 1 ? 1 / (count - 1) : 0;
    doubts[DOUBT_ALBEDO] =
        (float)(MAX(doubt[0] / count - square(color_luminance(narrow(albedo / count))), 0) * freedom);
    doubts[DOUBT_NORMAL] = (float)(MAX(normal[3] / count - vec3_dot(mean_normal, mean_normal) - 1e-5, 0) / 3 * freedom);
    doubts[DOUBT_CLEARNESS] = (float)(doubt[1] / count);
    doubts[DOUBT_NEARNESS] = albedo[3] > 0 ? (float)(normal[3] / count * normal[3] / albedo[3]) : 0;
}

// Until the picture is finished, the matte's `shadow` is the fraction of the pixel that the catcher covers.
static void develop_aovs(const Film *film, int x, int y, Picture *picture) {
    const Aovs *aovs = &film->aovs;
    const Double4 *sums = pixel_sums(film, x, y), *cells = sums + first_aov(film);
    double weight = total_weight(sums);
    Vec3 cover = aovs_first_group(aovs) > 0 && cells[0][COVER_STARTED] > 0 ? narrow(cells[0] / cells[0][COVER_STARTED])
                                                                           : vec3_splat(0);
    if (aovs->is_transparent) {
        *image_pixel(&picture->matte.alpha, x, y) = saturate(1 - cover[COVER_CLEAR] - cover[COVER_CAUGHT]);
    }
    if (aovs->has_catcher) {
        *image_pixel(&picture->matte.shadow, x, y) = saturate(cover[COVER_CAUGHT]);
        vec3_store(image_pixel(&picture->shade, x, y), catcher_shade(cells));
        vec3_store(image_pixel(&picture->matte.caught, x, y), develop(film, cells[AOV_CAUGHT], weight));
        vec3_store(image_pixel(&picture->behind, x, y), develop(film, cells[AOV_BEHIND], weight));
    }
    for (int i = 0; i < aovs->group_count; i++) {
        vec3_store(image_pixel(&picture->groups[i], x, y), develop(film, cells[aovs_first_group(aovs) + i], weight));
    }
    for (int i = 0; aovs->has_lobes && i < LOBE_LAYERS; i++) {
        vec3_store(image_pixel(&picture->lobes[i], x, y), develop(film, cells[aovs_first_lobe(aovs) + i], weight));
    }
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
    Picture picture = {.color = image_create(arena, film->width, film->height, 3)};
    if (film->wants_features) {
        picture.albedo = image_create(arena, film->width, film->height, 3);
        picture.normal = image_create(arena, film->width, film->height, 3);
        picture.doubts = image_create(arena, film->width, film->height, DOUBTS);
        picture.depth = image_create(arena, film->width, film->height, 1);
    }
    if (film->wants_layers) {
        for (int i = 0; i < LIGHT_LAYERS; i++) {
            picture.layers[i] = image_create(arena, film->width, film->height, 3);
        }
        picture.layer_variance = image_create(arena, film->width, film->height, LIGHT_LAYERS);
    }
    const Aovs *aovs = &film->aovs;
    if (aovs->is_transparent) {
        picture.matte.alpha = image_create(arena, film->width, film->height, 1);
    }
    if (aovs->has_catcher) {
        picture.matte.shadow = image_create(arena, film->width, film->height, 1);
        picture.matte.caught = image_create(arena, film->width, film->height, 3);
        picture.shade = image_create(arena, film->width, film->height, 3);
        picture.behind = image_create(arena, film->width, film->height, 3);
    }
    for (int i = 0; i < aovs->group_count; i++) {
        picture.groups[i] = image_create(arena, film->width, film->height, 3);
    }
    for (int i = 0; aovs->has_lobes && i < LOBE_LAYERS; i++) {
        picture.lobes[i] = image_create(arena, film->width, film->height, 3);
    }
    return picture;
}

size_t picture_bytes(const Film *film) {
    size_t channels = 3 + (film->wants_features ? 7 + DOUBTS : 0) + 3 * aovs_count(&film->aovs) +
                      (film->wants_layers ? 4 * LIGHT_LAYERS : 0);
    return (size_t)film->width * film->height * channels * sizeof(float);
}

Picture film_develop(const Film *film, Arena *arena) {
    Picture picture = picture_create(film, arena);
#pragma omp parallel for
    for (int y = 0; y < film->height; y++) {
        for (int x = 0; x < film->width; x++) {
            vec3_store(image_pixel(&picture.color, x, y), film_color(film, x, y));

            if (film->wants_features) {
                develop_features(film, x, y, &picture);
            }
            if (film->wants_layers) {
                develop_layers(film, x, y, &picture);
            }
            develop_aovs(film, x, y, &picture);
        }
    }
    return picture;
}
