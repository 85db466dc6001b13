#include "image/look.h"

#include "math/color.h"

#define MIDDLE_GREY 0.18f
#include <strings.h>

#define MOST_STOPS 64.0f
#define LEAST_WHITE 1e-4f

static const char *const curve_names[] = {"none", "filmic", "reinhard", "agx", "vivid"};

bool tone_curve_find(const char *name, ToneCurve *curve) {
    for (size_t i = 0; i < COUNT_OF(curve_names); i++) {
        if (strcasecmp(name, curve_names[i]) == 0) {
            *curve = (ToneCurve)i;
            return true;
        }
    }
    return false;
}

Vec3 look_gain(const Look *look) {
    Vec3 white = vec3_clamp(look->white, LEAST_WHITE, 1 / LEAST_WHITE);
    return exp2f(clampf(look->exposure, -MOST_STOPS, MOST_STOPS)) * (color_luminance(white) / white);
}

// An S-curve x^n / (x^n + k) on each channel, as film has, with k fixing middle grey. Each channel first takes a
// little of the others, so that a very bright pure colour burns out to white and does not stop at a flat primary;
// undoing that afterwards gives the middle tones their saturation back. n is 1.5, or 2 as in a camera's JPEG.
static Vec3 filmic(Vec3 color, bool is_vivid) {
    const float crosstalk = 0.12f;
    const float brightest = 1e6f;
    const float shoulder = (is_vivid ? MIDDLE_GREY : sqrtf(MIDDLE_GREY)) * (1 - MIDDLE_GREY);
    color = vec3_clamp(color, 0, brightest);
    Vec3 mixed = vec3_lerp(color, vec3_splat(vec3_mean(color)), crosstalk);
    Vec3 steep = mixed * (is_vivid ? mixed : vec3_sqrt(mixed));
    Vec3 toned = steep / (steep + shoulder);
    return vec3_clamp((toned - crosstalk * vec3_mean(toned)) / (1 - crosstalk), 0, 1);
}

// One side of an S-curve that leaves the origin with `slope`, and gets to `rise` after `run`.
static float shoulder_of(float x, float slope, float power, float run, float rise) {
    float scale = powf(powf(rise, -power) - powf(slope * run, -power), -1 / power);
    return slope * x / powf(1 + powf(slope * x / scale, power), 1 / power);
}

// Troy Sobotka's AgX: the primaries are drawn toward white, and each channel goes through an S-curve over 16.5 stops.
static Vec3 agx(Vec3 color) {
    const float stops_below = 10, stops = 16.5f, slope = 2, toe = 3, shoulder = 3.25f, gamma = 2.2f;
    const float pivot = stops_below / stops;
    color = vec3_clamp(color, 0, 1e6f);
    color = color[0] * vec3(0.842479f, 0.042328f, 0.042376f) + color[1] * vec3(0.078434f, 0.878469f, 0.078434f) +
            color[2] * vec3(0.079224f, 0.079166f, 0.879143f);
    for (int i = 0; i < 3; i++) {
        float x = clampf(log2f(color[i] / MIDDLE_GREY + 1e-9f) / stops, -pivot, 1 - pivot);
        float shown = x < 0 ? 0.5f - shoulder_of(-x, slope, toe, pivot, 0.5f)
                            : 0.5f + shoulder_of(x, slope, shoulder, 1 - pivot, 0.5f);
        color[i] = powf(saturate(shown), gamma);
    }
    return color;
}

Vec3 tone_curve_apply(ToneCurve curve, Vec3 color) {
    switch (curve) {
    case CURVE_FILMIC:
    case CURVE_VIVID:
        return filmic(color, curve == CURVE_VIVID);
    case CURVE_AGX:
        return agx(color);
    case CURVE_REINHARD:
        return 1 - 1 / (1 + vec3_max(color, vec3_splat(0)));
    default:
        return color;
    }
}

// What the view gives is encoded for the display, and writing a file will encode it as sRGB.
Vec3 look_tone(const Look *look, Vec3 color) {
    if (!look->view) {
        return tone_curve_apply(look->curve, color);
    }
    float rgb[3] = {color[0], color[1], color[2]};
    look->view->apply(look->view->data, rgb);
    return vec3(srgb_to_linear(saturate(rgb[0])), srgb_to_linear(saturate(rgb[1])), srgb_to_linear(saturate(rgb[2])));
}

