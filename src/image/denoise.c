// Non-local means that allow for each pixel's variance (Rousselle, Knaus and Zwicker 2012), held back at the edges of
// the features. Four layers are filtered at once but apart, one in each lane of a vector: a clean caustic keeps its
// lines while the noisy light under it is smoothed. The picture goes through in bands, to save memory.
#include "image/denoise.h"

#include "math/color.h"

enum { PATCH = 1, TILE = 32, PADDED_TILE = TILE + 2 * PATCH, BORDER = 18, SWEEPS = 3, AT_ONCE = 4 };
enum { BAND = 192, OVERLAP = 32 }; // the second is how far all sweeps together reach

#define TINY 1e-30f

// Each sweep starts from the last one's result, with its neighbours further apart (Dammertz et al. 2010).
static const struct Sweep {
    int reach, spacing; // their product is less than BORDER
} sweeps[SWEEPS] = {{3, 1}, {3, 3}, {2, 8}};

typedef struct Habit {
    float tolerance;                        // how many deviations apart two patches may be and still mix
    float radii[SWEEPS];                    // of the blur, in pixels; 0 for no such sweep
    float by_albedo;                        // 1 to divide by it
    float normal, albedo, nearness, object; // what differences of each weigh
    float farthest; // that all those come to, so that a speck, which is like nothing near it, still mixes
    float in_haze;  // 1 if they fade with the air's clearness
} Habit;

static const Habit habits[] = {
    [GRAIN_DIRECT] = {0.7f, {2.5f, 3, 2}, 1, 12, 8, 0.5f, 0, 12},
    [GRAIN_INDIRECT] = {1.2f, {3, 6, 8}, 1, 12, 8, 0.5f, 0, 6},
    [GRAIN_CAUSTIC] = {0.7f, {2.5f, 4.5f, 6}, 1, 12, 8, 0.5f, 0, 12},
    [GRAIN_HAZE] = {1.2f, {3, 6, 12}, 0, 0.1f, 0.1f, 0.1f, 0, 4, 1},
    [GRAIN_PLAIN] = {0.7f, {2.5f, 3}},
    [GRAIN_TONE] = {1.3f, {3, 6, 10}, 0, 8, 0, 0.5f, 20, 20},
    [GRAIN_SOFT_TONE] = {3, {3, 8, 16}, 0, 8, 0, 0.5f, 20, 20},
    [GRAIN_TONE_HAZE] = {3, {3, 8, 16}, 0, 0, 0, 0.5f, 0, 8, 1},
};

// The same, with a layer in each lane.
typedef struct Habits {
    Vec4 tolerance, radii[SWEEPS], by_albedo, normal, albedo, nearness, object, farthest, in_haze;
} Habits;

static const float least_albedo = 0.04f;
static const float nearness_leeway = 0.03f;
static const float variance_kept = 1.5f; // neighbours' errors are alike after a sweep, so it gains less than it seems

typedef struct Light {
    Vec4 red, green, blue;
} Light;

typedef struct Level {
    Vec4 luminance, variance;
} Level;

typedef struct Estimate {
    Light *light;
    Level *level;
} Estimate;

typedef struct Features {
    DenoiseFeatures own;
    float nearness_slope;
} Features;

typedef struct Work {
    const DenoiseGuide *guide;
    const NoisyLayer *layers;
    int count;
    Habits habits;
} Work;

// One band. Each has a border all round, so that the filter need not look where it reads.
typedef struct Planes {
    const Work *work;
    int top, width, height;
    ptrdiff_t stride;
    Estimate now, next;
    Features *features;
    Arena *arena;
} Planes;

static ptrdiff_t plane_index(const Planes *planes, int x, int y) {
    return (y + BORDER) * planes->stride + x + BORDER;
}

static int mirrored(int position, int size) {
    int folded = position < 0 ? -position : position;
    return clampi(folded < size ? folded : 2 * size - 2 - folded, 0, size - 1);
}

static size_t pixel_near(const DenoiseGuide *guide, int x, int y) {
    return (size_t)mirrored(y, guide->height) * guide->width + mirrored(x, guide->width);
}

static Vec3 color_at(const Image *image, size_t pixel) {
    return image->channels == 1 ? vec3_splat(image->pixels[pixel]) : vec3_load(image->pixels + pixel * image->channels);
}

// What a channel of each layer is divided by.
static Vec4 divisors(const Work *work, float albedo) {
    return 1 + work->habits.by_albedo * (saturate(albedo) + least_albedo - 1);
}

