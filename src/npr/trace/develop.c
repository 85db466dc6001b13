// Takes the noise out of a trace's light, because a style that thresholds noise turns it into speckle.
#include "npr/trace/guided.h"

#include "image/denoise.h"
#include "math/color.h"
#include "npr/canvas/raster.h"

static DenoiseFeatures features_at(const void *data, size_t pixel) {
    const GuidePoint *point = &((const Guides *)data)->points[pixel];
    bool is_surface = point->material != GUIDE_BACKGROUND;
    return (DenoiseFeatures){.normal = point->normal,
                             .nearness = is_surface ? 1 / maxf(point->depth, 1e-20f) : 0,
                             .clearness = is_surface ? saturate(color_luminance(point->throughput)) : 0,
                             .impurity = 1 - square(square(point->coverage)),
                             .object = point->object};
}

static Image image_of(const Raster *raster) {
    return (Image){raster->width, raster->height, 4, (float *)raster->pixels};
}

// In a medium whose density varies, throughput is only an estimate.
void guided_settle(GuidedPicture *guided, bool is_estimated, Arena *arena) {
    Guides *guides = &guided->guides;
    if (is_estimated) {
        Arena *scratch = arena_create(arena);
        Image image = image_create(scratch, guides->width, guides->height, 3);
        for (size_t i = 0; i < image_area(&image); i++) {
            vec3_store(image.pixels + 3 * i, guides->points[i].throughput);
        }
        denoise_layers(&(DenoiseGuide){image.width, image.height, features_at, guides},
                       &(NoisyLayer){image, .grain = GRAIN_SOFT_TONE}, 1, scratch);
        for (size_t i = 0; i < image_area(&image); i++) {
            guides->points[i].throughput = vec3_load(image.pixels + 3 * i);
        }
        arena_destroy(scratch);
    }
    guided_round(guided);
}

// A clear background adds nothing to a pixel that it shares.
static Vec3 pixel_reflectance(const GuidedPicture *guided, size_t pixel) {
    const Guides *guides = &guided->guides;
    float covered = 0;
    Vec3 sum = {0};
    size_t index = pixel;
    do {
        const GuidePoint *point = &guides->points[index];
        bool counts = point->material != GUIDE_BACKGROUND || !guided->matte.alpha.pixels;
        sum += counts ? point->coverage * guided_reflectance(point->albedo, point->throughput) : vec3_splat(0);
        covered += counts ? point->coverage : 0;
        index = point->next;
    } while (index);
    if (guided->matte.alpha.pixels) {
        return covered > 0 ? sum * (maxf(guided->matte.alpha.pixels[pixel], 0.01f) / covered) : vec3_splat(1);
    }
    return sum;
}

// `layers` has a bit for each LightLayer to add up. The fourth lane is the variance of the luminance.
static Raster gather_layers(const GuidedPicture *guided, const Picture *picture, unsigned layers, Arena *arena) {
    Raster raster = raster_create(arena, guided->guides.width, guided->guides.height);
    Vec3 gain = look_gain(&guided->look);
#pragma omp parallel for
    for (size_t i = 0; i < raster_area(&raster); i++) {
        Vec3 scale = layers == 1U << LAYER_INSCATTER ? gain : gain / pixel_reflectance(guided, i);
        Vec3 sum = {0};
        float variance = 0;
        for (int layer = 0; layer < LIGHT_LAYERS; layer++) {
            if (layers >> layer & 1) {
                sum += vec3_load(picture->layers[layer].pixels + 3 * i);
                variance += picture->layer_variance.pixels[LIGHT_LAYERS * i + layer];
            }
        }
        raster.pixels[i] = vec3_clamp(sum * scale, 0, RASTER_BRIGHTEST);
        float growth = color_luminance(sum) > 0 ? color_luminance(raster.pixels[i]) / color_luminance(sum) : 0;
        raster.pixels[i][3] = clampf(variance * square(growth), 0, square(RASTER_BRIGHTEST));
    }
    return raster;
}

// In a penumbra, all of a pixel's few samples may agree by luck. One sample a pixel has no variance at all.
static NoisyLayer prepare(Raster *raster, Grain grain, Arena *arena) {
    const float sigma = 1.5f;
    Arena *scratch = arena_create(arena);
    Raster spare = raster_create(scratch, raster->width, raster->height);
    raster_despeckle(raster, 0, &spare);
    memcpy(raster->pixels, spare.pixels, raster_area(raster) * sizeof(Vec4));
    raster_blur(&spare, sigma, scratch);
    bool is_known = false;
    for (size_t i = 0; i < raster_area(raster); i++) {
        raster->pixels[i][3] = maxf(raster->pixels[i][3], spare.pixels[i][3]);
        is_known |= raster->pixels[i][3] > 0;
    }
    arena_destroy(scratch);
    return (NoisyLayer){image_of(raster), is_known ? (const float *)raster->pixels + 3 : NULL, 4, grain};
}

void guided_develop(GuidedPicture *guided, const Picture *picture, Halt halt, Arena *arena) {
    Guides *guides = &guided->guides;
    Arena *scratch = arena_create(arena);
    Raster sharp = gather_layers(guided, picture, 1U << LAYER_DIRECT | 1U << LAYER_CAUSTIC, arena);
    Raster soft = gather_layers(guided, picture, 1U << LAYER_INDIRECT, scratch);
    Raster haze = gather_layers(guided, picture, 1U << LAYER_INSCATTER, arena);
    const NoisyLayer layers[] = {prepare(&sharp, GRAIN_TONE, scratch), prepare(&soft, GRAIN_SOFT_TONE, scratch),
                                 prepare(&haze, GRAIN_TONE_HAZE, scratch)};
    denoise_layers(&(DenoiseGuide){guides->width, guides->height, features_at, guides, halt}, layers, COUNT_OF(layers),
                   scratch);
    for (size_t i = 0; i < raster_area(&haze); i++) {
        sharp.pixels[i] += soft.pixels[i];
        haze.pixels[i] /= guided->matte.alpha.pixels ? maxf(guided->matte.alpha.pixels[i], 0.01f) : 1;
    }
    guided->light = sharp.pixels;
    guided->haze = haze.pixels;
    arena_destroy(scratch);
    guided_round(guided);
}

void guided_drop_background(GuidedPicture *guided) {
    GuidePoint *points = guided->guides.points;
    for (size_t pixel = 0; guided->matte.alpha.pixels && pixel < image_area(&guided->color); pixel++) {
        GuidePoint *first = &points[pixel];
        if (first->material == GUIDE_BACKGROUND && first->via == GUIDE_BACKGROUND && first->next) {
            *first = points[first->next];
        }
        float total = first->coverage;
        for (GuidePoint *point = first; point->next;) {
            GuidePoint *next = &points[point->next];
            bool is_clear = next->material == GUIDE_BACKGROUND && next->via == GUIDE_BACKGROUND;
            point->next = is_clear ? next->next : point->next;
            total += is_clear ? 0 : next->coverage;
            point = is_clear ? point : next;
        }
        for (GuidePoint *point = first; point; point = point->next ? &points[point->next] : NULL) {
            point->coverage /= total;
        }
    }
    guided_round(guided);
}
