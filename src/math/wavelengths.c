#include "math/wavelengths.h"

#include "math/search.h"
#include "math/spectrum.h"

enum { NANOMETRES = LONGEST_NM - SHORTEST_NM + 1 };

static float shift_at(float nanometres) {
    const float d = 587.6f, f = 486.1f, c = 656.3f;
    return (1 / square(nanometres) - 1 / square(d)) / (1 / square(f) - 1 / square(c));
}

Cauchy cauchy_from_color(Vec3 color) {
    if (vec3_largest(color) - vec3_smallest(color) < 1e-5f) {
        return (Cauchy){color[1], 0};
    }
    Vec3 shifts = vec3_splat(0), white = vec3_splat(0);
    for (int nanometres = SHORTEST_NM; nanometres <= LONGEST_NM; nanometres++) {
        shifts += spectrum_response(nanometres) * shift_at((float)nanometres);
        white += spectrum_response(nanometres);
    }
    shifts /= white;
    Vec3 centred = shifts - vec3_mean(shifts);
    float dispersion = vec3_dot(centred, color - vec3_mean(color)) / vec3_dot(centred, centred);
    return (Cauchy){vec3_mean(color) - dispersion * vec3_mean(shifts), dispersion};
}

// Where column `channel` of the sums, which start at 0 and end at 1, reaches `fraction`; as a row and a part of the
// next.
static float find_place(const Vec4 *sums, int channel, float fraction) {
    int row = SEARCH_LAST(i, 0, NANOMETRES - 1, sums[i][channel] < fraction);
    return (float)row + saturate((fraction - sums[row][channel]) / (sums[row + 1][channel] - sums[row][channel]));
}

static Vec4 sums_at(const Vec4 *sums, float place) {
    int row = MIN((int)place, NANOMETRES - 1);
    return vec3_lerp(sums[row], sums[row + 1], place - (float)row);
}

const Wavelengths *wavelengths_create(Arena *arena) {
    const float tail = 1e-4f; // a channel's faintest wavelengths are left out, so that its first step is not long
    Vec4 sums[NANOMETRES + 1] = {0}; // of each channel's response, and their mean
    for (int i = 0; i < NANOMETRES; i++) {
        sums[i + 1] = sums[i] + vec3_max(spectrum_response(SHORTEST_NM + i), vec3_splat(0));
    }
    for (int i = 0; i <= NANOMETRES; i++) {
        sums[i] /= sums[NANOMETRES];
        sums[i][3] = vec3_mean(sums[i]);
    }
    Wavelengths *wavelengths = ARENA_NEW(arena, Wavelengths);
    for (int step = 0; step <= WAVELENGTH_STEPS; step++) {
        float fraction = (float)step / WAVELENGTH_STEPS;
        float start = find_place(sums, 3, fraction), end = find_place(sums, 3, fraction + 1.0f / WAVELENGTH_STEPS);
        wavelengths->steps[step] = (sums_at(sums, end) - sums_at(sums, start)) * (float)WAVELENGTH_STEPS;
        for (int channel = 0; channel < 4; channel++) {
            float shift = shift_at(SHORTEST_NM - 0.5f + find_place(sums, channel, clampf(fraction, tail, 1 - tail)));
            (channel < 3 ? wavelengths->channels : wavelengths->steps)[step][channel] = shift;
        }
    }
    return wavelengths;
}
