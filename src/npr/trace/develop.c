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

// The sea's caustics are a pattern on the sunlight, whose mean changes only slowly. So that mean, where the sun
// reaches, tells the pattern from the shadows.
static float *mean_sunlight(const GuidedPicture *guided, const Picture *picture, Arena *arena) {
    const GuidePoint *points = guided->guides.points;
    size_t area = image_area(&guided->color);
    bool has_sun = false;
    for (size_t i = 0; i < area && !has_sun; i++) {
        has_sun = points[i].sunlit > 0;
    }
    if (!has_sun) {
        return NULL;
    }
    Arena *scratch = arena_create(arena);
    Raster sums = gather_layers(guided, picture, 1U << LAYER_CAUSTIC, scratch);
    for (size_t i = 0; i < area; i++) {
        float clear = color_luminance(points[i].throughput) * minf(color_luminance(points[i].albedo), 0.2f);
        sums.pixels[i] =
            points[i].sunlit > 0 ? vec3(color_luminance(sums.pixels[i]), points[i].sunlit, 0) * clear : vec3_splat(0);
    }
    raster_blur(&sums, 0.06f * (float)MAX(guided->window.full_height, guided->color.height), scratch);
    float *means = ARENA_ARRAY(arena, float, area);
    for (size_t i = 0; i < area; i++) {
        means[i] = points[i].sunlit * sums.pixels[i][0] / maxf(sums.pixels[i][1], 1e-12f);
    }
    arena_destroy(scratch);
    return means;
}

void guided_develop(GuidedPicture *guided, const Picture *picture, Halt halt, Arena *arena) {
    Guides *guides = &guided->guides;
    Arena *scratch = arena_create(arena);
    Raster sharp = gather_layers(guided, picture, 1U << LAYER_DIRECT | 1U << LAYER_CAUSTIC, arena);
    Raster soft = gather_layers(guided, picture, 1U << LAYER_INDIRECT, scratch);
    Raster haze = gather_layers(guided, picture, 1U << LAYER_INSCATTER, arena);
    const float *sunlight = mean_sunlight(guided, picture, scratch);
    Raster other = sunlight ? gather_layers(guided, picture, 1U << LAYER_DIRECT, scratch) : (Raster){0};
    const NoisyLayer layers[] = {prepare(&sharp, GRAIN_TONE, scratch), prepare(&soft, GRAIN_SOFT_TONE, scratch),
                                 prepare(&haze, GRAIN_TONE_HAZE, scratch),
                                 sunlight ? prepare(&other, GRAIN_TONE, scratch) : (NoisyLayer){.grain = GRAIN_TONE}};
    denoise_layers(&(DenoiseGuide){guides->width, guides->height, features_at, guides, halt}, layers, sunlight ? 4 : 3,
                   scratch);
    for (size_t i = 0; i < raster_area(&haze); i++) {
        sharp.pixels[i] += soft.pixels[i];
        float calm = sunlight && guides->points[i].sunlit > 0
                         ? sunlight[i] + color_luminance(soft.pixels[i] + other.pixels[i])
                         : 0;
        sharp.pixels[i][3] = calm > 0 ? clampf(color_luminance(sharp.pixels[i]) / calm, 0.05f, 20) : 1;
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

GuidedPicture guided_copy_meter(const GuidedPicture *meter, Arena *arena) {
    GuidedPicture copy = *meter;
    Guides *guides = &copy.guides;
    copy.color = image_copy(&meter->color, arena);
    copy.light = arena_copy(arena, meter->light, image_area(&copy.color) * sizeof(Vec4));
    copy.haze = arena_copy(arena, meter->haze, image_area(&copy.color) * sizeof(Vec3));
    guides->points = arena_copy(arena, guides->points, guides->point_count * sizeof(GuidePoint));
    guides->materials = arena_copy(arena, guides->materials, guides->material_count * sizeof(GuideMaterial));
    for (GuideMaterial *m = guides->materials; m < guides->materials + guides->material_count; m++) {
        *m = (GuideMaterial){arena_format(arena, "%s", m->name), arena_format(arena, "%s", m->group),
                             arena_format(arena, "%s", m->shape), arena_format(arena, "%s", m->instance)};
    }
    return copy;
}
