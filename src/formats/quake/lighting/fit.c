// formats/quake/lighting/fit.c: fits the strengths of a map's sources to its baked light.
//
// The update is Richardson and Lucy's, which keeps strengths positive, with a gamma prior about each first guess.
#include "formats/quake/lighting/survey.h"

#include <stdlib.h>

enum { ROUNDS = 24, MOST_FILLS = 1200 };
static const float DARKNESS = 0.02f * PI;  // irradiance that is as good as none
static const float GUESS_WEIGHT = 1.5f;    // in spots of middling brightness
static const float MOST_CHANGE = 12;       // from a guess, either way
static const float FILL_BELOW = 0.4f;      // the fraction of a spot's baked light under which it asks for a fill
static const float FILL_RELUCTANCE = 1.1f; // so that the map's own sources explain what they can

// The irradiance at each spot.
static float *predict(const Survey *survey, const Sources *sources, float *light) {
    memset(light, 0, sizeof(float) * survey->spots.count);
    for (size_t i = 0; i < survey->readings.count; i++) {
        const Reading *reading = &survey->readings.items[i];
        light[reading->spot] += reading->irradiance * sources->items[reading->source].strength;
    }
    return light;
}

static void update(Source *source, float wanted, float given) {
    if (source->kind == SOURCE_FILL) {
        source->strength = given > 0 ? source->strength * wanted / (given * FILL_RELUCTANCE) : 0;
        return;
    }
    float strength = (source->strength * wanted + GUESS_WEIGHT) / (given + GUESS_WEIGHT / source->guess);
    source->strength = clampf(strength, source->guess / MOST_CHANGE, source->guess * MOST_CHANGE);
}

static void fit(const Survey *survey, Sources *sources, float *light) {
    float *weights = ARENA_ARRAY(survey->arena, float, survey->spots.count); // the eye minds errors in the dark more
    for (size_t i = 0; i < survey->spots.count; i++) {
        weights[i] = 1 / sqrtf(color_luminance(survey->spots.items[i].baked) + 10 * DARKNESS);
    }
    for (int round = 0; round < ROUNDS; round++) {
        float *wanted = ARENA_ARRAY(survey->arena, float, sources->count);
        float *given = ARENA_ARRAY(survey->arena, float, sources->count);
        predict(survey, sources, light);
        for (size_t i = 0; i < survey->spots.count; i++) {
            light[i] = color_luminance(survey->spots.items[i].baked) / (light[i] + DARKNESS);
        }
        for (size_t i = 0; i < survey->readings.count; i++) {
            const Reading *reading = &survey->readings.items[i];
            wanted[reading->source] += reading->irradiance * weights[reading->spot] * light[reading->spot];
            given[reading->source] += reading->irradiance * weights[reading->spot];
        }
        for (size_t i = 0; i < sources->count; i++) {
            update(&sources->items[i], wanted[i], given[i]);
        }
    }
    predict(survey, sources, light);
}

static bool has_fill_near(const Survey *survey, const Sources *sources, size_t first, Vec3 position, float spacing) {
    for (size_t i = first; i < sources->count; i++) {
        Vec3 other = sources->items[i].position;
        if (vec3_length(other - position) < spacing && probe_sees(survey->probe, position, other)) {
            return true;
        }
    }
    return false;
}

// Stands a lamp in front of each spot that is much too dark, unless one is near.
static void add_fills(const Survey *survey, Sources *sources, const float *light, Arena *arena) {
    float spacing = maxf(3.5f * sqrtf(survey->spot_area), 128);
    size_t first = sources->count;
    for (size_t i = 0; i < survey->spots.count && sources->count < first + MOST_FILLS; i++) {
        const Spot *spot = &survey->spots.items[i];
        float baked = color_luminance(spot->baked);
        if (baked < 2 * DARKNESS || light[i] > FILL_BELOW * baked) {
            continue;
        }
        ProbeHit hit = {.distance = 1.2f * spacing};
        bool is_hemmed = probe_cast(survey->probe, spot->position, spot->normal, hit.distance, &hit);
        float room = hit.distance / 2;
        Vec3 position = spot->position + spot->normal * room;
        if (room < 6 || (is_hemmed && hit.is_back && !description_is_liquid(hit.description)) ||
            has_fill_near(survey, sources, first, position, spacing)) {
            continue;
        }
        Source fill = {SOURCE_FILL,          vec3_splat(1),
                       .position = position, .core = 0.7f * spacing,
                       .range = 3 * spacing, .radius = 0.7f * probe_clearance(survey->probe, position, 0.6f * room)};
        fill.strength = 0.3f * baked * square(spacing);
        ARRAY_PUSH(arena, sources, fill);
    }
}

