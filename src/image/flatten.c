#include "image/flatten.h"

enum { RADIUS = 2, SIDE = 2 * RADIUS + 1 };
enum { USUAL_TEXELS = 512 }; // along a side; in a larger picture the taps lie further apart

// In sRGB, from 0 to 1. An eye or a tooth is smaller than a quadrant, and is kept because it stands out so far.
static const float CALM_VARIANCE = 2e-4f, GRAIN = 0.07f, FEATURE = 0.16f;

static Vec3 texel_at(const RawImage *image, size_t texel) {
    const uint8_t *bytes = image->bytes + texel * image->channels;
    return (image->channels < 3 ? vec3_splat(bytes[0]) : vec3(bytes[0], bytes[1], bytes[2])) / UINT8_MAX;
}

static Vec3 flat_color(const RawImage *image, const uint32_t *islands, int x, int y, int step) {
    size_t centre = (size_t)y * image->width + x;
    Vec4 sums[4] = {0}; // with the squares in the fourth lane
    float counts[4] = {0};
    for (int i = 0; i < SIDE * SIDE; i++) {
        int dx = i % SIDE - RADIUS, dy = i / SIDE - RADIUS;
        size_t tap = (size_t)((y + (dy + RADIUS * image->height) * step) % image->height) * image->width +
                     (x + (dx + RADIUS * image->width) * step) % image->width;
        if (islands && islands[tap] != islands[centre]) {
            continue;
        }
        Vec4 color = texel_at(image, tap);
        color[3] = vec3_dot(color, color);
        for (int quadrant = 0; quadrant < 4; quadrant++) {
            if ((quadrant % 2 ? dx : -dx) >= 0 && (quadrant / 2 ? dy : -dy) >= 0) {
                sums[quadrant] += color;
                counts[quadrant]++;
            }
        }
    }
    Vec3 sum = {0};
    float total = 0;
    for (int quadrant = 0; quadrant < 4; quadrant++) {
        Vec4 mean = sums[quadrant] / counts[quadrant];
        float weight = square(square(counts[quadrant]) / (CALM_VARIANCE + maxf(mean[3] - vec3_dot(mean, mean), 0)));
        sum += weight * mean;
        total += weight;
    }
    Vec3 own = texel_at(image, centre), flat = sum / total;
    return vec3_lerp(flat, own, smoothstep(GRAIN, FEATURE, vec3_largest(vec3_abs(own - flat))));
}

RawImage raw_flattened(const RawImage *image, const uint32_t *islands, Arena *arena) {
    RawImage flat = *image;
    flat.bytes = arena_copy(arena, image->bytes, (size_t)image->width * image->height * image->channels);
    int step = MAX(MIN(image->width, image->height) / USUAL_TEXELS, 1);
#pragma omp parallel for
    for (int y = 0; y < image->height; y++) {
        for (int x = 0; x < image->width; x++) {
            Vec3 color = flat_color(image, islands, x, y, step);
            for (int i = 0; i < (image->channels < 3 ? 1 : 3); i++) {
                flat.bytes[((size_t)y * image->width + x) * image->channels + i] =
                    (uint8_t)(UINT8_MAX * saturate(color[i]) + 0.5f);
            }
        }
    }
    return flat;
}
