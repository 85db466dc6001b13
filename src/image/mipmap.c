// Builds mip maps. Each level is the exact area average of the last, in linear light, whatever its size.
#include "image/mipmap.h"

#include "math/color.h"

// The byte nearest to a linear value is looked up by that value's square root, which spaces dark bytes apart.
enum { ENCODE_STEPS = 8192 };
typedef struct Encoder {
    uint8_t bytes[2][ENCODE_STEPS + 1];
} Encoder;

static bool is_alpha(const MipMap *map, int channel) {
    return map->channels % 2 == 0 && channel == map->channels - 1;
}

static float decode(MipEncoding encoding, float stored) {
    return encoding.is_srgb ? srgb_to_linear(stored) : powf(maxf(stored, 0), encoding.gamma);
}

static void encoder_fill(Encoder *encoder, const MipMap *map) {
    for (int table = 0; table < 2; table++) {
        const float *decoded = map->decoded[table];
        int byte = 0;
        for (int step = 0; step <= ENCODE_STEPS; step++) {
            float linear = square((float)step / ENCODE_STEPS);
            while (byte < 255 && 2 * linear > decoded[byte] + decoded[byte + 1]) {
                byte++;
            }
            encoder->bytes[table][step] = (uint8_t)byte;
        }
    }
}

// The texels of a finer row or column that one coarser texel covers: two, or three if the finer count is odd.
typedef struct Taps {
    int first, count;
    float weights[3];
} Taps;

static Taps taps_for(int index, int finer_count) {
    if (finer_count == 1) {
        return (Taps){0, 1, {1}};
    }
    if (finer_count % 2 == 0) {
        return (Taps){2 * index, 2, {0.5f, 0.5f}};
    }
    int half = finer_count / 2;
    float unit = 1 / (float)finer_count;
    return (Taps){2 * index, 3, {(float)(half - index) * unit, (float)half * unit, (float)(index + 1) * unit}};
}

static ALWAYS_INLINE float linear_at(const MipMap *map, const MipLevel *level, size_t index, bool as_alpha) {
    return map->is_float ? ((const float *)level->texels)[index]
                         : map->decoded[as_alpha][((const uint8_t *)level->texels)[index]];
}

// Sets `row` to the weighted sum of some rows of a level, in linear values. A cut-out's colours are multiplied by
// alpha.
static void blend_rows(const MipMap *map, const MipLevel *level, Taps taps, bool is_cutout, float *row) {
    size_t count = (size_t)level->width * map->channels;
    memset(row, 0, count * sizeof *row);
    for (int tap = 0; tap < taps.count; tap++) {
        size_t start = (size_t)(taps.first + tap) * count;
        for (int channel = 0; channel < map->channels; channel++) {
            bool as_alpha = is_alpha(map, channel), is_weighed = is_cutout && !as_alpha;
            for (size_t i = channel; i < count; i += map->channels) {
                float alpha =
                    is_weighed ? saturate(linear_at(map, level, start + i - channel + map->channels - 1, true)) : 1;
                row[i] += taps.weights[tap] * alpha * linear_at(map, level, start + i, as_alpha);
            }
        }
    }
}

static MipLevel halve(const MipMap *map, const MipLevel *finer, const Encoder *encoder, bool is_cutout, float *row,
                      Arena *arena) {
    int width = MAX(finer->width / 2, 1);
    int height = MAX(finer->height / 2, 1);
    void *texels = arena_alloc(arena, (size_t)width * height * map->channels, map->is_float ? sizeof(float) : 1);
    size_t next = 0;
    for (int y = 0; y < height; y++) {
        blend_rows(map, finer, taps_for(y, finer->height), is_cutout, row);
        for (int x = 0; x < width; x++) {
            Taps taps = taps_for(x, finer->width);
            Vec4 sum = {0};
            for (int tap = 0; tap < taps.count; tap++) {
                sum += taps.weights[tap] * vec3_load_padded(row + (size_t)(taps.first + tap) * map->channels);
            }
            float alpha = sum[map->channels - 1];
            if (is_cutout && alpha > 0) {
                sum /= alpha;
                sum[map->channels - 1] = alpha;
            }
            Int4 step = __builtin_convertvector(vec3_sqrt(vec3_clamp(sum, 0, 1)) * ENCODE_STEPS + 0.5f, Int4);
            for (int channel = 0; channel < map->channels; channel++, next++) {
                if (map->is_float) {
                    ((float *)texels)[next] = sum[channel];
                } else {
                    ((uint8_t *)texels)[next] = encoder->bytes[is_alpha(map, channel)][step[channel]];
                }
            }
        }
    }
    return (MipLevel){width, height, texels};
}