// A fill takes the hue of the baked light where it counts, and is dropped if it counts nowhere.
static void complete_fills(const Survey *survey, Sources *sources, const float *light) {
    const float least_effect = 0.35f; // in spots that it lights alone
    Vec3 *hues = ARENA_ARRAY(survey->arena, Vec3, sources->count);
    float *effects = ARENA_ARRAY(survey->arena, float, sources->count);
    for (size_t i = 0; i < survey->readings.count; i++) {
        const Reading *reading = &survey->readings.items[i];
        float fraction =
            reading->irradiance * sources->items[reading->source].strength / (light[reading->spot] + 2 * DARKNESS);
        hues[reading->source] += survey->spots.items[reading->spot].baked * square(fraction);
        effects[reading->source] += square(fraction);
    }
    for (size_t i = 0; i < sources->count; i++) {
        Source *source = &sources->items[i];
        if (source->kind == SOURCE_FILL) {
            source->hue = color_hue(hues[i], vec3_splat(1));
            source->strength = effects[i] > least_effect ? source->strength : 0;
        }
    }
}

static int compare_floats(const void *a, const void *b) {
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

// The radiance that should show as white: the usual spot is then a dark grey, and few burn out.
static float ambient_of(const Survey *survey, const Sources *sources) {
    const float usual_shown = 0.075f;
    const float highlight_fraction = 0.9f;
    const float highlight_shown = 0.55f;
    size_t count = survey->spots.count;
    float *radiance = predict(survey, sources, ARENA_ARRAY(survey->arena, float, count));
    float sum = 0;
    for (size_t i = 0; i < count; i++) {
        radiance[i] *= survey->spots.items[i].albedo * INV_PI;
        sum += sqrtf(radiance[i]);
    }
    if (!(sum > 0)) {
        return 1;
    }
    qsort(radiance, count, sizeof *radiance, compare_floats);
    float highlight = radiance[(size_t)(highlight_fraction * (float)count)];
    return clampf(maxf(square(sum / (float)count) / usual_shown, highlight / highlight_shown), 0.04f, 8);
}

static bool states_light(const Sources *sources) {
    for (size_t i = 0; i < sources->count; i++) {
        if (sources->items[i].kind != SOURCE_SURFACE || sources->items[i].is_dome) {
            return true;
        }
    }
    return false;
}

float lighting_fit(Sources *sources, const Probe *probe, const Viewpoints *views, float contrast, Arena *arena) {
    Arena *scratch = arena_create(arena);
    float ambient = 1;
    if (probe->level->has_light || !states_light(sources)) {
        Survey survey = survey_of_level(probe, scratch);
        float *light = ARENA_ARRAY(scratch, float, survey.spots.count);
        survey_measure(&survey, sources, 0);
        fit(&survey, sources, light);
        size_t first_fill = sources->count;
        add_fills(&survey, sources, light, arena);
        survey_measure(&survey, sources, first_fill);
        fit(&survey, sources, light);
        complete_fills(&survey, sources, light);
        ambient = ambient_of(&survey, sources);
    }
    for (size_t i = 0; i < sources->count; i++) {
        Source *source = &sources->items[i];
        source->strength *= source->kind == SOURCE_SUN       ? square(contrast)
                            : source->burns                  ? sqrtf(contrast)
                            : source->kind == SOURCE_SURFACE ? 1
                                                             : 1 / contrast;
    }
    float stops = 0;
    for (size_t i = 0; i < views->count; i++) {
        Survey survey = survey_of_view(probe, &views->items[i], scratch);
        survey_measure(&survey, sources, 0);
        stops += log2f(ambient_of(&survey, sources)) / (float)views->count;
    }
    arena_destroy(scratch);
    return views->count > 0 ? exp2f(stops) : ambient;
}
