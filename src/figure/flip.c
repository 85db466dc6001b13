// FLIP (Andersson et al. 2020), and its form for high dynamic range (Andersson et al. 2021), with the papers'
// constants.
#include "figure/metrics.h"

#include "math/spectrum.h"
#include "npr/canvas/canvas.h"

#include <string.h>

// 3,840 pixels over 0.7 m, seen from as far.
static const float PIXELS_A_DEGREE = 67.0206f;

enum { REACH = 10, FEATURE_REACH = 9, TAPS = 2 * REACH + 1, MOST_EXPOSURES = 64 };

// Four filters, one in each lane. Each pair gives a kernel that is their product.
typedef struct Kernels {
    Vec4 color[TAPS];              // luminance, red-green, and the two Gaussians of blue-yellow
    Vec4 across[TAPS], down[TAPS]; // edges along x and y, then points
    float blue_fraction;           // of the first of those two
    float farthest;                // the distance from green to blue
} Kernels;

static Vec3 over_white(Vec3 rgb) {
    return color_to_xyz(rgb) / color_to_xyz(vec3_splat(1));
}

// CIELAB, with less colour where it is dark (Hunt's effect).
static Vec3 to_lab(Vec3 rgb) {
    const float knee = 6.0f / 29;
    Vec3 f = over_white(rgb);
    for (int i = 0; i < 3; i++) {
        f[i] = f[i] > knee * knee * knee ? cbrtf(f[i]) : f[i] / (3 * knee * knee) + 4.0f / 29;
    }
    float lightness = 116 * f[1] - 16;
    return vec3(1, 5 * (f[0] - f[1]), 2 * (f[1] - f[2])) * lightness;
}

static float color_distance(Vec3 a, Vec3 b) {
    return powf(fabsf(a[0] - b[0]) + hypotf(a[1] - b[1], a[2] - b[2]), 0.7f);
}

static Kernels make_kernels(void) {
    const Vec4 widths = {0.0047f, 0.0053f, 0.04f, 0.025f};
    const float sigma = 0.5f * 0.082f * PIXELS_A_DEGREE;
    Kernels kernels = {.farthest = color_distance(to_lab(vec3(0, 1, 0)), to_lab(vec3(0, 0, 1)))};
    Vec4 sum = {0}, positive = {0}, negative = {0};
    for (int i = 0; i < TAPS; i++) {
        float x = (float)(i - REACH), bell = abs(i - REACH) > FEATURE_REACH ? 0 : expf(-x * x / (2 * sigma * sigma));
        for (int lane = 0; lane < 4; lane++) {
            kernels.color[i][lane] = expf(-square(PI * x / PIXELS_A_DEGREE) / widths[lane]);
        }
        kernels.across[i] = bell * (Vec4){-x, 1, x * x / (sigma * sigma) - 1, 1};
        sum += kernels.color[i];
        positive += vec3_max(kernels.across[i], vec3_splat(0));
        negative += vec3_max(-kernels.across[i], vec3_splat(0));
    }
    for (int i = 0; i < TAPS; i++) {
        kernels.color[i] /= sum;
        Vec4 taps = kernels.across[i] /= vec3_select(kernels.across[i] < 0, negative, positive);
        kernels.down[i] = (Vec4){taps[1], taps[0], taps[3], taps[2]};
    }
    float first = 34.1f * square(sum[2]) / sqrtf(widths[2]), second = 13.5f * square(sum[3]) / sqrtf(widths[3]);
    kernels.blue_fraction = first / (first + second);
    return kernels;
}

static void convolve(Raster *raster, const Vec4 *across, const Vec4 *down, Raster *spare) {
    for (int is_down = 0; is_down < 2; is_down++) {
#pragma omp parallel for
        for (int y = 0; y < raster->height; y++) {
            for (int x = 0; x < raster->width; x++) {
                Vec4 sum = {0};
                for (int i = 0; i < TAPS; i++) {
                    sum += is_down ? down[i] * raster_at(raster, x, y + i - REACH)
                                   : across[i] * raster_at(raster, x + i - REACH, y);
                }
                raster_row(spare, y)[x] = sum;
            }
        }
        raster_swap(raster, spare);
    }
}

