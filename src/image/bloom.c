// A lens's glare: the mean of blurs that double in width, which falls off about as the square of the distance.
#include "image/look.h"

static const float REACH = 0.1f;     // of the frame's height
static const float BRIGHTEST = 1e4f; // times white: one wild sample must not light the whole picture

static Vec3 pixel_at(const Image *image, int x, int y) {
    return vec3_load(image_pixel(image, clampi(x, 0, image->width - 1), clampi(y, 0, image->height - 1)));
}

static Image halved(const Image *image, float limit, Arena *arena) {
    static const float taps[] = {0.125f, 0.375f, 0.375f, 0.125f};
    Image half = image_create(arena, (image->width + 1) / 2, (image->height + 1) / 2, 3);
#pragma omp parallel for
    for (int y = 0; y < half.height; y++) {
        for (int x = 0; x < half.width; x++) {
            Vec3 sum = {0};
            for (int i = 0; i < 16; i++) {
                sum += taps[i % 4] * taps[i / 4] *
                       vec3_clamp(pixel_at(image, 2 * x - 1 + i % 4, 2 * y - 1 + i / 4), 0, limit);
            }
            vec3_store(image_pixel(&half, x, y), sum);
        }
    }
    return half;
}

// `fraction` of it is replaced by the mean of `levels` blurs, the last of which may count in part.
static Image spread(const Image *image, float fraction, float levels, float limit, Arena *arena) {
    Image half = halved(image, limit, arena), mixed = image_create(arena, image->width, image->height, 3);
    half = levels > 1 ? spread(&half, 1 - 1 / levels, levels - 1, limit, arena) : half;
#pragma omp parallel for
    for (int y = 0; y < image->height; y++) {
        for (int x = 0; x < image->width; x++) {
            int far_x = x / 2 + 2 * (x % 2) - 1, far_y = y / 2 + 2 * (y % 2) - 1;
            Vec3 blurred =
                vec3_lerp(vec3_lerp(pixel_at(&half, x / 2, y / 2), pixel_at(&half, far_x, y / 2), 0.25f),
                          vec3_lerp(pixel_at(&half, x / 2, far_y), pixel_at(&half, far_x, far_y), 0.25f), 0.25f);
            vec3_store(image_pixel(&mixed, x, y), (1 - fraction) * pixel_at(image, x, y) + fraction * blurred);
        }
    }
    return mixed;
}

Image look_bloom(const Look *look, const Image *image, Arena *arena) {
    if (!(look->flaws.bloom > 0)) {
        return *image;
    }
    return spread(image, look->flaws.bloom, log2f(maxf(REACH * look->flaws.full_height, 2)),
                  BRIGHTEST / vec3_largest(look_gain(look)), arena);
}
