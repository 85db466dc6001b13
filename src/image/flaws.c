// A lens's colour fringes and dark corners, and a sensor's grain.
#include "image/look.h"

#include "math/random.h"

Flaws flaws_made_safe(Flaws flaws) {
    const float farthest = 1e6f;
    return (Flaws){saturate(flaws.bloom),
                   clampf(flaws.fringe, 0, 0.1f),
                   saturate(flaws.vignette),
                   saturate(flaws.grain),
                   clampf(flaws.x0, 0, farthest),
                   clampf(flaws.y0, 0, farthest),
                   clampf(flaws.full_width, 1, farthest),
                   clampf(flaws.full_height, 1, farthest)};
}

static Vec3 between_pixels(const Image *image, float x, float y) {
    x = clampf(x, 0, (float)image->width - 1);
    y = clampf(y, 0, (float)image->height - 1);
    int left = (int)x, top = (int)y, right = MIN(left + 1, image->width - 1), bottom = MIN(top + 1, image->height - 1);
    return vec3_lerp(
        vec3_lerp(vec3_load(image_pixel(image, left, top)), vec3_load(image_pixel(image, right, top)), x - (float)left),
        vec3_lerp(vec3_load(image_pixel(image, left, bottom)), vec3_load(image_pixel(image, right, bottom)),
                  x - (float)left),
        y - (float)top);
}

// Each channel gathers a band of wavelengths, so the corners are soft as well as fringed.
static Vec3 fringed(const Image *image, Vec2 pixel, Vec2 outward, float fringe) {
    static const Vec3 bands[] = {{0.3f, 0, 0}, {0.4f, 0.25f, 0}, {0.3f, 0.5f, 0.3f}, {0, 0.25f, 0.4f}, {0, 0, 0.3f}};
    Vec3 sum = {0};
    for (int i = 0; i < 5; i++) {
        float shift = fringe * (float)(i - 2) / 2;
        sum += bands[i] * between_pixels(image, pixel.x + outward.x * shift, pixel.y + outward.y * shift);
    }
    return sum;
}

// Of mean 0 and deviation 1, and mostly shared by the channels.
static Vec3 grain_at(uint32_t x, uint32_t y) {
    Rng rng = rng_seeded(hash_u32(x ^ hash_u32(y)), 0);
    Vec4 u = rng_vec4(&rng) + rng_vec4(&rng) - 1;
    return sqrtf(6) * (0.8f * u[3] + 0.6f * vec3(u[0], u[1], u[2]));
}

Vec3 look_expose(const Look *look, const Image *image, Vec3 gain, int x, int y) {
    const float middle_grey = 0.18f;
    const Flaws *flaws = &look->flaws;
    Vec2 outward = {flaws->x0 + (float)x + 0.5f - flaws->full_width / 2,
                    flaws->y0 + (float)y + 0.5f - flaws->full_height / 2};
    Vec3 color = gain * (flaws->fringe > 0 ? fringed(image, (Vec2){(float)x, (float)y}, outward, flaws->fringe)
                                           : vec3_load(image_pixel(image, x, y)));
    if (flaws->vignette > 0) {
        color *= 1 - flaws->vignette * saturate(4 * (square(outward.x) + square(outward.y)) /
                                                (square(flaws->full_width) + square(flaws->full_height)));
    }
    if (flaws->grain > 0) { // shot noise
        color += flaws->grain * vec3_sqrt(vec3_clamp(color, 0, 1e6f) * middle_grey) *
                 grain_at((uint32_t)flaws->x0 + (uint32_t)x, (uint32_t)flaws->y0 + (uint32_t)y);
    }
    return color;
}