// Narkowicz's fit of the ACES curve.
static Vec3 tone_mapped(Vec3 color) {
    color = 0.6f * vec3_clamp(color, 0, 1e9f);
    return color * (2.51f * color + 0.03f) / (color * (2.43f * color + 0.59f) + 0.14f);
}

typedef struct Seen {
    Raster color, features;
} Seen;

// With a `gain` above 0, it is tone mapped.
static Seen perceive(const Kernels *kernels, const Image *image, float gain, Arena *arena) {
    Seen seen = {raster_create(arena, image->width, image->height), raster_create(arena, image->width, image->height)};
    Raster spare = raster_create(arena, image->width, image->height);
#pragma omp parallel for
    for (size_t i = 0; i < image_area(image); i++) {
        Vec3 rgb = vec3_load(image->pixels + 3 * i),
             xyz = over_white(vec3_clamp(gain > 0 ? tone_mapped(gain * rgb) : rgb, 0, 1));
        seen.color.pixels[i] = (Vec4){xyz[1], xyz[0] - xyz[1], xyz[1] - xyz[2], xyz[1] - xyz[2]};
        seen.features.pixels[i] = (Vec4){xyz[1], xyz[1], xyz[1], xyz[1]};
    }
    convolve(&seen.color, kernels->color, kernels->color, &spare);
    convolve(&seen.features, kernels->across, kernels->down, &spare);
#pragma omp parallel for
    for (size_t i = 0; i < image_area(image); i++) {
        Vec4 own = seen.color.pixels[i];
        Vec3 xyz = vec3(own[0] + own[1], own[0], own[0] - lerp(own[3], own[2], kernels->blue_fraction));
        seen.color.pixels[i] = to_lab(vec3_clamp(color_from_xyz(xyz * color_to_xyz(vec3_splat(1))), 0, 1));
    }
    return seen;
}

static void keep_worse(const Kernels *kernels, const Image *image, const Image *reference, float gain, Image *map,
                       Arena *arena) {
    const float knee = 0.4f * kernels->farthest, at_knee = 0.95f;
    Arena *scratch = arena_create(arena);
    Seen a = perceive(kernels, image, gain, scratch), b = perceive(kernels, reference, gain, scratch);
#pragma omp parallel for
    for (size_t i = 0; i < image_area(image); i++) {
        float distance = color_distance(a.color.pixels[i], b.color.pixels[i]);
        float color = distance < knee ? at_knee * distance / knee
                                      : lerp(at_knee, 1, (distance - knee) / (kernels->farthest - knee));
        Vec4 p = a.features.pixels[i], q = b.features.pixels[i];
        float feature =
            maxf(fabsf(hypotf(p[0], p[1]) - hypotf(q[0], q[1])), fabsf(hypotf(p[2], p[3]) - hypotf(q[2], q[3])));
        map->pixels[i] = maxf(map->pixels[i], powf(color, 1 - sqrtf(feature / sqrtf(2))));
    }
    arena_destroy(scratch);
}

Image flip_map(const Image *image, const Image *reference, bool are_scene_light, Arena *arena) {
    Kernels kernels = make_kernels();
    Image map = image_create(arena, image->width, image->height, 1);
    if (!are_scene_light) {
        keep_worse(&kernels, image, reference, 0, &map, arena);
        return map;
    }
    // From where the brightest pixel is shown at 0.85 to where the median one is.
    const float shown_so = 2.11887f, darkest = 1.1920929e-7f;
    size_t count = image_area(image);
    float *luminances = ARENA_ARRAY(arena, float, count);
    for (size_t i = 0; i < count; i++) {
        luminances[i] = maxf(color_to_xyz(vec3_load(reference->pixels + 3 * i))[1], darkest);
    }
    float last = log2f(shown_so / quantile(luminances, count, 0.5f)), first = log2f(shown_so / luminances[count - 1]);
    int exposures = clampi((int)ceilf(last - first), 2, MOST_EXPOSURES);
    for (int i = 0; i < exposures; i++) {
        keep_worse(&kernels, image, reference, exp2f(lerp(first, last, (float)i / (float)(exposures - 1))), &map,
                   arena);
    }
    return map;
}
