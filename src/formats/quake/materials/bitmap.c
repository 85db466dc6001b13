#include "formats/quake/materials/bitmap.h"

#include "formats/quake/vfs/words.h"

enum { PALETTE_SIZE = 256, FIRST_GLOWING = 224, MEAN_LOOKS = 4096, TGA_DESCRIPTOR = 17, TGA_TOP_DOWN = 0x20 };

bool bitmap_need_palette(Assets *assets, const GameFile *user) {
    const char *name = game_has(&assets->game, "gfx/palette.lmp") ? "gfx/palette.lmp" : "palette.lmp";
    Diag *diag = assets->load->diag;
    GameFile file;
    if (assets->palette) {
        return true;
    }
    if (!game_has(&assets->game, name)) {
        return diag_error(diag, PLACE_FILE(user->shown),
                          "its colours need Quake's palette, gfx/palette.lmp. Give --game a folder or PAK that has it: "
                          "Quake's id1, or the free LibreQuake (https://github.com/lavenderdotpet/LibreQuake)");
    }
    if (!game_read(&assets->game, name, NO_PLACE, &file)) {
        return false;
    }
    if (file.bytes.size < (size_t)3 * PALETTE_SIZE) {
        return diag_error(diag, PLACE_FILE(file.shown), "the palette has %zu bytes, not 768", file.bytes.size);
    }
    uint8_t *palette = ARENA_ARRAY(assets->load->arena, uint8_t, (size_t)3 * PALETTE_SIZE);
    for (size_t i = 0; i < PALETTE_SIZE; i++) {
        Vec3 color = vec3_splat(0);
        for (int c = 0; c < 3; c++) {
            color[c] = srgb_to_linear((float)file.bytes.data[3 * i + c] / 255);
        }
        color *= PALETTE_GAIN / (1 + (PALETTE_GAIN - 1) * vec3_largest(color));
        for (int c = 0; c < 3; c++) {
            palette[3 * i + c] = (uint8_t)lroundf(255 * srgb_from_linear(color[c]));
        }
    }
    assets->palette = palette;
    return true;
}

static float channel_value(const RawImage *image, size_t pixel, int channel) {
    size_t index = pixel * image->channels + channel;
    return image->bytes ? (float)image->bytes[index] / 255 : saturate(image->floats[index]);
}

static const Bitmap *measure(RawImage image, Arena *arena) {
    Bitmap *picture = ARENA_NEW(arena, Bitmap);
    size_t count = (size_t)image.width * image.height;
    size_t step = count / MEAN_LOOKS | 1; // odd, so that it visits all columns
    float looks = 0, changes[2] = {0};
    for (size_t i = 0; i < count; i += step) {
        for (int c = 0; c < 3; c++) {
            float value = channel_value(&image, i, image.channels < 3 ? 0 : c);
            picture->mean[c] += image.is_srgb ? srgb_to_linear(value) : value;
        }
        looks++;
        int green = image.channels < 3 ? 0 : 1;
        changes[0] += fabsf(channel_value(&image, (i + 1) % count, green) - channel_value(&image, i, green));
        changes[1] += fabsf(channel_value(&image, (i + image.width) % count, green) - channel_value(&image, i, green));
    }
    picture->grain = fabsf(changes[0] - changes[1]) / (changes[0] + changes[1] + 1e-6f);
    picture->mean /= looks;
    double alpha = 0;
    bool has_alpha = image.channels % 2 == 0;
    for (size_t i = 0; has_alpha && i < count; i++) {
        alpha += channel_value(&image, i, image.channels - 1);
    }
    picture->mean_alpha = has_alpha ? (float)(alpha / (double)count) : 1;
    picture->image = image;
    return picture;
}

// Gives holes the colour of what surrounds them, so that filtering leaves no fringe. Holes start out as the mean.
static void bleed_into_holes(const RawImage *image) {
    size_t count = (size_t)image->width * image->height;
    uint64_t sums[4] = {0};
    for (size_t i = 0; i < count; i++) {
        for (int c = 0; c < 4 && image->bytes[4 * i + 3]; c++) {
            sums[c] += c < 3 ? image->bytes[4 * i + c] : 1;
        }
    }
    for (size_t i = 0; i < count; i++) {
        uint8_t *pixel = image->bytes + 4 * i;
        for (int c = 0; c < 3 && !pixel[3]; c++) {
            pixel[c] = (uint8_t)(sums[c] / MAX(sums[3], 1));
        }
        size_t width = (size_t)image->width;
        const size_t steps[] = {1, count - 1, width, count - width};
        for (size_t side = 0; side < COUNT_OF(steps) && !pixel[3]; side++) {
            const uint8_t *neighbour = image->bytes + 4 * ((i + steps[side]) % count);
            if (neighbour[3]) {
                memcpy(pixel, neighbour, 3);
            }
        }
    }
}

