// Renders a scene once, and writes it as a photograph and as a watercolour.
//
//     two_styles SCENE PHOTO.png WATERCOLOR.png
#include <shoal/shoal.h>

#include <stdio.h>
#include <stdlib.h>

static bool print_progress(void *user, double fraction) {
    (void)user;
    fprintf(stderr, "\r%3.0f%%", 100 * fraction);
    return true; // false would cancel
}

static void print_centre(const ShoalPicture *picture) {
    ShoalPixels pixels = shoal_picture_pixels(picture, SHOAL_LAYER_LINEAR);
    const float *centre =
        pixels.values + ((size_t)pixels.height / 2 * pixels.width + pixels.width / 2) * pixels.channels;
    printf("\nthe centre is %g %g %g\n", centre[0], centre[1], centre[2]);
}

int main(int count, char **words) {
    if (count != 4) {
        fputs("usage: two_styles SCENE PHOTO.png WATERCOLOR.png\n", stderr);
        return EXIT_FAILURE;
    }
    ShoalLoadOptions load = {.size = sizeof load, .width = 320, .height = 180};
    ShoalRenderOptions render = {.size = sizeof render, .samples = 8, .guides = true, .on_progress = print_progress};

    ShoalScene *scene = shoal_scene_load(words[1], &load);
    ShoalPicture *photo = scene ? shoal_render(scene, &render) : NULL;
    ShoalPicture *painting = photo ? shoal_stylize(photo, "watercolor", NULL) : NULL;
    bool written = painting && shoal_picture_write(photo, words[2]) && shoal_picture_write(painting, words[3]);
    if (written) {
        print_centre(photo);
    }

    shoal_picture_free(painting);
    shoal_picture_free(photo);
    shoal_scene_free(scene);
    return written ? EXIT_SUCCESS : EXIT_FAILURE;
}
