#include "figure/metrics.h"

#include "math/color.h"

static Image encoded(const Image *image, Arena *arena) {
    Image copy = image_copy(image, arena);
#pragma omp parallel for
    for (size_t i = 0; i < 3 * image_area(image); i++) {
        copy.pixels[i] = srgb_from_linear(saturate(copy.pixels[i]));
    }
    return copy;
}

static double window_similarity(const Image *a, const Image *b, int x0, int y0, int channel, int side) {
    const double c1 = 0.01 * 0.01, c2 = 0.03 * 0.03, count = side * side;
    double sum_a = 0, sum_b = 0, squares = 0, products = 0;
    for (int i = 0; i < side * side; i++) {
        double p = image_pixel(a, x0 + i % side, y0 + i / side)[channel],
               q = image_pixel(b, x0 + i % side, y0 + i / side)[channel];
        sum_a += p;
        sum_b += q;
        squares += p * p + q * q;
        products += p * q;
    }
    double cross = sum_a * sum_b / count, own = (sum_a * sum_a + sum_b * sum_b) / count, freedom = MAX(count - 1, 1);
    return (2 * cross / count + c1) * (2 * (products - cross) / freedom + c2) /
           ((own / count + c1) * ((squares - own) / freedom + c2));
}

// Wang et al. 2004, over each channel and each even window of 7 x 7, as scikit-image has it by default.
static double similarity(const Image *a, const Image *b) {
    int side = MIN(7, MIN(a->width, a->height));
    double sum = 0;
#pragma omp parallel for reduction(+ : sum)
    for (int y = 0; y <= a->height - side; y++) {
        for (int i = 0; i < 3 * (a->width - side + 1); i++) {
            sum += window_similarity(a, b, i / 3, y, i % 3, side);
        }
    }
    return sum / (3.0 * (a->width - side + 1) * (a->height - side + 1));
}

// From black through purple and orange to pale yellow.
static Vec3 false_color(float value) {
    static const Vec3 stops[] = {
        {0, 0, 0.02f}, {0.31f, 0.07f, 0.48f}, {0.71f, 0.21f, 0.48f}, {0.98f, 0.53f, 0.38f}, {0.99f, 0.99f, 0.75f}};
    float place = minf(saturate(value), ONE_BELOW) * (float)(int)(COUNT_OF(stops) - 1);
    Vec3 shown = vec3_lerp(stops[(int)place], stops[(int)place + 1], place - floorf(place));
    return vec3(srgb_to_linear(shown[0]), srgb_to_linear(shown[1]), srgb_to_linear(shown[2]));
}

Errors metrics_measure(const Image *image, const Image *reference, bool are_scene_light, Arena *arena) {
    const double dark = 0.01; // keeps black from counting without end
    Errors errors = {.map = image_create(arena, image->width, image->height, 3)};
    Arena *scratch = arena_create(arena);
    Image a = are_scene_light ? *image : encoded(image, scratch),
          b = are_scene_light ? *reference : encoded(reference, scratch);
    double area = (double)image_area(image);
    for (size_t i = 0; i < 3 * image_area(image); i++) {
        double wanted = b.pixels[i], error = (a.pixels[i] - wanted) * (a.pixels[i] - wanted) / (3 * area);
        errors.mse += error;
        errors.relative_mse += error / (wanted * wanted + dark);
    }
    errors.psnr = -10 * log10(errors.mse);
    errors.ssim = similarity(&a, &b);
    Image flip = flip_map(image, reference, are_scene_light, scratch);
    for (size_t i = 0; i < image_area(image); i++) {
        errors.flip += flip.pixels[i] / area;
        vec3_store(errors.map.pixels + 3 * i, false_color(flip.pixels[i]));
    }
    arena_destroy(scratch);
    return errors;
}

Measured measured_of(const GuidedPicture *guided, Arena *arena) {
    Shown shown = matte_develop(&guided->matte, &guided->color, &guided->look, arena);
    return (Measured){shown_over(&shown, 1, arena), guided->is_for_display ? (Image){0} : guided->color};
}

bool metrics_compare(const Measured *image, const Measured *reference, const char *name, Arena *arena, Diag *diag,
                     Errors *errors) {
    if (image->shown.width != reference->shown.width || image->shown.height != reference->shown.height) {
        return diag_error(diag, NO_PLACE, "'%s' is %d x %d, but the reference is %d x %d", name, image->shown.width,
                          image->shown.height, reference->shown.width, reference->shown.height);
    }
    *errors = image->light.pixels && reference->light.pixels
                  ? metrics_measure(&image->light, &reference->light, true, arena)
                  : metrics_measure(&image->shown, &reference->shown, false, arena);
    return true;
}
