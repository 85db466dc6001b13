// Encodes ordinary pictures.
#include "image/bridge.h"
#include "image/image.h"
#include "image/matte.h"
#include "image/png.h"
#include "math/color.h"

static const char *const display_extensions[] = {".png", ".jpg", ".jpeg", ".tga", ".bmp", ".tif", ".tiff"};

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

bool image_is_one(const char *name) {
    return image_can_encode(name) || path_has_extension(name, ".webp") || path_has_extension(name, ".hdr") ||
           path_has_extension(name, ".pfm");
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
                          "cannot write '%s': a picture's name must end in .exr, .png, .jpg, .tif, .tga or .bmp", name);
    }
    return MAX(width, height) <= longest_side(name) ||
           diag_error(diag, NO_PLACE,
                      "cannot write '%s': this format holds at most %d pixels a side, not %d x %d; use .png or .exr",
                      name, longest_side(name), width, height);
}

enum { LEVELS = 256, GUESSES = 4096 };

// The darkest levels are 1 / 3295 apart, so at most one begins within each guess's stretch.
static uint8_t *encode_srgb(const Image *image, const Image *alpha, Arena *arena) {
    size_t channels = alpha ? 4 : 3;
    float ends[LEVELS];
    uint8_t guesses[GUESSES + 1];
    for (int level = 0; level < LEVELS; level++) {
        ends[level] = srgb_to_linear(((float)level + 0.5f) / (LEVELS - 1));
    }
    for (int i = 0, level = 0; i <= GUESSES; i++) {
        level += (float)i / GUESSES >= ends[level];
        guesses[i] = (uint8_t)level;
    }
    uint8_t *bytes = arena_alloc(arena, image_area(image), channels);
#pragma omp parallel for
    for (size_t i = 0; i < image_area(image); i++) {
        for (int channel = 0; channel < 3; channel++) {
            float value = saturate(image->pixels[i * image->channels + (image->channels >= 3 ? channel : 0)]);
            uint8_t guess = guesses[(int)(value * GUESSES)];
            bytes[channels * i + channel] = guess + (value >= ends[guess]);
        }
        if (alpha) {
            bytes[channels * i + 3] = (uint8_t)(saturate(alpha->pixels[i]) * UINT8_MAX + 0.5f);
        }
    }
    return bytes;
}

static uint16_t *encode_deep(const Image *image, const Image *alpha, Arena *arena) {
    size_t channels = alpha ? 4 : 3;
    uint16_t *values = ARENA_ARRAY(arena, uint16_t, image_area(image) * channels);
#pragma omp parallel for
    for (size_t i = 0; i < image_area(image); i++) {
        for (size_t channel = 0; channel < channels; channel++) {
            float value =
                channel == 3 ? saturate(alpha->pixels[i])
                             : srgb_from_linear(
                                   saturate(image->pixels[i * image->channels + (image->channels >= 3 ? channel : 0)]));
            values[channels * i + channel] = (uint16_t)(value * UINT16_MAX + 0.5f);
        }
    }
    return values;
}

static float *multiplied(const Image *image, const Image *alpha, Arena *arena) {
    float *values = ARENA_ARRAY(arena, float, 4 * image_area(image));
    for (size_t i = 0; i < 4 * image_area(image); i++) {
        values[i] = alpha->pixels[i / 4] * (i % 4 == 3 ? 1 : image->pixels[i / 4 * 3 + i % 4]);
    }
    return values;
}

bool image_prepare_format(const char *name, Diag *diag) {
    return !image_can_encode(name) || path_has_extension(name, ".png") || image_prepare_library(diag);
}

bool image_encode(const char *name, const Image *image, const char *comment, Arena *arena, Diag *diag, Bytes *file) {
    return image_encode_as(name, image, (Encoding){comment}, arena, diag, file);
}

bool image_encode_as(const char *name, const Image *image, Encoding encoding, Arena *arena, Diag *diag, Bytes *file) {
    if (!image_check_format(name, image->width, image->height, diag)) {
        return false;
    }
    bool is_png = path_has_extension(name, ".png"), is_display = is_display_format(name);
    bool is_tiff = path_has_extension(name, ".tif") || path_has_extension(name, ".tiff");
    bool is_deep = encoding.is_deep && (is_png || is_tiff);
    const Image *alpha = encoding.alpha && encoding.alpha->pixels ? encoding.alpha : NULL;
    if (alpha && is_display && !is_png && !is_tiff && !path_has_extension(name, ".tga")) {
        Image flat = shown_over(&(Shown){*image, *alpha}, 1, arena);
        return image_encode(name, &flat, encoding.comment, arena, diag, file);
    }
    int count = alpha ? 4 : 3, held = is_display || alpha ? count : image->channels;
    char *values = is_deep      ? (char *)encode_deep(image, alpha, arena)
                   : is_display ? (char *)encode_srgb(image, alpha, arena)
                                : (char *)(alpha ? multiplied(image, alpha, arena) : image->pixels);
    if (is_png) {
        *file = png_encode((PngPixels){(const uint8_t *)values, image->width, image->height, alpha != NULL, is_deep},
                           encoding.comment, arena);
        return true;
    }
    BridgeType type = is_deep ? BRIDGE_SHORT : is_display ? BRIDGE_BYTE : BRIDGE_FLOAT;
    size_t value_bytes = is_deep ? sizeof(uint16_t) : is_display ? 1 : sizeof(float);
    BridgeChannel channels[] = {{.name = "R"}, {.name = "G"}, {.name = "B"}, {.name = "A"}};
    for (int i = 0; i < count; i++) {
        channels[i].stored = channels[i].held = type;
        channels[i].values = values + (held >= 3 ? i : 0) * value_bytes;
        channels[i].stride_bytes = held * value_bytes;
    }
    BridgePart part = {.width = image->width,
                       .height = image->height,
                       .full_width = image->width,
                       .full_height = image->height,
                       .channels = channels,
                       .channel_count = count};
    return bridge_encode(name, &part, 1, encoding.comment, arena, diag, file);
}
