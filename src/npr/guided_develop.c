// Takes the noise out of a trace's light, because a style that thresholds noise turns it into speckle. The filter is
// the edge-avoiding a-trous wavelet (Dammertz et al. 2010), steered by each pixel's variance (Schied et al. 2017).
#include "npr/guided.h"

#include "math/color.h"
#include "npr/raster.h"

enum { LEVELS = 5 };

// How many standard deviations of difference are put down to noise.
static const float SHARP_TOLERANCE = 4, SOFT_TOLERANCE = 8;

// What keeps the filter on one surface.
typedef struct Site {
    Vec3 position, normal;
    float clearness; // the luminance of the throughput; 0 for the background
    float footprint, purity;
    uint32_t object;
} Site;

typedef struct Filter {
    Raster raster; // colours, with the variance of their luminance in the fourth lane
    const Site *sites;
    float tolerance;
    bool is_haze; // follows its own thickness alone, not surfaces
} Filter;

static float likeness(const Filter *filter, const Site *here, const Site *there, int step) {
    if (filter->is_haze) {
        return (0.1f + 0.9f * there->purity) * saturate(1 - 8 * fabsf(here->clearness - there->clearness));
    }
    if (here->object != there->object || here->object == 0) {
        return here->object == there->object ? there->purity : 0;
    }
    float off_plane = fabsf(vec3_dot(there->position - here->position, here->normal));
    float facing = square(square(square(saturate(vec3_dot(here->normal, there->normal)))));
    return there->purity * square(facing) * saturate(1 - off_plane / ((2 + step) * here->footprint));
}

// A few samples say little about a pixel's variance, so its neighbours are asked too.
static float local_variance(const Raster *raster, int x, int y) {
    float sum = 0;
    for (int i = 0; i < 9; i++) {
        sum += raster_at(raster, x + i % 3 - 1, y + i / 3 - 1)[3];
    }
    return sum / 9;
}

static Vec4 filter_pixel(const Filter *filter, int x, int y, int step) {
    const Raster *raster = &filter->raster;
    size_t pixel = (size_t)y * raster->width + x;
    Vec4 sum = raster->pixels[pixel];
    float luminance = color_luminance(sum);
    float sharpness = 1 / (filter->tolerance * sqrtf(local_variance(raster, x, y)) + 1e-12f);
    float variance = sum[3];
    float total = 1;
    for (int i = 0; i < 9; i++) {
        int tap_x = x + (i % 3 - 1) * step;
        int tap_y = y + (i / 3 - 1) * step;
        if (i == 4 || !raster_holds(raster, tap_x, tap_y)) {
            continue;
        }
        size_t tap = (size_t)tap_y * raster->width + tap_x;
        Vec4 value = raster->pixels[tap];
        float weight = (i % 2 ? 0.7f : 0.5f) * likeness(filter, &filter->sites[pixel], &filter->sites[tap], step);
        weight /= square(1 + square(minf((color_luminance(value) - luminance) * sharpness, 1e6f)));
        sum += weight * value;
        variance += square(weight) * value[3];
        total += weight;
    }
    sum /= total;
    sum[3] = variance / square(total);
    return sum;
}

// One sample a pixel has no variance; the spread among neighbours stands in.
static void guess_variance(Raster *raster) {
    for (size_t i = 0; i < raster_area(raster); i++) {
        if (raster->pixels[i][3] > 0) {
            return;
        }
    }
    for (int y = 0; y < raster->height; y++) {
        for (int x = 0; x < raster->width; x++) {
            Vec4 *pixel = raster_row(raster, y) + x;
            Vec4 beside = raster_at(raster, x - 1, y) + raster_at(raster, x + 1, y) + raster_at(raster, x, y - 1) +
                          raster_at(raster, x, y + 1);
            (*pixel)[3] = square(color_luminance(*pixel - beside / 4));
        }
    }
}

// In a penumbra, all of a pixel's few samples may agree by luck.
static void spread_variance(Raster *raster, Raster *spare, Arena *scratch) {
    const float sigma = 1.5f;
    memcpy(spare->pixels, raster->pixels, raster_area(raster) * sizeof(Vec4));
    raster_blur(spare, sigma, scratch);
    for (size_t i = 0; i < raster_area(raster); i++) {
        raster->pixels[i][3] = maxf(raster->pixels[i][3], spare->pixels[i][3]);
    }
}

