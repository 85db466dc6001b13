// Encodes ordinary pictures.
#include "image/bridge.h"
#include "image/image.h"
#include "math/color.h"

static const char *const display_extensions[] = {".png", ".jpg", ".jpeg", ".tga", ".bmp"};

static bool is_display_format(const char *path) {
    for (size_t i = 0; i < COUNT_OF(display_extensions); i++) {
        if (path_has_extension(path, display_extensions[i])) {
            return true;
        }
    }
    return false;
}

bool image_can_encode(const char *name) {
    return path_has_extension(name, ".exr") || is_display_format(name);
}

static int longest_side(const char *name) {
    enum { JPEG_SIDE = 65500, TGA_SIDE = 65535 }; // libjpeg's limit, and a field of 16 bits
    if (path_has_extension(name, ".jpg") || path_has_extension(name, ".jpeg")) {
        return JPEG_SIDE;
    }
    return path_has_extension(name, ".tga") ? TGA_SIDE : INT32_MAX;
}

bool image_check_format(const char *name, int width, int height, Diag *diag) {
    if (!image_can_encode(name)) {
        return diag_error(diag, NO_PLACE,
                          "cannot write '%s': a picture's name must end in .exr, .png, .jpg, .tga or .bmp", name);
    }
    return MAX(width, height) <= longest_side(name) ||
           diag_error(diag, NO_PLACE,
                      "cannot write '%s': this format holds at most %d pixels a side, not %d x %d; use .png or .exr",
                      name, longest_side(name), width, height);
}

static uint8_t *encode_srgb(const Image *image, Arena *arena) {
    size_t count = image_area(image) * image->channels;
    uint8_t *bytes = ARENA_ARRAY(arena, uint8_t, count);
#pragma omp parallel for
    for (size_t i = 0; i < count; i++) {
        bytes[i] = (uint8_t)lrintf(255 * srgb_from_linear(saturate(image->pixels[i])));
    }
    return bytes;
}

bool image_encode(const char *name, const Image *image, const char *comment, Arena *arena, Diag *diag, Bytes *file) {
    if (!image_check_format(name, image->width, image->height, diag)) {
        return false;
    }
    bool is_display = is_display_format(name);
    BridgeType type = is_display ? BRIDGE_BYTE : BRIDGE_FLOAT;
    size_t value_bytes = is_display ? 1 : sizeof(float);
    char *values = is_display ? (char *)encode_srgb(image, arena) : (char *)image->pixels;
    BridgeChannel channels[] = {{.name = "R"}, {.name = "G"}, {.name = "B"}};
    for (int i = 0; i < 3; i++) {
        channels[i].stored = channels[i].held = type;
        channels[i].values = values + (image->channels >= 3 ? i : 0) * value_bytes;
        channels[i].stride_bytes = image->channels * value_bytes;
    }
    BridgePart part = {.width = image->width,
                       .height = image->height,
                       .full_width = image->width,
                       .full_height = image->height,
                       .channels = channels,
                       .channel_count = 3};
    return bridge_encode(name, &part, 1, comment, arena, diag, file);
}
