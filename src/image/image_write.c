// Encodes ordinary pictures.
#include "image/bridge.h"
#include "image/image.h"
#include "image/png.h"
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

enum { LEVELS = 256, GUESSES = 4096 };

// The darkest levels are 1 / 3295 apart, so at most one begins within each guess's stretch.
static uint8_t *encode_srgb(const Image *image, Arena *arena) {
    float ends[LEVELS];
    uint8_t guesses[GUESSES + 1];
    for (int level = 0; level < LEVELS; level++) {
        ends[level] = srgb_to_linear(((float)level + 0.5f) / (LEVELS - 1));
    }
    for (int i = 0, level = 0; i <= GUESSES; i++) {
        level += (float)i / GUESSES >= ends[level];
        guesses[i] = (uint8_t)level;
    }
    uint8_t *bytes = arena_alloc(arena, image_area(image), 3);
#pragma omp parallel for
    for (size_t i = 0; i < image_area(image); i++) {
        for (int channel = 0; channel < 3; channel++) {
            float value = saturate(image->pixels[i * image->channels + (image->channels >= 3 ? channel : 0)]);
            uint8_t guess = guesses[(int)(value * GUESSES)];
            bytes[3 * i + channel] = guess + (value >= ends[guess]);
        }
    }
    return bytes;
}

bool image_prepare_format(const char *name, Diag *diag) {
    return !image_can_encode(name) || path_has_extension(name, ".png") || image_prepare_library(diag);
}

bool image_encode(const char *name, const Image *image, const char *comment, Arena *arena, Diag *diag, Bytes *file) {
    if (!image_check_format(name, image->width, image->height, diag)) {
        return false;
    }
    if (path_has_extension(name, ".png")) {
        *file = png_encode(encode_srgb(image, arena), image->width, image->height, comment, arena);
        return true;
    }
    bool is_display = is_display_format(name);
    int held_channels = is_display ? 3 : image->channels;
    BridgeType type = is_display ? BRIDGE_BYTE : BRIDGE_FLOAT;
    size_t value_bytes = is_display ? 1 : sizeof(float);
    char *values = is_display ? (char *)encode_srgb(image, arena) : (char *)image->pixels;
    BridgeChannel channels[] = {{.name = "R"}, {.name = "G"}, {.name = "B"}};
    for (int i = 0; i < 3; i++) {
        channels[i].stored = channels[i].held = type;
        channels[i].values = values + (held_channels >= 3 ? i : 0) * value_bytes;
        channels[i].stride_bytes = held_channels * value_bytes;
    }
    BridgePart part = {.width = image->width,
                       .height = image->height,
                       .full_width = image->width,
                       .full_height = image->height,
                       .channels = channels,
                       .channel_count = 3};
    return bridge_encode(name, &part, 1, comment, arena, diag, file);
}
