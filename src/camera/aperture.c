// The shapes of pbrt-v4's aperture stops. Each lets as much light through as the round hole does.
#include "camera/lens.h"
#include "image/image.h"

// Of a regular star or polygon with five points, the first of which is `turn` radians from +x.
static bool is_in_five(Vec2 point, float turn, float point_radius, float notch_radius) {
    const float tenth = PI / 5;
    float angle = fabsf(remainderf(atan2f(point.y, point.x) - turn, 2 * tenth));
    float edge =
        point_radius * notch_radius * sinf(tenth) / (point_radius * sinf(angle) + notch_radius * sinf(tenth - angle));
    return hypotf(point.x, point.y) < edge;
}

// `point` runs from -1 to 1, with y downward. Negative if there is no such shape.
static float named_shape(const char *name, Vec2 point) {
    if (strcmp(name, "gaussian") == 0) {
        return maxf(expf(-square(point.x) - square(point.y)) - expf(-1), 0);
    }
    if (strcmp(name, "square") == 0) {
        return maxf(fabsf(point.x), fabsf(point.y)) < 0.5f;
    }
    if (strcmp(name, "pentagon") == 0) {
        return is_in_five(point, PI / 2, 0.8f, 0.8f * cosf(PI / 5));
    }
    return strcmp(name, "star") == 0 ? (float)is_in_five(point, PI / 5, 1, cosf(2 * PI / 5) / cosf(PI / 5)) : -1;
}

bool aperture_create(Load *load, const Params *params, const float **result) {
    const char *name = params_string(params, "aperture");
    if (!name || !name[0]) {
        return true;
    }
    Place place = params_place(params, "aperture");
    Image image = {0};
    if (named_shape(name, (Vec2){0}) < 0) {
        const char *path = finder_find(&load->finder, name, place);
        if (!path || !image_read(path, load->arena, load->diag, place, &image)) {
            return false;
        }
    }
    float *mask = ARENA_ARRAY(load->arena, float, MASK_SIDE *MASK_SIDE);
    double sum = 0;
    for (int i = 0; i < MASK_SIDE * MASK_SIDE; i++) {
        int row = i / MASK_SIDE;
        Vec2 at = {((float)(i % MASK_SIDE) + 0.5f) / MASK_SIDE, ((float)row + 0.5f) / MASK_SIDE};
        mask[i] = image.pixels ? vec3_mean(vec3_load(image_pixel(&image, (int)(at.x * (float)image.width),
                                                                 (int)(at.y * (float)image.height))))
                               : named_shape(name, (Vec2){2 * at.x - 1, 2 * at.y - 1});
        sum += mask[i] = clampf(mask[i], 0, 1e12f);
    }
    for (int i = 0; i < MASK_SIDE * MASK_SIDE && sum > 0; i++) {
        mask[i] = (float)(mask[i] * (PI / 4 * MASK_SIDE * MASK_SIDE) / sum);
    }
    *result = mask;
    return sum > 0 || diag_error(load->diag, place, "this aperture is black, and lets no light through");
}