Image look_apply(const Look *look, const Image *image, Arena *arena) {
    Image shown = image_create(arena, image->width, image->height, 3);
    Vec3 gain = look_gain(look);
    Arena *scratch = arena_create(arena);
    Image light = look_bloom(look, image, scratch);
#pragma omp parallel for
    for (int y = 0; y < image->height; y++) {
        for (int x = 0; x < image->width; x++) {
            vec3_store(image_pixel(&shown, x, y), look_tone(look, look_expose(look, &light, gain, x, y)));
        }
    }
    arena_destroy(scratch);
    return shown;
}

enum { METER_BLOCK = 8, METER_STOPS = 64, METER_BINS_A_STOP = 16, METER_BINS = METER_STOPS * METER_BINS_A_STOP };

static float block_luminance(const Image *image, int x0, int y0) {
    int x1 = MIN(x0 + METER_BLOCK, image->width);
    int y1 = MIN(y0 + METER_BLOCK, image->height);
    float sum = 0;
    for (int y = y0; y < y1; y++) {
        for (int x = x0; x < x1; x++) {
            sum += color_luminance(vec3_load(image_pixel(image, x, y)));
        }
    }
    return sum / (float)((x1 - x0) * (y1 - y0));
}

// The base-2 logarithm of the luminance that `fraction` of the counted blocks lie under.
static float stops_at_fraction(const int histogram[METER_BINS], int total, float fraction) {
    int bin = 0;
    for (int below = histogram[0]; (float)below < fraction * (float)total; below += histogram[bin]) {
        bin++;
    }
    return ((float)bin + 0.5f) / METER_BINS_A_STOP - 0.5f * METER_STOPS;
}

// Meters blocks, not pixels, so that the result hardly depends on the noise. The median goes a little under middle
// grey, unless that would burn out more than a tenth of the picture.
float look_measure_exposure(const Image *image) {
    const float wanted_median = 0.14f;
    const float highlight_fraction = 0.9f;
    const float wanted_highlight = 0.8f;
    int histogram[METER_BINS] = {0};
    int total = 0;
    for (int y = 0; y < image->height; y += METER_BLOCK) {
        for (int x = 0; x < image->width; x += METER_BLOCK) {
            float bin = (log2f(block_luminance(image, x, y)) + 0.5f * METER_STOPS) * METER_BINS_A_STOP;
            if (bin >= 0) {
                histogram[(int)minf(bin, METER_BINS - 1)]++;
                total++;
            }
        }
    }
    if (total == 0) {
        return 0;
    }
    return minf(log2f(wanted_median) - stops_at_fraction(histogram, total, 0.5f),
                log2f(wanted_highlight) - stops_at_fraction(histogram, total, highlight_fraction));
}

void look_store(const Look *look, ExrPart *part, Arena *arena) {
    exr_set_numbers(part, arena, "shoal:exposure", (double[]){look->exposure}, 1);
    exr_set_numbers(part, arena, "shoal:white", (double[]){look->white[0], look->white[1], look->white[2]}, 3);
    exr_set_text(part, arena, "shoal:curve", curve_names[look->curve]);
    const Flaws *f = &look->flaws;
    if (flaws_show(f) || exr_numbers(part, "shoal:flaws", 8)) {
        exr_set_numbers(
            part, arena, "shoal:flaws",
            (double[]){f->bloom, f->fringe, f->vignette, f->grain, f->x0, f->y0, f->full_width, f->full_height}, 8);
    }
}

Look look_restore(const ExrPart *part) {
    Look look = look_neutral();
    const double *exposure = exr_numbers(part, "shoal:exposure", 1);
    const double *white = exr_numbers(part, "shoal:white", 3);
    const char *curve = exr_text(part, "shoal:curve");
    const double *flaws = exr_numbers(part, "shoal:flaws", 8);
    if (flaws) {
        look.flaws = flaws_made_safe((Flaws){(float)flaws[0], (float)flaws[1], (float)flaws[2], (float)flaws[3],
                                             (float)flaws[4], (float)flaws[5], (float)flaws[6], (float)flaws[7]});
    }
    if (exposure) {
        look.exposure = (float)exposure[0];
    }
    if (white) {
        look.white = vec3((float)white[0], (float)white[1], (float)white[2]);
    }
    for (size_t i = 0; curve && i < COUNT_OF(curve_names); i++) {
        if (strcmp(curve, curve_names[i]) == 0) {
            look.curve = (ToneCurve)i;
        }
    }
    return look;
}
