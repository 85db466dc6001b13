// Changes to a picture's stored values.
#include "image/image.h"

#include "math/color.h"

static size_t pixel_bytes(const RawImage *image) {
    return image->channels * (image->bytes ? 1 : sizeof(float));
}

static const char *pixels_of(const RawImage *image) {
    return image->bytes ? (const char *)image->bytes : (const char *)image->floats;
}

static RawImage with_pixels(RawImage image, void *pixels) {
    image.floats = image.bytes ? NULL : pixels;
    image.bytes = image.bytes ? pixels : NULL;
    return image;
}

RawImage raw_upright(const RawImage *image, Arena *arena) {
    int turn = image->orientation;
    if (turn < 2 || turn > 8) {
        return *image;
    }
    bool swaps = turn >= 5, flips_x = turn == 2 || turn == 3 || turn == 6 || turn == 7,
         flips_y = turn == 3 || turn == 4 || turn >= 7;
    size_t size = pixel_bytes(image);
    char *pixels = arena_alloc(arena, (size_t)image->width * image->height, size);
    RawImage result = with_pixels(*image, pixels);
    result.width = swaps ? image->height : image->width;
    result.height = swaps ? image->width : image->height;
    result.orientation = 0;
    for (size_t y = 0; y < (size_t)result.height; y++) {
        for (size_t x = 0; x < (size_t)result.width; x++, pixels += size) {
            size_t across = flips_x ? result.width - 1 - x : x, down = flips_y ? result.height - 1 - y : y;
            memcpy(pixels,
                   pixels_of(image) + size * (swaps ? across * image->width + down : down * image->width + across),
                   size);
        }
    }
    return result;
}

RawImage raw_straight_copy(const RawImage *image, Arena *arena) {
    size_t count = (size_t)image->width * image->height, channels = image->channels;
    RawImage copy = with_pixels(*image, arena_copy(arena, pixels_of(image), count * pixel_bytes(image)));
    copy.is_premultiplied = false;
    for (size_t i = 0; image->is_premultiplied && channels % 2 == 0 && i < count * channels; i++) {
        float alpha = raw_value(image, i - i % channels + channels - 1);
        if (i % channels == channels - 1 || !(alpha > 0)) {
            continue;
        }
        if (copy.bytes) {
            copy.bytes[i] = (uint8_t)minf((float)copy.bytes[i] / alpha + 0.5f, UINT8_MAX);
        } else if (copy.floats) {
            copy.floats[i] /= maxf(alpha, 1e-6f);
        }
    }
    return copy;
}

Image raw_linear(const RawImage *raw, Arena *arena) {
    Image image = image_create(arena, raw->width, raw->height, 3);
    for (size_t pixel = 0; pixel < image_area(&image); pixel++) {
        for (int channel = 0; channel < 3; channel++) {
            float value = raw_value(raw, pixel * raw->channels + (raw->channels >= 3 ? channel : 0));
            image.pixels[pixel * 3 + channel] = raw->is_srgb ? srgb_to_linear(value) : value;
        }
    }
    return image;
}
