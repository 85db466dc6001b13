// The last steps of developing a picture.
#include "camera/film.h"

#include "math/color.h"

void picture_apportion(const Image *whole, Image *parts, int count) {
#pragma omp parallel for
    for (size_t i = 0; i < 3 * image_area(whole); i++) {
        float sum = 0, size = 0;
        for (int k = 0; k < count; k++) {
            sum += parts[k].pixels[i];
            size += fabsf(parts[k].pixels[i]);
        }
        for (int k = 0; k < count; k++) {
            parts[k].pixels[i] +=
                (whole->pixels[i] - sum) * (size > 0 ? fabsf(parts[k].pixels[i]) / size : (float)(k == 0));
        }
    }
}

static void add_to(Image *image, size_t pixel, Vec3 light) {
    if (image->pixels) {
        vec3_store(image->pixels + 3 * pixel, vec3_load(image->pixels + 3 * pixel) + light);
    }
}

// In an opaque picture, the catcher darkens the sky behind it.
static void merge_catcher(Picture *picture, size_t pixel) {
    Vec3 sky = vec3_load(picture->behind.pixels + 3 * pixel) * (1 - vec3_load(picture->shade.pixels + 3 * pixel));
    Vec3 caught = vec3_load(picture->matte.caught.pixels + 3 * pixel);
    add_to(&picture->color, pixel, sky + caught);
    add_to(&picture->layers[LAYER_DIRECT], pixel, sky);
    add_to(&picture->layers[LAYER_INDIRECT], pixel, caught);
    add_to(&picture->lobes[AOV_EMISSION], pixel, sky);
    add_to(&picture->lobes[AOV_DIFFUSE], pixel, caught);
}

void picture_finish(Picture *picture, const Aovs *aovs) {
    for (size_t i = 0; aovs->has_catcher && i < image_area(&picture->color); i++) {
        if (aovs->is_transparent) {
            float *shadow = &picture->matte.shadow.pixels[i];
            *shadow = minf(*shadow * color_luminance(vec3_load(picture->shade.pixels + 3 * i)),
                           1 - picture->matte.alpha.pixels[i]);
        } else {
            merge_catcher(picture, i);
        }
    }
    picture->matte = aovs->is_transparent ? picture->matte : (Matte){0};
    if (aovs->group_count > 0) {
        picture_apportion(&picture->color, picture->groups, aovs->group_count);
    }
    if (aovs->has_lobes) {
        picture_apportion(&picture->color, picture->lobes, LOBE_LAYERS);
    }
}
