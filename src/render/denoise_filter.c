// Non-local means that allow for each pixel's variance (Rousselle, Knaus and Zwicker 2012), held back at the edges of
// the features. The four layers of light are filtered apart, one in each lane of a vector: a clean caustic keeps its
// lines while the noisy light under it is smoothed. Light from surfaces is divided by their albedo meanwhile, so that
// textures stay sharp.
#include "render/denoise.h"

#include "math/color.h"

enum { REACH = 7, PATCH = 1, TILE = 32, PADDED_TILE = TILE + 2 * PATCH, BORDER = REACH + PATCH };

#define LEAST_ALBEDO 0.04f
#define TINY 1e-30f

// For direct, indirect, caustic and in-scattered light: how many deviations apart two patches may be and still mix,
// the radius of the blur in pixels, and whether the light comes from the surface.
static const Vec4 tolerance = {0.7f, 1.2f, 0.6f, 1.0f};
static const Vec4 blur_radius = {3.5f, 6, 3, 6};
static const Vec4 from_surface = {1, 1, 1, 0};

typedef struct Light {
    Vec4 red, green, blue;
} Light;

typedef struct Level {
    Vec4 luminance, variance;
} Level;

typedef struct Features {
    Vec3 albedo, normal;
    float depth, depth_slope;
} Features;

