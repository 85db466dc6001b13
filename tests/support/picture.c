// Measures pictures. Apart from render.c, so that a test that renders nothing links no renderer.
#include "support/render.h"

#include <criterion/criterion.h>

Vec3 picture_mean_in(const Image *image, float x0, float y0, float x1, float y1) {
    double sums[3] = {0};
    int count = 0;
    for (long y = lroundf(y0 * (float)image->height); y < lroundf(y1 * (float)image->height); y++) {
        for (long x = lroundf(x0 * (float)image->width); x < lroundf(x1 * (float)image->width); x++) {
            for (int channel = 0; channel < 3; channel++) {
                sums[channel] += image_pixel(image, (int)x, (int)y)[MIN(channel, image->channels - 1)];
            }
            count++;
        }
    }
    cr_assert_gt(count, 0, "the part holds no pixel");
    return vec3((float)(sums[0] / count), (float)(sums[1] / count), (float)(sums[2] / count));
}

Vec3 picture_mean(const Image *image) {
    return picture_mean_in(image, 0, 0, 1, 1);
}

float picture_difference(const Image *got, const Image *wanted) {
    cr_assert(got->width == wanted->width && got->height == wanted->height && got->channels == wanted->channels,
              "the pictures differ in size");
    float largest = 0;
    for (size_t i = 0; i < image_area(got) * got->channels; i++) {
        float difference = fabsf(got->pixels[i] - wanted->pixels[i]) / (fabsf(wanted->pixels[i]) + 0.01f);
        largest = isnan(difference) ? INFINITY : maxf(difference, largest);
    }
    return largest;
}