// The gentler side along each axis, so that an edge passes neither for a slope nor for noise.
static float gentle_step(const float around[5]) {
    return minf(fabsf(around[1] - around[0]), fabsf(around[2] - around[0])) +
           minf(fabsf(around[3] - around[0]), fabsf(around[4] - around[0]));
}

static float own_variance(const Work *work, const NoisyLayer *layer, int x, int y) {
    if (layer->variance) {
        return layer->variance[pixel_near(work->guide, x, y) * layer->variance_stride];
    }
    float around[5];
    for (int i = 0; i < 5; i++) {
        around[i] = color_luminance(
            color_at(&layer->image, pixel_near(work->guide, x + (i == 2) - (i == 1), y + (i == 4) - (i == 3))));
    }
    return 0.5f * square(gentle_step(around));
}

// It leaves the pixel's own variance in the `next` estimate.
static void load_pixel(const Planes *planes, int x, int y) {
    const Work *work = planes->work;
    size_t pixel = pixel_near(work->guide, x, planes->top + y);
    DenoiseFeatures features = work->guide->at ? work->guide->at(work->guide->data, pixel) : (DenoiseFeatures){0};
    Light light = {0};
    Level level = {0};
    for (int i = 0; i < work->count; i++) {
        Vec3 color = color_at(&work->layers[i].image, pixel);
        light.red[i] = color[0];
        light.green[i] = color[1];
        light.blue[i] = color[2];
        level.luminance[i] = color_luminance(color);
        level.variance[i] = own_variance(work, &work->layers[i], x, planes->top + y);
    }
    ptrdiff_t index = plane_index(planes, x, y);
    planes->now.light[index] =
        (Light){light.red / divisors(work, features.albedo[0]), light.green / divisors(work, features.albedo[1]),
                light.blue / divisors(work, features.albedo[2])};
    planes->now.level[index] = planes->next.level[index] = level;
    planes->features[index].own = features;
}

// A pixel whose few samples all missed a light has no variance of its own, but is as uncertain as its neighbours.
static void settle_pixel(const Planes *planes, ptrdiff_t index) {
    Vec4 sum = {0};
    for (int i = 0; i < 9; i++) {
        sum += planes->next.level[index + (i / 3 - 1) * planes->stride + i % 3 - 1].variance;
    }
    Features *at = planes->features + index;
    Vec4 grey = divisors(planes->work, color_luminance(at->own.albedo));
    Level own = planes->next.level[index];
    planes->now.level[index] = (Level){own.luminance / grey, vec3_max(sum / 9, own.variance) / (grey * grey)};
    at->nearness_slope =
        gentle_step((const float[]){at->own.nearness, at[-1].own.nearness, at[1].own.nearness,
                                    at[-planes->stride].own.nearness, at[planes->stride].own.nearness});
}

// For the rows from `first`, with an overlap on both sides.
static Planes load_band(const Work *work, int first, Arena *parent) {
    const DenoiseGuide *guide = work->guide;
    int top = MAX(first - OVERLAP, 0);
    Arena *arena = arena_create(parent);
    Planes planes = {
        work,          top, guide->width, MIN(first + BAND + OVERLAP, guide->height) - top, guide->width + 2 * BORDER,
        .arena = arena};
    size_t count = (size_t)planes.stride * (planes.height + 2 * BORDER);
    planes.now = (Estimate){ARENA_ARRAY(arena, Light, count), ARENA_ARRAY(arena, Level, count)};
    planes.next = (Estimate){ARENA_ARRAY(arena, Light, count), ARENA_ARRAY(arena, Level, count)};
    planes.features = ARENA_ARRAY(arena, Features, count);
#pragma omp parallel for
    for (int y = -BORDER; y < planes.height + BORDER; y++) {
        for (int x = -BORDER; x < planes.width + BORDER; x++) {
            load_pixel(&planes, x, y);
        }
    }
#pragma omp parallel for
    for (int y = 1 - BORDER; y < planes.height + BORDER - 1; y++) {
        for (int x = 1 - BORDER; x < planes.width + BORDER - 1; x++) {
            settle_pixel(&planes, plane_index(&planes, x, y));
        }
    }
    return planes;
}

// The squared difference that noise does not explain, in units of the noise.
static Vec4 level_distance(const Level *here, const Level *there) {
    const float farthest = 1e4f;
    Vec4 difference = here->luminance - there->luminance;
    Vec4 explained = here->variance + vec3_min(here->variance, there->variance);
    Vec4 distance = (difference * difference - explained) / (here->variance + there->variance + TINY);
    return vec3_min(distance, vec3_splat(farthest));
}

