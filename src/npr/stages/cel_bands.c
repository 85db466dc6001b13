#include "npr/stages/cel_bands.h"

// The ramp's width spans n.l from -1 to 1, or the traced light from 0 to twice the key light.
static bool read_ramp(const Stage *stage, Load *load, Bands *bands) {
    Place place = params_place(&stage->params, "ramp");
    const char *path = finder_find(&load->finder, params_string(&stage->params, "ramp"), place);
    Image ramp;
    if (!path || !image_read(path, load->arena, load->diag, place, &ramp)) {
        return false;
    }
    float start = params_given(&stage->params, "light") ? -1 : 0;
    bool is_upright = ramp.height > ramp.width;
    int length = is_upright ? ramp.height : ramp.width;
    int steps = MIN(length, MOST_BANDS);
    for (int i = 0; i < steps; i++) {
        int at = (int)((i + 0.5f) * length / steps);
        const float *pixel =
            is_upright ? image_pixel(&ramp, ramp.width / 2, at) : image_pixel(&ramp, at, ramp.height / 2);
        float level = color_luminance(vec3_load(pixel));
        if (i > 0 && level == bands->levels[bands->count - 1]) {
            continue;
        }
        if (i > 0) {
            bands->thresholds[bands->count - 1] = start + 2.0f * i / steps;
        }
        bands->levels[bands->count++] = level;
    }
    return true;
}

// So that the style, as it is saved with a trace, needs no file.
static void replace_ramp(Stage *stage, const Bands *bands, Arena *arena) {
    params_remove(&stage->params, "ramp");
    params_set_floats(&stage->params, arena, "thresholds", TYPE_FLOAT, bands->thresholds, bands->count - 1);
    params_set_floats(&stage->params, arena, "levels", TYPE_FLOAT, bands->levels, bands->count);
}

bool cel_prepare(Stage *stage, Load *load) {
    const Params *params = &stage->params;
    Bands *bands = ARENA_NEW(load->arena, Bands);
    stage->prepared = bands;
    if (params_given(params, "ramp")) {
        if (!read_ramp(stage, load, bands)) {
            return false;
        }
        replace_ramp(stage, bands, load->arena);
    }
    const Param *thresholds = params_find(params, "thresholds");
    const Param *levels = params_find(params, "levels");
    Place place = params_place(params, params_given(params, "levels") ? "levels" : "thresholds");
    if (levels->count != thresholds->count + 1) {
        return diag_error(load->diag, place, "%zu thresholds need %zu levels, but there are %zu", thresholds->count,
                          thresholds->count + 1, levels->count);
    }
    if (levels->count > MOST_BANDS) {
        return diag_error(load->diag, place, "there may be at most %d levels", MOST_BANDS);
    }
    for (size_t i = 1; i < thresholds->count; i++) {
        if (thresholds->floats[i] < thresholds->floats[i - 1]) {
            return diag_error(load->diag, params_place(params, "thresholds"), "thresholds must go from low to high");
        }
    }
    bands->count = levels->count;
    memcpy(bands->thresholds, thresholds->floats, thresholds->count * sizeof(float));
    memcpy(bands->levels, levels->floats, levels->count * sizeof(float));
    return true;
}