// Returns the result, which lies in the filter's raster or in `spare`; `spare` becomes the other.
static Raster smooth(Filter filter, Raster *spare, Arena *scratch) {
    guess_variance(&filter.raster);
    raster_despeckle(&filter.raster, 0, spare);
    raster_swap(&filter.raster, spare);
    spread_variance(&filter.raster, spare, scratch);
    for (int level = 0; level < LEVELS; level++) {
#pragma omp parallel for
        for (int y = 0; y < spare->height; y++) {
            for (int x = 0; x < spare->width; x++) {
                raster_row(spare, y)[x] = filter_pixel(&filter, x, y, 1 << level);
            }
        }
        raster_swap(&filter.raster, spare);
    }
    return filter.raster;
}

static const Site *list_sites(const Guides *guides, Arena *arena) {
    size_t area = (size_t)guides->width * guides->height;
    Site *sites = ARENA_ARRAY(arena, Site, area);
#pragma omp parallel for
    for (size_t i = 0; i < area; i++) {
        const GuidePoint *point = &guides->points[i];
        float purity = square(square(point->coverage));
        float clearness = point->material == GUIDE_BACKGROUND ? 0 : color_luminance(point->throughput);
        sites[i] = (Site){point->position, point->normal, clearness, point->footprint, purity, point->object};
    }
    return sites;
}

// In a medium whose density varies, throughput is only an estimate.
void guided_settle(GuidedPicture *guided, Arena *arena) {
    Guides *guides = &guided->guides;
    Arena *scratch = arena_create(arena);
    const Site *sites = list_sites(guides, scratch);
    Raster raster = raster_create(scratch, guides->width, guides->height);
    Raster spare = raster_create(scratch, guides->width, guides->height);
    for (size_t i = 0; i < raster_area(&raster); i++) {
        raster.pixels[i] = guides->points[i].throughput;
        raster.pixels[i][3] = 0;
    }
    raster = smooth((Filter){raster, sites, SOFT_TOLERANCE, false}, &spare, scratch);
    for (size_t i = 0; i < raster_area(&raster); i++) {
        guides->points[i].throughput = raster.pixels[i];
    }
    arena_destroy(scratch);
    guided_round(guided);
}

static Vec3 pixel_reflectance(const Guides *guides, size_t pixel) {
    Vec3 sum = {0};
    size_t index = pixel;
    do {
        const GuidePoint *point = &guides->points[index];
        sum += point->coverage * guided_reflectance(point->albedo, point->throughput);
        index = point->next;
    } while (index);
    return sum;
}

// `layers` has a bit for each LightLayer to add up.
static Raster gather_layers(const GuidedPicture *guided, const Picture *picture, unsigned layers, Arena *arena) {
    Raster raster = raster_create(arena, guided->guides.width, guided->guides.height);
    Vec3 gain = look_gain(&guided->look);
#pragma omp parallel for
    for (size_t i = 0; i < raster_area(&raster); i++) {
        Vec3 scale = layers == 1U << LAYER_INSCATTER ? gain : gain / pixel_reflectance(&guided->guides, i);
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

void guided_develop(GuidedPicture *guided, const Picture *picture, Arena *arena) {
    Guides *guides = &guided->guides;
    Arena *scratch = arena_create(arena);
    const Site *sites = list_sites(guides, scratch);

    Raster spare = raster_create(scratch, guides->width, guides->height);
    Raster sharp = gather_layers(guided, picture, 1U << LAYER_DIRECT | 1U << LAYER_CAUSTIC, scratch);
    Raster soft = gather_layers(guided, picture, 1U << LAYER_INDIRECT, scratch);
    Raster haze = gather_layers(guided, picture, 1U << LAYER_INSCATTER, scratch);
    sharp = smooth((Filter){sharp, sites, SHARP_TOLERANCE, false}, &spare, scratch);
    soft = smooth((Filter){soft, sites, SOFT_TOLERANCE, false}, &spare, scratch);
    haze = smooth((Filter){haze, sites, SOFT_TOLERANCE, true}, &spare, scratch);

    guided->light = ARENA_ARRAY(arena, Vec3, raster_area(&haze));
    guided->haze = arena_copy(arena, haze.pixels, raster_area(&haze) * sizeof(Vec3));
    for (size_t i = 0; i < raster_area(&haze); i++) {
        guided->light[i] = sharp.pixels[i] + soft.pixels[i];
    }
    arena_destroy(scratch);
    guided_round(guided);
}
