// Non-local means that allow for each pixel's variance (Rousselle, Knaus and Zwicker 2012), held back at the edges of
// the features. The four layers of light are filtered apart, one in each lane of a vector: a clean caustic keeps its
// lines while the noisy light under it is smoothed. Light from surfaces is divided by their albedo meanwhile, so that
// textures stay sharp.
#include "render/denoise.h"

#include "math/color.h"

enum { PATCH = 1, TILE = 32, PADDED_TILE = TILE + 2 * PATCH, BORDER = 22 };

#define TINY 1e-30f

// Each sweep starts from the last one's result, with its neighbours further apart (Dammertz et al. 2010).
// The lanes are direct, indirect, caustic and in-scattered light.
typedef struct Sweep {
    int reach, spacing; // their product is less than BORDER
    Vec4 tolerance;     // how many deviations apart two patches may be and still mix
    Vec4 radius;        // of the blur, in pixels
} Sweep;

static const Sweep sweeps[] = {
    {3, 1, {0.7f, 1.2f, 0.6f, 1.2f}, {2.5f, 3, 2, 3}},
    {3, 3, {0.7f, 1.2f, 0.6f, 1.2f}, {3, 6, 2, 6}},
    {2, 8, {0.7f, 1.2f, 0.6f, 1.2f}, {2, 8, 2, 12}},
};

static const Vec4 from_surface = {1, 1, 1, 0};
static const Vec4 normal_weight = {12, 12, 12, 0.1f};
static const Vec4 albedo_weight = {8, 8, 8, 0.1f};
static const Vec4 nearness_weight = {0.5f, 0.5f, 0.5f, 0.1f};
static const Vec4 farthest_features = {12, 6, 12, 4}; // so that a speck, which is like nothing near it, still mixes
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
    Vec3 albedo, normal;
    float nearness, nearness_slope; // unlike depth, this tells a pixel on a silhouette from a full one
} Features;

// Each has a border all round, so that the filter need not look where it reads.
typedef struct Planes {
    int width, height;
    ptrdiff_t stride;
    Estimate now, next;
    Features *features;
} Planes;

static ptrdiff_t plane_index(const Planes *planes, int x, int y) {
    return (y + BORDER) * planes->stride + x + BORDER;
}

static int mirrored(int position, int size) {
    int folded = position < 0 ? -position : position;
    return clampi(folded < size ? folded : 2 * size - 2 - folded, 0, size - 1);
}

static const float *pixel_near(const Image *image, int x, int y) {
    return image_pixel(image, mirrored(x, image->width), mirrored(y, image->height));
}

// What a channel of each layer is divided by.
static Vec4 divisors(float albedo) {
    return 1 + from_surface * (saturate(albedo) + least_albedo - 1);
}

// A pixel whose few samples all missed a light has no variance of its own, but is as uncertain as its neighbours.
static Vec4 smoothed_variance(const Picture *picture, int x, int y) {
    Vec4 sum = {0};
    for (int dy = -1; dy <= 1; dy++) {
        for (int dx = -1; dx <= 1; dx++) {
            sum += vec3_load_padded(pixel_near(&picture->layer_variance, x + dx, y + dy));
        }
    }
    return vec3_max(sum / 9, vec3_load_padded(pixel_near(&picture->layer_variance, x, y)));
}

// The gentler side along each axis, so that an edge does not pass for a slope.
static float nearness_slope(const Image *nearness, int x, int y) {
    float here = *pixel_near(nearness, x, y);
    return minf(fabsf(*pixel_near(nearness, x - 1, y) - here), fabsf(*pixel_near(nearness, x + 1, y) - here)) +
           minf(fabsf(*pixel_near(nearness, x, y - 1) - here), fabsf(*pixel_near(nearness, x, y + 1) - here));
}

static void prepare_pixel(const Picture *picture, int x, int y, const Planes *planes) {
    Features features = {vec3_load(pixel_near(&picture->albedo, x, y)), vec3_load(pixel_near(&picture->normal, x, y)),
                         *pixel_near(&picture->nearness, x, y), nearness_slope(&picture->nearness, x, y)};
    Light light;
    Vec4 luminance;
    for (int layer = 0; layer < LIGHT_LAYERS; layer++) {
        Vec3 color = vec3_load(pixel_near(&picture->layers[layer], x, y));
        light.red[layer] = color[0];
        light.green[layer] = color[1];
        light.blue[layer] = color[2];
        luminance[layer] = color_luminance(color);
    }
    Vec4 grey = divisors(color_luminance(features.albedo));
    ptrdiff_t index = plane_index(planes, x, y);
    planes->now.light[index] =
        (Light){light.red / divisors(features.albedo[0]), light.green / divisors(features.albedo[1]),
                light.blue / divisors(features.albedo[2])};
    planes->now.level[index] = (Level){luminance / grey, smoothed_variance(picture, x, y) / (grey * grey)};
    planes->features[index] = features;
}