// Each has a border all round, so that the filter need not look where it reads.
typedef struct Planes {
    int width, height;
    ptrdiff_t stride;
    Light *light;
    Level *level;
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
    return 1 + from_surface * (saturate(albedo) + LEAST_ALBEDO - 1);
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
static float depth_slope(const Image *depth, int x, int y) {
    float here = *pixel_near(depth, x, y);
    return minf(fabsf(*pixel_near(depth, x - 1, y) - here), fabsf(*pixel_near(depth, x + 1, y) - here)) +
           minf(fabsf(*pixel_near(depth, x, y - 1) - here), fabsf(*pixel_near(depth, x, y + 1) - here));
}

static void prepare_pixel(const Picture *picture, int x, int y, const Planes *planes) {
    Features features = {vec3_load(pixel_near(&picture->albedo, x, y)), vec3_load(pixel_near(&picture->normal, x, y)),
                         *pixel_near(&picture->depth, x, y), depth_slope(&picture->depth, x, y)};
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
    planes->light[index] = (Light){light.red / divisors(features.albedo[0]), light.green / divisors(features.albedo[1]),
                                   light.blue / divisors(features.albedo[2])};
    planes->level[index] = (Level){luminance / grey, smoothed_variance(picture, x, y) / (grey * grey)};
    planes->features[index] = features;
}

static Planes prepare_planes(const Picture *picture, Arena *arena) {
    Planes planes = {picture->color.width, picture->color.height, picture->color.width + 2 * BORDER};
    size_t count = (size_t)planes.stride * (planes.height + 2 * BORDER);
    planes.light = ARENA_ARRAY(arena, Light, count);
    planes.level = ARENA_ARRAY(arena, Level, count);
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
    const float normal_weight = 12;
    const float albedo_weight = 8;
    const float depth_leeway = 0.03f;
    Vec3 turn = here->normal - there->normal;
    Vec3 tint = here->albedo - there->albedo;
    float step = (here->depth - there->depth) / (pixels * here->depth_slope + depth_leeway * here->depth + TINY);
    return from_surface * vec3_sum(normal_weight * turn * turn + albedo_weight * tint * tint) + 0.5f * step * step;
}

typedef struct Tile {
    int x0, y0, width, height;
    Light sums[TILE][TILE];
    Vec4 weights[TILE][TILE];
    Vec4 row_distances[PADDED_TILE][TILE]; // summed along a patch's rows
} Tile;

static void measure_rows(const Planes *planes, ptrdiff_t offset, Tile *tile) {
    for (int y = 0; y < tile->height + 2 * PATCH; y++) {
        const Level *row = planes->level + plane_index(planes, tile->x0 - PATCH, tile->y0 - PATCH + y);
        Vec4 distances[PADDED_TILE] = {0};
        for (int x = 0; x < tile->width + 2 * PATCH; x++) {
            distances[x] = level_distance(row + x, row + x + offset);
        }
        for (int x = 0; x < tile->width; x++) {
            tile->row_distances[y][x] = distances[x] + distances[x + 1] + distances[x + 2];
        }
    }
}

static void add_neighbours(const Planes *planes, int dx, int dy, Tile *tile) {
    ptrdiff_t offset = dy * planes->stride + dx;
    float pixels = hypotf((float)dx, (float)dy);
    Vec4 by_place = 0.5f * square(pixels) / (blur_radius * blur_radius);
    Vec4 patch_scale = 1 / (square(2 * PATCH + 1) * tolerance * tolerance);
    measure_rows(planes, offset, tile);
    for (int y = 0; y < tile->height; y++) {
        for (int x = 0; x < tile->width; x++) {
            ptrdiff_t here = plane_index(planes, tile->x0 + x, tile->y0 + y);
            Vec4 patch = tile->row_distances[y][x] + tile->row_distances[y + 1][x] + tile->row_distances[y + 2][x];
            Vec4 by_features = feature_distance(&planes->features[here], &planes->features[here + offset], pixels);
            // Beyond this a weight no longer counts, and its products would be slow subnormal numbers.
            const float negligible = 30;
            Vec4 distance = vec3_max(patch * patch_scale, vec3_splat(0)) + by_features + by_place;
            Vec4 weight = vec3_select(distance < negligible, vec3_exp(-distance), vec3_splat(0));
            const Light *light = &planes->light[here + offset];
            tile->sums[y][x].red += weight * light->red;
            tile->sums[y][x].green += weight * light->green;
            tile->sums[y][x].blue += weight * light->blue;
            tile->weights[y][x] += weight;
        }
    }
}

static float add_layers(Vec4 sums, Vec4 weights, float albedo) {
    Vec4 layers = sums / (weights + TINY) * divisors(albedo);
    return vec3_sum(layers) + layers[3];
}

static void filter_tile(const Planes *planes, int x0, int y0, const Image *denoised) {
    Tile tile = {x0, y0, MIN(TILE, planes->width - x0), MIN(TILE, planes->height - y0)};
    for (int dy = -REACH; dy <= REACH; dy++) {
        for (int dx = -REACH; dx <= REACH; dx++) {
            if (dx * dx + dy * dy <= REACH * (REACH + 1)) {
                add_neighbours(planes, dx, dy, &tile);
            }
        }
    }
    for (int y = 0; y < tile.height; y++) {
        for (int x = 0; x < tile.width; x++) {
            Vec3 albedo = planes->features[plane_index(planes, x0 + x, y0 + y)].albedo;
            float *pixel = image_pixel(denoised, x0 + x, y0 + y);
            pixel[0] = add_layers(tile.sums[y][x].red, tile.weights[y][x], albedo[0]);
            pixel[1] = add_layers(tile.sums[y][x].green, tile.weights[y][x], albedo[1]);
            pixel[2] = add_layers(tile.sums[y][x].blue, tile.weights[y][x], albedo[2]);
        }
    }
}

Image denoise_built_in(const Picture *picture, Arena *arena) {
    Image denoised = image_create(arena, picture->color.width, picture->color.height, 3);
    Arena *scratch = arena_create(arena);
    Planes planes = prepare_planes(picture, scratch);
#pragma omp parallel for collapse(2) schedule(dynamic)
    for (int y0 = 0; y0 < planes.height; y0 += TILE) {
        for (int x0 = 0; x0 < planes.width; x0 += TILE) {
            filter_tile(&planes, x0, y0, &denoised);
        }
    }
    arena_destroy(scratch);
    return denoised;
}