// Gives each hidden texel the colour of the coarser one over it, so that a look-up between texels finds no stray
// colour.
static void fill_hidden(MipMap *map) {
    size_t value_bytes = map->is_float ? sizeof(float) : 1, texel_bytes = map->channels * value_bytes;
    for (int i = map->level_count - 2; i >= 0; i--) {
        const MipLevel *level = &map->levels[i], *coarser = level + 1;
        for (size_t texel = 0; texel < (size_t)level->width * level->height; texel++) {
            size_t over = MIN(texel / level->width / 2, (size_t)coarser->height - 1) * coarser->width +
                          MIN(texel % level->width / 2, (size_t)coarser->width - 1);
            if (linear_at(map, level, (texel + 1) * map->channels - 1, true) <= 0) {
                memcpy((char *)level->texels + texel * texel_bytes, (const char *)coarser->texels + over * texel_bytes,
                       texel_bytes - value_bytes);
            }
        }
    }
}

// Linear and finite values, copied only if the image's are not. Also finds their range.
static const float *linear_floats(MipMap *map, const RawImage *image, MipEncoding encoding, Arena *arena) {
    size_t count = (size_t)image->width * image->height * image->channels;
    bool is_linear = !encoding.is_srgb && encoding.gamma == 1;
    float *copy = NULL;
    for (size_t i = 0; i < count; i++) {
        float stored = image->floats[i];
        float value = is_linear || (is_alpha(map, (int)(i % map->channels)) && !encoding.decodes_alpha)
                          ? stored
                          : decode(encoding, stored);
        value = isfinite(value) ? value : 0;
        if (value != stored) {
            copy = copy ? copy : arena_copy(arena, image->floats, count * sizeof(float));
            copy[i] = value;
        }
        map->least = minf(map->least, value);
        map->most = maxf(map->most, value);
    }
    return copy ? copy : image->floats;
}

static bool is_opaque(const RawImage *image) {
    size_t count = image->channels % 2 == 0 ? (size_t)image->width * image->height * image->channels : 0;
    for (size_t i = image->channels - 1; i < count; i += image->channels) {
        if (image->floats ? image->floats[i] != 1 : image->bytes[i] != UINT8_MAX) {
            return false;
        }
    }
    return true;
}

void mipmap_build(MipMap *map, const RawImage *image, MipEncoding encoding, Arena *arena) {
    *map = (MipMap){.channels = image->channels, .is_float = image->floats, .is_opaque = is_opaque(image), .most = 1};
    for (int byte = 0; byte <= UINT8_MAX; byte++) {
        map->decoded[0][byte] = decode(encoding, (float)byte / UINT8_MAX);
        map->decoded[1][byte] = encoding.decodes_alpha ? map->decoded[0][byte] : (float)byte / UINT8_MAX;
    }
    bool is_cutout = encoding.is_cutout && !map->is_opaque;
    RawImage straight = is_cutout ? raw_straight_copy(image, arena) : *image;
    image = &straight;
    Encoder encoder;
    encoder_fill(&encoder, map);

    const void *texels = map->is_float ? (const void *)linear_floats(map, image, encoding, arena) : image->bytes;
    MipLevel level = {image->width, image->height, texels};
    map->levels[map->level_count++] = level;
    Arena *scratch = arena_create(arena);
    float *row = ARENA_ARRAY(scratch, float, (size_t)image->width * image->channels);
    while ((level.width > 1 || level.height > 1) && map->level_count < MIP_MAX_LEVELS) {
        level = halve(map, &level, &encoder, is_cutout, row, arena);
        map->levels[map->level_count++] = level;
    }
    if (is_cutout) {
        fill_hidden(map);
    }
    arena_destroy(scratch);
}
