// Filtered look-up: a few trilinear probes along the patch's long side, at the level of its short side
// (McCormack et al., "Feline", 1999), which keeps a floor sharp at a grazing angle.
#include "image/mipmap.h"
#include "math/lanes.h"

enum { MAX_PROBES = 4 };

// Each format gets its own copy of the inner loop.
typedef enum Format { ONE_BYTE, THREE_BYTES, ONE_FLOAT, THREE_FLOATS } Format;

static ALWAYS_INLINE Vec3 texel(const MipSampler *sampler, Format format, const MipLevel *level, int x, int y) {
    const MipMap *map = sampler->map;
    size_t index = ((size_t)y * level->width + x) * map->channels + (sampler->alpha ? map->channels - 1 : 0);
    const uint8_t *bytes = level->texels;
    const float *floats = level->texels;
    const float *decoded = map->decoded[sampler->alpha];
    switch (format) {
    case ONE_BYTE:
        return vec3_splat(decoded[bytes[index]]);
    case THREE_BYTES:
        return vec3(decoded[bytes[index]], decoded[bytes[index + 1]], decoded[bytes[index + 2]]);
    case ONE_FLOAT:
        return vec3_splat(floats[index]);
    default:
        return vec3_load(floats + index);
    }
}

// A texel that may lie one step outside the level.
static Vec3 wrapped_texel(const MipSampler *sampler, Format format, const MipLevel *level, int x, int y) {
    bool is_beside = x < 0 || x >= level->width;
    bool is_above_or_below = y < 0 || y >= level->height;
    if (sampler->wrap == MIP_BLACK && (is_beside || is_above_or_below)) {
        return vec3_splat(0);
    }
    if (sampler->wrap == MIP_REPEAT) {
        x = (x + level->width) % level->width;
        y = (y + level->height) % level->height;
    } else if (sampler->wrap == MIP_OCTAHEDRAL) { // each edge of the square is folded about its middle
        x = is_above_or_below ? level->width - 1 - x : x;
        y = is_beside ? level->height - 1 - y : y;
    }
    return texel(sampler, format, level, clampi(x, 0, level->width - 1), clampi(y, 0, level->height - 1));
}

// `at` has been brought to the unit square, or for MIP_BLACK near it, and counts rows from the top.
static ALWAYS_INLINE Vec3 bilinear(const MipSampler *sampler, Format format, const MipLevel *level, Vec3 at) {
    Vec3 place = at * vec3((float)level->width, (float)level->height, 0) - 0.5f;
    Vec3 corner = vec4_floor(place);
    Vec3 share = place - corner;
    int x = (int)corner[0];
    int y = (int)corner[1];
    Vec3 top;
    Vec3 bottom;
    if ((unsigned)x < (unsigned)level->width - 1 && (unsigned)y < (unsigned)level->height - 1) {
        top = vec3_lerp(texel(sampler, format, level, x, y), texel(sampler, format, level, x + 1, y), share[0]);
        bottom =
            vec3_lerp(texel(sampler, format, level, x, y + 1), texel(sampler, format, level, x + 1, y + 1), share[0]);
    } else {
        top = vec3_lerp(wrapped_texel(sampler, format, level, x, y), wrapped_texel(sampler, format, level, x + 1, y),
                        share[0]);
        bottom = vec3_lerp(wrapped_texel(sampler, format, level, x, y + 1),
                           wrapped_texel(sampler, format, level, x + 1, y + 1), share[0]);
    }
    return vec3_lerp(top, bottom, share[1]);
}

static inline Vec3 to_picture(MipWrap wrap, Vec3 at) {
    at = at * vec3(1, -1, 0) + vec3(0, 1, 0);
    if (wrap == MIP_REPEAT) {
        return at - vec4_floor(at);
    }
    return wrap == MIP_BLACK ? vec3_clamp(at, -1, 2) : vec3_clamp(at, 0, 1);
}

static Vec3 nearest(const MipSampler *sampler, Format format, Vec3 at) {
    const MipLevel *level = &sampler->map->levels[0];
    Vec3 place = vec4_floor(to_picture(sampler->wrap, at) * vec3((float)level->width, (float)level->height, 0));
    return wrapped_texel(sampler, format, level, (int)place[0], (int)place[1]);
}

static ALWAYS_INLINE Vec3 filter(const MipSampler *sampler, Format format, Vec3 at, Vec3 across, Vec3 along) {
    const MipMap *map = sampler->map;
    Vec3 size = vec3((float)map->levels[0].width, (float)map->levels[0].height, 0);
    float across_texels = vec3_length(across * size);
    float along_texels = vec3_length(along * size);
    float length = maxf(across_texels, along_texels);
    if (length <= 1) {
        return sampler->nearest ? nearest(sampler, format, at)
                                : bilinear(sampler, format, &map->levels[0], to_picture(sampler->wrap, at));
    }
    // A probe covers two texels of its level, so probes may stand that far apart.
    float anisotropy = minf(sampler->max_anisotropy, 2 * MAX_PROBES);
    float width = maxf(maxf(minf(across_texels, along_texels), length / anisotropy), 1);

    // The float's exponent is the finer level, and its fraction the share of the coarser one.
    int32_t bits = ((Int4)vec3_splat(width))[0];
    int finer = (bits >> 23) - 127;
    float coarser_share = (float)(bits & 0x7fffff) * 0x1p-23f;
    if (finer >= map->level_count - 1) {
        return bilinear(sampler, format, &map->levels[map->level_count - 1], to_picture(sampler->wrap, at));
    }

    int probes = MIN((int)(length / width * 0.75f + 0.75f), MAX_PROBES);
    Vec3 step = (along_texels > across_texels ? along : across) / (float)probes;
    Vec3 probe = at - step * (0.5f * (float)(probes - 1));
    Vec3 sum = {0};
    for (int i = 0; i < probes; i++, probe += step) {
        Vec3 place = to_picture(sampler->wrap, probe);
        Vec3 value = bilinear(sampler, format, &map->levels[finer], place);
        if (coarser_share > 0) {
            value = vec3_lerp(value, bilinear(sampler, format, &map->levels[finer + 1], place), coarser_share);
        }
        sum += value;
    }
    return sum / (float)probes;
}

Vec3 mipmap_sample(const MipSampler *sampler, Vec3 at, Vec3 across, Vec3 along) {
    const MipMap *map = sampler->map;
    if (sampler->alpha && map->is_opaque) {
        return vec3_splat(1);
    }
    bool is_single = sampler->alpha || map->channels < 3;
    if (map->is_float) {
        return is_single ? filter(sampler, ONE_FLOAT, at, across, along)
                         : filter(sampler, THREE_FLOATS, at, across, along);
    }
    return is_single ? filter(sampler, ONE_BYTE, at, across, along) : filter(sampler, THREE_BYTES, at, across, along);
}
