// Filtered look-up: a few trilinear probes along the patch's long side, at the level of its short side
// (McCormack et al., "Feline", 1999), which keeps a floor sharp at a grazing angle.
#include "image/mipmap.h"

#include <float.h>

enum { MAX_PROBES = 4 };

// A patch that is at most this much longer than wide takes one probe.
#define ROUND_ENOUGH 1.4f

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

// A texel that may lie outside the level; for MIP_REPEAT, by one step at most.
static Vec3 wrapped_texel(const MipSampler *sampler, Format format, const MipLevel *level, int x, int y) {
    bool is_beside = x < 0 || x >= level->width;
    bool is_above_or_below = y < 0 || y >= level->height;
    if (sampler->wrap == MIP_BLACK && (is_beside || is_above_or_below)) {
        return vec3_splat(0);
    }
    x = is_beside && (sampler->wrap == MIP_REPEAT || sampler->wrap == MIP_REPEAT_U) ? level->width - 1 - x : x;
    y = is_above_or_below && (sampler->wrap == MIP_REPEAT || sampler->wrap == MIP_REPEAT_V) ? level->height - 1 - y : y;
    if (sampler->wrap == MIP_OCTAHEDRAL) { // each edge of the square is folded about its middle
        x = is_above_or_below ? level->width - 1 - x : x;
        y = is_beside ? level->height - 1 - y : y;
    }
    return texel(sampler, format, level, clampi(x, 0, level->width - 1), clampi(y, 0, level->height - 1));
}

// `at` has been brought to the unit square, or for MIP_BLACK near it, and counts rows from the top.
static ALWAYS_INLINE Vec3 bilinear(const MipSampler *sampler, Format format, const MipLevel *level, Vec3 at) {
    Int4 size = {level->width, level->height, level->width, level->height};
    Vec3 place = at * __builtin_convertvector(size, Vec4) - 0.5f;
    Vec3 corner = vec3_floor(place);
    Vec3 fraction = place - corner;
    // Left, top, right and bottom.
    Int4 edge = __builtin_convertvector(__builtin_shufflevector(corner, corner, 0, 1, 0, 1), Int4) + (Int4){0, 0, 1, 1};
    Int4 is_before = edge < 0;
    Int4 is_past = edge >= size;
    if (sampler->wrap == MIP_REPEAT) {
        edge += (is_before & size) - (is_past & size);
    } else if (mask_bits(is_before | is_past)) {
        Vec3 top = vec3_lerp(wrapped_texel(sampler, format, level, edge[0], edge[1]),
                             wrapped_texel(sampler, format, level, edge[2], edge[1]), fraction[0]);
        Vec3 bottom = vec3_lerp(wrapped_texel(sampler, format, level, edge[0], edge[3]),
                                wrapped_texel(sampler, format, level, edge[2], edge[3]), fraction[0]);
        return vec3_lerp(top, bottom, fraction[1]);
    }
    Vec3 top = vec3_lerp(texel(sampler, format, level, edge[0], edge[1]),
                         texel(sampler, format, level, edge[2], edge[1]), fraction[0]);
    Vec3 bottom = vec3_lerp(texel(sampler, format, level, edge[0], edge[3]),
                            texel(sampler, format, level, edge[2], edge[3]), fraction[0]);
    return vec3_lerp(top, bottom, fraction[1]);
}

static inline Vec3 to_picture(MipWrap wrap, Vec3 at) {
    at = at * vec3(1, -1, 0) + vec3(0, 1, 0);
    if (wrap == MIP_REPEAT) {
        return at - vec3_floor(at);
    }
    at -= vec3_floor(at) * vec3(wrap == MIP_REPEAT_U, wrap == MIP_REPEAT_V, 0);
    return wrap == MIP_BLACK ? vec3_clamp(at, -1, 2) : vec3_clamp(at, 0, 1);
}

static Vec3 nearest(const MipSampler *sampler, Format format, Vec3 at) {
    const MipLevel *level = &sampler->map->levels[0];
    Vec3 place = vec3_floor(to_picture(sampler->wrap, at) * vec3((float)level->width, (float)level->height, 0));
    return wrapped_texel(sampler, format, level, (int)place[0], (int)place[1]);
}

// The one or two levels whose texels are about as wide as a probe.
typedef struct Levels {
    const MipLevel *finer;
    float coarser_fraction;
} Levels;

static inline Levels levels_for(const MipMap *map, float width_texels) {
    // The float's exponent is the finer level. Only the middle half of its fraction blends the two, which saves half
    // of the second look-ups.
    int32_t bits = ((Int4)vec3_splat(width_texels))[0];
    int finer = (bits >> 23) - 127;
    float fraction = (float)(bits & 0x7fffff) * 0x1p-22f - 0.5f;
    if (fraction >= 1) {
        finer++;
        fraction = 0;
    }
    int last = map->level_count - 1;
    return finer < last ? (Levels){&map->levels[finer], fraction} : (Levels){&map->levels[last], 0};
}

static ALWAYS_INLINE Vec3 probe(const MipSampler *sampler, Format format, Levels levels, Vec3 at) {
    Vec3 place = to_picture(sampler->wrap, at);
    Vec3 value = bilinear(sampler, format, levels.finer, place);
    if (levels.coarser_fraction > 0) {
        value = vec3_lerp(value, bilinear(sampler, format, levels.finer + 1, place), levels.coarser_fraction);
    }
    return value;
}

static ALWAYS_INLINE Vec3 filter(const MipSampler *sampler, Format format, Vec3 at, Vec3 across, Vec3 along) {
    const MipMap *map = sampler->map;
    Vec4 size = {(float)map->levels[0].width, (float)map->levels[0].height};
    Vec4 sides = __builtin_shufflevector(across * size, along * size, 0, 4, 1, 5);
    sides *= sides;
    sides += __builtin_shufflevector(sides, sides, 2, 3, 2, 3); // squared, in texels: across, then along
    if (maxf(sides[0], sides[1]) <= 1) {
        return sampler->nearest ? nearest(sampler, format, at)
                                : bilinear(sampler, format, &map->levels[0], to_picture(sampler->wrap, at));
    }
    sides = vec3_sqrt(vec3_min(sides, vec3_splat(FLT_MAX)));
    float length = maxf(sides[0], sides[1]);
    float narrowest = maxf(length / minf(sampler->max_anisotropy, MAX_PROBES), 1);
    float width = clampf(ROUND_ENOUGH * minf(sides[0], sides[1]), narrowest, length);
    Levels levels = levels_for(map, width);
    if (width == length) {
        return probe(sampler, format, levels, at);
    }
    // Pairs of probes cover the long side from its ends inward, and the last ones get the weight that is left. So a
    // new probe always starts with none.
    float stretch = length / width;
    Vec3 step = (sides[1] > sides[0] ? along : across) / stretch;
    Vec3 sum = {0};
    for (int covered = 0; (float)covered < stretch; covered += 2) {
        float left = stretch - (float)covered;
        Vec3 offset = step * maxf(0.5f * (left - 1), 0);
        Vec3 first = probe(sampler, format, levels, at - offset);
        sum += 0.5f * minf(left, 2) * (first + (left > 1 ? probe(sampler, format, levels, at + offset) : first));
    }
    return sum / stretch;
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
