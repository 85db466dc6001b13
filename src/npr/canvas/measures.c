#include "npr/canvas/measures.h"

// The key light is what this fraction of the surfaces get less than, leaving out those that are lost in haze. Dark ones
// count for less: what they send back is mostly gloss, which says little about the light on them.
static const float KEY_FRACTION = 0.7f, DEEP_HAZE = 0.1f, DARK_ALBEDO = 0.25f, LEAST_VOTE = 0.03f;
static const float PALE_FRACTION = 0.8f, BRIGHT_AIR_FRACTION = 0.85f;

// Hoare's selection.
float quantile(float *values, size_t count, float fraction) {
    if (count == 0) {
        return 0;
    }
    ptrdiff_t wanted = (ptrdiff_t)(fraction * (double)(count - 1));
    for (ptrdiff_t low = 0, high = (ptrdiff_t)count - 1; low < high;) {
        float pivot = values[wanted];
        ptrdiff_t i = low, k = high;
        while (i <= k) {
            for (; values[i] < pivot; i++) {
            }
            for (; pivot < values[k]; k--) {
            }
            if (i <= k) {
                float kept = values[i];
                values[i++] = values[k];
                values[k--] = kept;
            }
        }
        low = k < wanted ? i : low;
        high = wanted < i ? k : high;
    }
    return values[wanted];
}

// Otsu's method (1979) on the logarithm. A bin weighs as the root of its count, so that a small shadow on a wide floor
// is still a class of its own.
float tones_split(float *tones, size_t count) {
    enum { BINS = 48 };
    const float stops = 6, lowest = -4.5f, most_in_shade = 0.4f, darkest_shade = 0.66f, palest_shade = 0.78f;
    float bins[BINS] = {0}, total = 0, moment = 0;
    for (size_t i = 0; i < count; i++) {
        bins[(int)clampf((log2f(tones[i] + 1e-6f) - lowest) * (BINS / stops), 0, BINS - 1)]++;
    }
    for (int i = 0; i < BINS; i++) {
        bins[i] = sqrtf(bins[i]);
        total += bins[i];
        moment += bins[i] * (float)i;
    }
    float below = 0, below_moment = 0, best = 0, first = 0, last = 0;
    for (int i = 0; i + 1 < BINS; i++) {
        below += bins[i];
        below_moment += bins[i] * (float)i;
        float spread = square(moment * below - below_moment * total) / maxf(below * (total - below), 1e-3f);
        first = spread > best ? (float)i : first;
        last = spread >= best ? (float)i : last;
        best = maxf(best, spread);
    }
    float split = exp2f(lowest + (0.5f * (first + last) + 1) * (stops / BINS));
    bool has_light = quantile(tones, count, 0.9f) > palest_shade;
    return minf(clampf(split, darkest_shade, palest_shade),
                has_light ? maxf(quantile(tones, count, most_in_shade), 1e-3f) : 1);
}

bool measures_count(const GuidePoint *point) {
    return point->material != GUIDE_BACKGROUND && color_luminance(point->throughput) > DEEP_HAZE;
}

Vec4 air_at(const GuidedPicture *guided, size_t pixel) {
    const GuidePoint *point = &guided->guides.points[pixel];
    bool is_open = point->material == GUIDE_BACKGROUND;
    float thickness = is_open ? 1 : 1 - saturate(color_luminance(point->throughput));
    if (thickness < 1e-3f) {
        return (Vec4){0};
    }
    Vec3 beyond = is_open ? guided->light[pixel] * guided_reflectance(point->albedo, point->throughput) : vec3_splat(0);
    Vec4 air = look_tone(&guided->look, beyond + guided->haze[pixel] / maxf(thickness, 0.02f));
    air[3] = thickness;
    return air;
}

enum { LIGHTS, WALL_DEPTHS, MODEL_DEPTHS, WALL_ALBEDOS, MODEL_ALBEDOS, AIRS, TALLIES };

typedef struct Tally {
    float *values;
    size_t count;
} Tally;

static void note(Tally *tally, float value) {
    tally->values[tally->count++] = value;
}

static void settle(float *measure, Tally tally, float fraction, float least, float usual) {
    if (*measure == 0) {
        *measure = tally.count > 0 ? maxf(quantile(tally.values, tally.count, fraction), least) : usual;
    }
}

Measures measures_take(const GuidedPicture *guided, Measures given, Arena *arena) {
    const GuidedPicture *meter = meter_of(guided);
    const Guides *guides = &meter->guides;
    size_t area = image_area(&meter->color), stride = sparse_stride(area);
    Arena *scratch = arena_create(arena);
    Tally tallies[TALLIES];
    for (int i = 0; i < TALLIES; i++) {
        tallies[i] = (Tally){ARENA_ARRAY(scratch, float, area / stride + 1)};
    }
    size_t hazy = 0;
    float votes = 1 - LEAST_VOTE;
    for (size_t i = 0; i < area; i += stride) {
        const GuidePoint *point = &guides->points[i];
        Vec4 air = air_at(meter, i);
        if (air[3] > 0.5f) {
            note(&tallies[AIRS], color_luminance(air));
            hazy += color_luminance(meter->haze[i]) > 0;
        }
        if (!measures_count(point)) {
            continue;
        }
        bool is_model = strcmp(guides->materials[point->material].group, "model") == 0;
        float albedo = color_luminance(point->filtered), light = light_luminance(meter, i);
        note(&tallies[WALL_DEPTHS + is_model], point->depth);
        note(&tallies[WALL_ALBEDOS + is_model], albedo);
        votes += light > 0 ? clampf(square(albedo / DARK_ALBEDO), LEAST_VOTE, 1) : 0;
        if (votes >= 1) {
            note(&tallies[LIGHTS], light);
            votes -= 1;
        }
    }
    // A few far models say nothing of the one that may walk in.
    bool has_models = tallies[MODEL_DEPTHS].count * 100 > tallies[WALL_DEPTHS].count;
    bool has_depth = given.depth > 0;
    bool is_backlit = given.light == 0 &&
                      tallies[AIRS].count > 8 * (tallies[WALL_DEPTHS].count + tallies[MODEL_DEPTHS].count) &&
                      hazy > tallies[AIRS].count / 2;
    settle(&given.light, tallies[LIGHTS], KEY_FRACTION, 1e-18f, 1);
    settle(&given.depth, tallies[WALL_DEPTHS + has_models], has_models ? 0.5f : 0.3f, 0, 0);
    // A weapon in the hand is no measure of the room.
    float walls = 0.5f * quantile(tallies[WALL_DEPTHS].values, tallies[WALL_DEPTHS].count, 0.3f);
    given.depth = has_depth ? given.depth : maxf(given.depth, walls);
    settle(&given.albedo[1], tallies[WALL_ALBEDOS + has_models], PALE_FRACTION, 0.02f, 0.5f);
    settle(&given.albedo[0], tallies[WALL_ALBEDOS], PALE_FRACTION, 0.02f, given.albedo[1]);
    settle(&given.air, tallies[AIRS], BRIGHT_AIR_FRACTION, 1e-4f, 1);
    // With nothing but a few things against bright haze, those are in shade.
    given.light = is_backlit ? maxf(given.light, 2 * given.air) : given.light;
    arena_destroy(scratch);
    return given;
}