static Vec4 feature_distance(const Habits *weights, const Features *from, const DenoiseFeatures *there, float pixels) {
    const DenoiseFeatures *here = &from->own;
    Vec3 turn = here->normal - there->normal;
    Vec3 tint = here->albedo - there->albedo;
    float leeway = pixels * from->nearness_slope + nearness_leeway * maxf(here->nearness, there->nearness);
    float step = (here->nearness - there->nearness) / (leeway + TINY);
    Vec4 distance = weights->normal * vec3_dot(turn, turn) + weights->albedo * vec3_dot(tint, tint) +
                    weights->nearness * step * step +
                    weights->object * (here->object == there->object ? 0.15f * there->impurity : 1);
    return vec3_min(distance, weights->farthest) *
           (1 + weights->in_haze * (maxf(here->clearness, there->clearness) - 1));
}

typedef struct Sums {
    Light light;
    Level level;
    Vec4 weight;
} Sums;

typedef struct Tile {
    int x0, y0, width, height;
    Sums sums[TILE][TILE];
    Vec4 row_distances[PADDED_TILE][TILE]; // summed along a patch's rows
} Tile;

static void measure_rows(const Planes *planes, ptrdiff_t offset, Tile *tile) {
    for (int y = 0; y < tile->height + 2 * PATCH; y++) {
        const Level *row = planes->now.level + plane_index(planes, tile->x0 - PATCH, tile->y0 - PATCH + y);
        Vec4 left = level_distance(row, row + offset);
        Vec4 middle = level_distance(row + 1, row + 1 + offset);
        for (int x = 0; x < tile->width; x++) {
            Vec4 right = level_distance(row + x + 2, row + x + 2 + offset);
            tile->row_distances[y][x] = left + middle + right;
            left = middle;
            middle = right;
        }
    }
}

static void add_neighbour(Sums *sums, Vec4 distance, const Light *light, const Level *level) {
    const float negligible = 20; // beyond this a weight's products would be slow subnormal numbers
    Vec4 weight = vec3_select(distance < negligible, vec3_exp(-distance), vec3_splat(0));
    sums->light.red += weight * light->red;
    sums->light.green += weight * light->green;
    sums->light.blue += weight * light->blue;
    sums->level.luminance += weight * level->luminance;
    sums->level.variance += weight * weight * level->variance;
    sums->weight += weight;
}

static void add_neighbours(const Planes *planes, int sweep, int dx, int dy, Tile *tile) {
    const Habits weights = planes->work->habits;
    ptrdiff_t offset = dy * planes->stride + dx;
    float pixels = hypotf((float)dx, (float)dy);
    Vec4 by_place = 0.5f * square(pixels) / (weights.radii[sweep] * weights.radii[sweep] + 1e-3f);
    Vec4 patch_scale = 1 / (square(2 * PATCH + 1) * weights.tolerance * weights.tolerance);
    measure_rows(planes, offset, tile);
    for (int y = 0; y < tile->height; y++) {
        for (int x = 0; x < tile->width; x++) {
            ptrdiff_t here = plane_index(planes, tile->x0 + x, tile->y0 + y);
            ptrdiff_t there = here + offset;
            Vec4 patch = tile->row_distances[y][x] + tile->row_distances[y + 1][x] + tile->row_distances[y + 2][x];
            Vec4 by_features =
                planes->work->guide->at && offset
                    ? feature_distance(&weights, &planes->features[here], &planes->features[there].own, pixels)
                    : vec3_splat(0);
            add_neighbour(&tile->sums[y][x], vec3_max(patch * patch_scale, vec3_splat(0)) + by_features + by_place,
                          &planes->now.light[there], &planes->now.level[there]);
        }
    }
}

