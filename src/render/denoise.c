#include "render/denoise.h"

#include "image/denoise.h"
#include "render/glints.h"
#include "render/silhouettes.h"

static DenoiseFeatures features_at(const void *data, size_t pixel) {
    const Picture *picture = data;
    const float *doubts = picture->doubts.pixels + DOUBTS * pixel;
    return (DenoiseFeatures){vec3_load(picture->albedo.pixels + 3 * pixel),
                             vec3_load(picture->normal.pixels + 3 * pixel), doubts[DOUBT_NEARNESS],
                             doubts[DOUBT_CLEARNESS]};
}

static DenoiseGuide guide_of(const Picture *picture, Halt halt) {
    return (DenoiseGuide){picture->color.width, picture->color.height, features_at, picture, halt};
}

// Behind glass, out of focus and in motion the features are noisy too, and would pass their noise on.
static void denoise_features(Picture *picture, Halt halt, Arena *arena) {
    Arena *scratch = arena_create(arena);
    Image nearness = image_create(scratch, picture->color.width, picture->color.height, 1);
    float *variance = ARENA_ARRAY(scratch, float, image_area(&nearness));
    for (size_t i = 0; i < image_area(&nearness); i++) { // depth is in doubt where the normal is
        const float *doubts = picture->doubts.pixels + DOUBTS * i;
        nearness.pixels[i] = doubts[DOUBT_NEARNESS];
        variance[i] = doubts[DOUBT_NORMAL] * square(doubts[DOUBT_NEARNESS]) * 3;
    }
    const NoisyLayer layers[] = {{picture->albedo, picture->doubts.pixels + DOUBT_ALBEDO, DOUBTS, GRAIN_PLAIN},
                                 {picture->normal, picture->doubts.pixels + DOUBT_NORMAL, DOUBTS, GRAIN_PLAIN},
                                 {nearness, variance, 1, GRAIN_PLAIN}};
    denoise_layers(&(DenoiseGuide){nearness.width, nearness.height, .halt = halt}, layers, COUNT_OF(layers), scratch);
    for (size_t i = 0; i < image_area(&nearness); i++) {
        picture->doubts.pixels[DOUBTS * i + DOUBT_NEARNESS] = nearness.pixels[i];
    }
    arena_destroy(scratch);
}

static void denoise_light(Picture *picture, Halt halt, Arena *arena) {
    NoisyLayer layers[LIGHT_LAYERS];
    static const Grain grains[] = {[LAYER_DIRECT] = GRAIN_DIRECT,
                                   [LAYER_INDIRECT] = GRAIN_INDIRECT,
                                   [LAYER_CAUSTIC] = GRAIN_CAUSTIC,
                                   [LAYER_INSCATTER] = GRAIN_HAZE};
    for (int i = 0; i < LIGHT_LAYERS; i++) {
        layers[i] = (NoisyLayer){picture->layers[i], picture->layer_variance.pixels + i, LIGHT_LAYERS, grains[i]};
    }
    DenoiseGuide guide = guide_of(picture, halt);
    denoise_layers(&guide, layers, LIGHT_LAYERS, arena);
}

static void denoise_aovs(Picture *picture, const Aovs *aovs, Halt halt, Arena *arena) {
    NoisyLayer layers[MOST_AOVS];
    int count = 0;
    if (aovs->is_transparent) {
        layers[count++] = (NoisyLayer){picture->matte.alpha, .grain = GRAIN_PLAIN};
    }
    if (aovs->has_catcher) {
        layers[count++] = (NoisyLayer){picture->matte.shadow, .grain = GRAIN_PLAIN};
        layers[count++] = (NoisyLayer){picture->shade, .grain = GRAIN_TONE};
        layers[count++] = (NoisyLayer){picture->matte.caught, .grain = GRAIN_TONE};
    }
    for (int i = 0; i < aovs->group_count; i++) {
        layers[count++] = (NoisyLayer){picture->groups[i], .grain = GRAIN_INDIRECT};
    }
    for (int i = 0; aovs->has_lobes && i < LOBE_LAYERS; i++) {
        layers[count++] = (NoisyLayer){picture->lobes[i], .grain = i == AOV_DIFFUSE  ? GRAIN_INDIRECT
                                                                   : i == AOV_VOLUME ? GRAIN_HAZE
                                                                                     : GRAIN_TONE};
    }
    DenoiseGuide guide = guide_of(picture, halt);
    denoise_layers(&guide, layers, count, arena);
}

void denoise_built_in(Picture *picture, const Aovs *aovs, Halt halt, Arena *arena) {
    Glints glints = glints_take(picture, arena);
    denoise_features(picture, halt, arena);
    denoise_light(picture, halt, arena);
    denoise_aovs(picture, aovs, halt, arena);
    glints_put_back(&glints);
    const Image *layers = picture->layers;
    for (size_t i = 0; i < 3 * image_area(&picture->color); i++) {
        picture->color.pixels[i] =
            (layers[0].pixels[i] + layers[1].pixels[i]) + (layers[2].pixels[i] + layers[3].pixels[i]);
    }
    silhouettes_mend(picture, arena);
    picture_apportion(&picture->color, picture->layers, LIGHT_LAYERS);
}

void denoise_picture(Picture *picture, const Aovs *aovs, float gain, Arena *arena, Diag *diag) {
    Image denoised;
    bool has_oidn = denoise_with_oidn(picture, gain, arena, diag, &denoised);
    diag_note(diag, NO_PLACE,
              has_oidn ? "denoised with Open Image Denoise"
                       : "denoised with the built-in filter, as Open Image Denoise 2 is not at hand");
    denoise_built_in(picture, aovs, (Halt){0}, arena);
    if (has_oidn) {
        picture->color = denoised;
        picture_apportion(&picture->color, picture->layers, LIGHT_LAYERS);
    }
}