static bool glows(Texels texels, int index) {
    return index >= FIRST_GLOWING && index != texels.clear_index;
}

static bool has_glow(Texels texels) {
    for (size_t y = 0; y < (size_t)texels.height; y++) {
        for (int x = 0; x < texels.width; x++) {
            if (glows(texels, texels.indices[y * texels.stride + x])) {
                return true;
            }
        }
    }
    return false;
}

const Bitmap *bitmap_from_texels(Assets *assets, Texels texels, TexelChoice choice) {
    if (choice == TEXELS_GLOWING && !has_glow(texels)) {
        return NULL;
    }
    Arena *arena = assets->load->arena;
    bool has_holes = choice == TEXELS_ALL && texels.clear_index >= 0;
    RawImage image = {texels.width, texels.height, has_holes ? 4 : 3, .is_srgb = true};
    uint8_t *pixel = image.bytes = arena_alloc(arena, (size_t)texels.width * texels.height, (size_t)image.channels);
    for (size_t y = 0; y < (size_t)texels.height; y++) {
        for (int x = 0; x < texels.width; x++, pixel += image.channels) {
            int index = texels.indices[y * texels.stride + x];
            if (choice == TEXELS_ALL || glows(texels, index)) {
                memcpy(pixel, assets->palette + (size_t)3 * index, 3);
            }
            if (has_holes) {
                pixel[3] = index == texels.clear_index ? 0 : 255;
            }
        }
    }
    if (has_holes) {
        bleed_into_holes(&image);
    }
    return measure(image, arena);
}

static void keep_message(void *user, Severity severity, const char *message) {
    (void)severity;
    Load *load = user;
    diag_warning(load->diag, NO_PLACE, "a texture is left out, because of this: %s", message);
}

// One damaged texture should not cost the picture, so its error becomes a warning.
static const Bitmap *decode(Assets *assets, const char *name) {
    Load *load = assets->load;
    Diag lenient = {.sink = keep_message, .user = load};
    GameFile file;
    RawImage image;
    if (!game_read(&assets->game, name, NO_PLACE, &file)) {
        return NULL;
    }
    if (assets->is_quake3 && path_has_extension(name, ".tga") && file.bytes.size > TGA_DESCRIPTOR) {
        ((uint8_t *)file.bytes.data)[TGA_DESCRIPTOR] &= ~TGA_TOP_DOWN; // Quake III pays it no heed
    }
    return image_decode_raw(file.shown, file.bytes, load->arena, &lenient, &image) ? measure(image, load->arena) : NULL;
}

const Bitmap *bitmap_find(Assets *assets, const char *name) {
    Arena *arena = assets->load->arena;
    const char *plain = words_plain_name(name, arena);
    const char *stem = words_without_extension(plain, arena);
    const Bitmap *picture = map_get(&assets->pictures, stem);
    if (map_get(&assets->absent, stem)) {
        return NULL;
    }
    const char *const extensions[] = {".tga", ".jpg", ".png", ".jpeg"};
    for (size_t i = 0; i < COUNT_OF(extensions) && !picture; i++) {
        if (path_has_extension(plain, extensions[i]) && game_has(&assets->game, plain)) {
            picture = decode(assets, plain);
        }
    }
    for (size_t i = 0; i < COUNT_OF(extensions) && !picture; i++) {
        const char *other = arena_format(arena, "%s%s", stem, extensions[i]);
        picture = strcmp(other, plain) != 0 && game_has(&assets->game, other) ? decode(assets, other) : NULL;
    }
    map_put(picture ? &assets->pictures : &assets->absent, arena, stem, picture ? (void *)picture : assets);
    return picture;
}

const Bitmap *bitmap_find_exactly(Assets *assets, const char *stem) {
    return bitmap_find(assets, arena_format(assets->load->arena, "%s.tga", stem));
}

const Bitmap *bitmap_placeholder(Assets *assets, const char *name) {
    enum { SIDE = 32, SQUARE = 16, DARK = 88, LIGHT = 100 };
    Arena *arena = assets->load->arena;
    diag_warning(assets->load->diag, NO_PLACE, "texture '%s' is missing, so a grey check stands in",
                 words_without_extension(words_plain_name(name, arena), arena));
    RawImage image = {SIDE, SIDE, 3, arena_alloc(arena, (size_t)SIDE * SIDE, 3), .is_srgb = true};
    for (size_t i = 0; i < (size_t)SIDE * SIDE; i++) {
        memset(image.bytes + 3 * i, (i % SIDE / SQUARE + i / SIDE / SQUARE) % 2 ? LIGHT : DARK, 3);
    }
    return measure(image, arena);
}

Node bitmap_node(const Assets *assets, const Bitmap *picture, TextureOptions options) {
    options.nearest = assets->nearest;
    return texture_from_image(assets->load->graph, &picture->image, options);
}