static void sweep_tile(const Planes *planes, int number, int x0, int y0) {
    const struct Sweep *sweep = &sweeps[number];
    Tile tile = {x0, y0, MIN(TILE, planes->width - x0), MIN(TILE, planes->height - y0)};
    for (int dy = -sweep->reach; dy <= sweep->reach; dy++) {
        for (int dx = -sweep->reach; dx <= sweep->reach; dx++) {
            if (dx * dx + dy * dy <= sweep->reach * (sweep->reach + 1)) {
                add_neighbours(planes, number, dx * sweep->spacing, dy * sweep->spacing, &tile);
            }
        }
    }
    for (int y = 0; y < tile.height; y++) {
        for (int x = 0; x < tile.width; x++) {
            const Sums *sums = &tile.sums[y][x];
            Vec4 fraction = 1 / (sums->weight + TINY);
            ptrdiff_t index = plane_index(planes, x0 + x, y0 + y);
            planes->next.light[index] =
                (Light){sums->light.red * fraction, sums->light.green * fraction, sums->light.blue * fraction};
            planes->next.level[index] =
                (Level){sums->level.luminance * fraction, variance_kept * sums->level.variance * fraction * fraction};
        }
    }
}

static void run_sweep(const Planes *planes, int sweep) {
#pragma omp parallel for collapse(2) schedule(dynamic)
    for (int y0 = 0; y0 < planes->height; y0 += TILE) {
        for (int x0 = 0; x0 < planes->width; x0 += TILE) {
            if (!halt_is_due(planes->work->guide->halt)) {
                sweep_tile(planes, sweep, x0, y0);
            }
        }
    }
#pragma omp parallel for
    for (int y = -BORDER; y < planes->height + BORDER; y++) {
        for (int x = -BORDER; x < planes->width + BORDER; x++) {
            ptrdiff_t inside = plane_index(planes, mirrored(x, planes->width), mirrored(y, planes->height));
            planes->now.light[plane_index(planes, x, y)] = planes->next.light[inside];
            planes->now.level[plane_index(planes, x, y)] = planes->next.level[inside];
        }
    }
}

// The band's rows, as the layers should have them: four colours a pixel.
static const Light *filter_band(const Work *work, int first, Arena *arena) {
    Planes planes = load_band(work, first, arena);
    for (int sweep = 0; sweep < SWEEPS; sweep++) {
        Vec4 radii = work->habits.radii[sweep];
        if (vec3_sum(radii) + radii[3] > 0 && !halt_is_due(work->guide->halt)) {
            run_sweep(&planes, sweep);
        }
    }
    int rows = MIN((int)BAND, work->guide->height - first);
    Light *result = ARENA_ARRAY(arena, Light, (size_t)rows * planes.width);
    for (size_t i = 0; i < (size_t)rows * planes.width; i++) {
        ptrdiff_t index = plane_index(&planes, (int)(i % planes.width), first - planes.top + (int)(i / planes.width));
        Light light = planes.now.light[index];
        Vec3 albedo = planes.features[index].own.albedo;
        result[i] = (Light){light.red * divisors(work, albedo[0]), light.green * divisors(work, albedo[1]),
                            light.blue * divisors(work, albedo[2])};
    }
    arena_destroy(planes.arena);
    return result;
}

static void store_band(const Work *work, int first, const Light *result) {
    size_t width = work->guide->width, count = width * MIN((int)BAND, work->guide->height - first);
    for (int k = 0; k < work->count; k++) {
        const Image *image = &work->layers[k].image;
        for (size_t i = 0; i < count; i++) {
            const float color[] = {result[i].red[k], result[i].green[k], result[i].blue[k]};
            memcpy(image->pixels + (first * width + i) * image->channels, color,
                   MIN(image->channels, 3) * sizeof(float));
        }
    }
}

static Habits habits_of(const NoisyLayer *layers, int count) {
    Habits all;
    for (int lane = 0; lane < AT_ONCE; lane++) {
        const float *from = (const float *)&habits[layers[MIN(lane, count - 1)].grain];
        for (size_t i = 0; i < sizeof(Habit) / sizeof(float); i++) {
            ((Vec4 *)&all)[i][lane] = from[i];
        }
    }
    return all;
}

// A band is stored only when the next has read its overlap.
void denoise_layers(const DenoiseGuide *guide, const NoisyLayer *layers, int count, Arena *arena) {
    for (; count > 0 && !halt_is_due(guide->halt); layers += AT_ONCE, count -= AT_ONCE) {
        Work work = {guide, layers, MIN(count, (int)AT_ONCE), habits_of(layers, count)};
        Arena *earlier = NULL;
        const Light *waiting = NULL;
        for (int first = 0; first < guide->height + BAND; first += BAND) {
            Arena *own = first < guide->height ? arena_create(arena) : NULL;
            const Light *result = own ? filter_band(&work, first, own) : NULL;
            if (waiting) {
                store_band(&work, first - BAND, waiting);
            }
            arena_destroy(earlier);
            earlier = own;
            waiting = result;
        }
    }
}