static Planes prepare_planes(const Picture *picture, Arena *arena) {
    Planes planes = {picture->color.width, picture->color.height, picture->color.width + 2 * BORDER};
    size_t count = (size_t)planes.stride * (planes.height + 2 * BORDER);
    planes.now = (Estimate){ARENA_ARRAY(arena, Light, count), ARENA_ARRAY(arena, Level, count)};
    planes.next = (Estimate){ARENA_ARRAY(arena, Light, count), ARENA_ARRAY(arena, Level, count)};
    planes.features = ARENA_ARRAY(arena, Features, count);
#pragma omp parallel for
    for (int y = -BORDER; y < planes.height + BORDER; y++) {
        for (int x = -BORDER; x < planes.width + BORDER; x++) {
            prepare_pixel(picture, x, y, &planes);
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

static Vec4 feature_distance(const Features *here, const Features *there, float pixels) {
    Vec3 turn = here->normal - there->normal;
    Vec3 tint = here->albedo - there->albedo;
    float leeway = pixels * here->nearness_slope + nearness_leeway * maxf(here->nearness, there->nearness);
    float step = (here->nearness - there->nearness) / (leeway + TINY);
    Vec4 distance =
        normal_weight * vec3_dot(turn, turn) + albedo_weight * vec3_dot(tint, tint) + nearness_weight * step * step;
    return vec3_min(distance, farthest_features);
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

static void add_neighbours(const Planes *planes, const Sweep *sweep, int dx, int dy, Tile *tile) {
    ptrdiff_t offset = dy * planes->stride + dx;
    float pixels = hypotf((float)dx, (float)dy);
    Vec4 by_place = 0.5f * square(pixels) / (sweep->radius * sweep->radius);
    Vec4 patch_scale = 1 / (square(2 * PATCH + 1) * sweep->tolerance * sweep->tolerance);
    measure_rows(planes, offset, tile);
    for (int y = 0; y < tile->height; y++) {
        for (int x = 0; x < tile->width; x++) {
            ptrdiff_t here = plane_index(planes, tile->x0 + x, tile->y0 + y);
            ptrdiff_t there = here + offset;
            Vec4 patch = tile->row_distances[y][x] + tile->row_distances[y + 1][x] + tile->row_distances[y + 2][x];
            Vec4 by_features = feature_distance(&planes->features[here], &planes->features[there], pixels);
            add_neighbour(&tile->sums[y][x], vec3_max(patch * patch_scale, vec3_splat(0)) + by_features + by_place,
                          &planes->now.light[there], &planes->now.level[there]);
        }
    }
}

static void sweep_tile(const Planes *planes, const Sweep *sweep, int x0, int y0) {
    Tile tile = {x0, y0, MIN(TILE, planes->width - x0), MIN(TILE, planes->height - y0)};
    for (int dy = -sweep->reach; dy <= sweep->reach; dy++) {
        for (int dx = -sweep->reach; dx <= sweep->reach; dx++) {
            if (dx * dx + dy * dy <= sweep->reach * (sweep->reach + 1)) {
                add_neighbours(planes, sweep, dx * sweep->spacing, dy * sweep->spacing, &tile);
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

static void run_sweep(Planes *planes, const Sweep *sweep) {
#pragma omp parallel for collapse(2) schedule(dynamic)
    for (int y0 = 0; y0 < planes->height; y0 += TILE) {
        for (int x0 = 0; x0 < planes->width; x0 += TILE) {
            sweep_tile(planes, sweep, x0, y0);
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

static float add_layers(Vec4 light, float albedo) {
    Vec4 layers = light * divisors(albedo);
    return vec3_sum(layers) + layers[3];
}

Image denoise_built_in(const Picture *picture, Arena *arena) {
    Image denoised = image_create(arena, picture->color.width, picture->color.height, 3);
    Arena *scratch = arena_create(arena);
    Planes planes = prepare_planes(picture, scratch);
    for (size_t i = 0; i < COUNT_OF(sweeps); i++) {
        run_sweep(&planes, &sweeps[i]);
    }
    for (int y = 0; y < planes.height; y++) {
        for (int x = 0; x < planes.width; x++) {
            const Light *light = &planes.now.light[plane_index(&planes, x, y)];
            Vec3 albedo = planes.features[plane_index(&planes, x, y)].albedo;
            vec3_store(image_pixel(&denoised, x, y),
                       vec3(add_layers(light->red, albedo[0]), add_layers(light->green, albedo[1]),
                            add_layers(light->blue, albedo[2])));
        }
    }
    arena_destroy(scratch);
    return denoised;
}
