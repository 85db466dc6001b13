#include "image/image.h"

#include "base/limits.h"
#include "image/bridge.h"

#include <inttypes.h>

Image image_create(Arena *arena, int width, int height, int channels) {
    return (Image){width, height, channels, ARENA_ARRAY(arena, float, (size_t)width *height *channels)};
}

Image image_copy(const Image *image, Arena *arena) {
    Image copy = *image;
    copy.pixels = arena_copy(arena, image->pixels, image_area(image) * image->channels * sizeof(float));
    return copy;
}

bool image_check_size(int64_t width, int64_t height, Diag *diag, Place place) {
    if (width < 1 || height < 1) {
        return diag_error(diag, place, "a picture of %" PRId64 " x %" PRId64 " pixels is empty", width, height);
    }
    if (width > LIMIT_IMAGE_SIDE || height > LIMIT_IMAGE_SIDE || width * height > LIMIT_IMAGE_PIXELS) {
        return diag_error(diag, place,
                          "a picture of %" PRId64 " x %" PRId64 " pixels is past the limit of %d a side and %d in all",
                          width, height, LIMIT_IMAGE_SIDE, LIMIT_IMAGE_PIXELS);
    }
    return true;
}

bool image_draw_text(Image *image, int x, int y, const char *text, int size, Vec3 color, Diag *diag) {
    assert(image->channels == 3);
    const ImageBridge *bridge = bridge_load(diag);
    if (!bridge) {
        return false;
    }
    BridgeText request = {text, x, y, size, {color[0], color[1], color[2]}};
    BridgeError error;
    return bridge->draw_text(image->pixels, image->width, image->height, &request, &error) ||
           diag_error(diag, NO_PLACE, "cannot draw text, which needs the package fonts-dejavu-core: %s", error.text);
}

Image image_crop(const Image *image, int x0, int y0, int width, int height, Arena *arena) {
    Image part = image_create(arena, width, height, image->channels);
    for (int y = 0; y < height; y++) {
        memcpy(image_pixel(&part, 0, y), image_pixel(image, x0, y0 + y),
               (size_t)width * image->channels * sizeof(float));
    }
    return part;
}
