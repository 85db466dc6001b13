#include "math/spectrum.h"

#include "math/color.h"

enum { OBSERVER_STEP_NM = 5, DAYLIGHT_STEP_NM = 10 };

// The CIE 1931 standard observer.
static const Vec3 observer[] = {
    {0.001368f, 0.000039f, 0.00645f},
    {0.002236f, 0.000064f, 0.01055f},
    {0.004243f, 0.00012f, 0.02005f},
    {0.00765f, 0.000217f, 0.03621f},
    {0.01431f, 0.000396f, 0.06785f},
    {0.02319f, 0.00064f, 0.1102f},
    {0.04351f, 0.00121f, 0.2074f},
    {0.07763f, 0.00218f, 0.3713f},
    {0.13438f, 0.004f, 0.6456f},
    {0.21477f, 0.0073f, 1.03905f},
    {0.2839f, 0.0116f, 1.3856f},
    {0.3285f, 0.01684f, 1.62296f},
    {0.34828f, 0.023f, 1.74706f},
    {0.34806f, 0.0298f, 1.7826f},
    {0.3362f, 0.038f, 1.77211f},
    {0.3187f, 0.048f, 1.7441f},
    {0.2908f, 0.06f, 1.6692f},
    {0.2511f, 0.0739f, 1.5281f},
    {0.19536f, 0.09098f, 1.28764f},
    {0.1421f, 0.1126f, 1.0419f},
    {0.09564f, 0.13902f, 0.81295f},
    {0.05795f, 0.1693f, 0.6162f},
    {0.03201f, 0.20802f, 0.46518f},
    {0.0147f, 0.2586f, 0.3533f},
    {0.0049f, 0.323f, 0.272f},
    {0.0024f, 0.4073f, 0.2123f},
    {0.0093f, 0.503f, 0.1582f},
    {0.0291f, 0.6082f, 0.1117f},
    {0.06327f, 0.71f, 0.07825f},
    {0.1096f, 0.7932f, 0.05725f},
    {0.1655f, 0.862f, 0.04216f},
    {0.22575f, 0.91485f, 0.02984f},
    {0.2904f, 0.954f, 0.0203f},
    {0.3597f, 0.9803f, 0.0134f},
    {0.43345f, 0.99495f, 0.00875f},
    {0.51205f, 1, 0.00575f},
    {0.5945f, 0.995f, 0.0039f},
    {0.6784f, 0.9786f, 0.00275f},
    {0.7621f, 0.952f, 0.0021f},
    {0.8425f, 0.9154f, 0.0018f},
    {0.9163f, 0.87f, 0.00165f},
    {0.9786f, 0.8163f, 0.0014f},
    {1.0263f, 0.757f, 0.0011f},
    {1.0567f, 0.6949f, 0.001f},
    {1.0622f, 0.631f, 0.0008f},
    {1.0456f, 0.5668f, 0.0006f},
    {1.0026f, 0.503f, 0.00034f},
    {0.9384f, 0.4412f, 0.00024f},
    {0.85445f, 0.381f, 0.00019f},
    {0.7514f, 0.321f, 0.0001f},
    {0.6424f, 0.265f, 0.00005f},
    {0.5419f, 0.217f, 0.00003f},
    {0.4479f, 0.175f, 0.00002f},
    {0.3608f, 0.1382f, 0.00001f},
    {0.2835f, 0.107f, 0},
    {0.2187f, 0.0816f, 0},
    {0.1649f, 0.061f, 0},
    {0.1212f, 0.04458f, 0},
    {0.0874f, 0.032f, 0},
    {0.0636f, 0.0232f, 0},
    {0.04677f, 0.017f, 0},
    {0.0329f, 0.01192f, 0},
    {0.0227f, 0.00821f, 0},
    {0.01584f, 0.005723f, 0},
    {0.011359f, 0.004102f, 0},
    {0.008111f, 0.002929f, 0},
    {0.00579f, 0.002091f, 0},
    {0.004109f, 0.001484f, 0},
    {0.002899f, 0.001047f, 0},
    {0.002049f, 0.00074f, 0},
    {0.00144f, 0.00052f, 0},
    {0.001f, 0.000361f, 0},
    {0.00069f, 0.000249f, 0},
    {0.000476f, 0.000172f, 0},
    {0.000332f, 0.00012f, 0},
    {0.000235f, 0.000085f, 0},
    {0.000166f, 0.00006f, 0},
    {0.000117f, 0.000042f, 0},
    {0.000083f, 0.00003f, 0},
    {0.000059f, 0.000021f, 0},
    {0.000042f, 0.000015f, 0},
};

// CIE standard illuminant D65.
static const float daylight[] = {49.98f,  54.65f,  82.75f,  91.49f,  93.43f,  86.68f,  104.86f, 117.01f, 117.81f,
                                 114.86f, 115.92f, 108.81f, 109.35f, 107.80f, 104.79f, 107.69f, 104.40f, 104.05f,
                                 100.00f, 96.33f,  95.79f,  88.69f,  90.01f,  89.60f,  87.70f,  83.29f,  83.70f,
                                 80.03f,  80.21f,  82.28f,  78.28f,  69.72f,  71.61f,  74.35f,  61.60f,  69.89f,
                                 75.09f,  63.59f,  46.42f,  66.81f,  63.38f};

static Vec3 observer_at(int nanometres) {
    int row = MIN((nanometres - SHORTEST_NM) / OBSERVER_STEP_NM, (int)COUNT_OF(observer) - 2);
    float blend = (float)(nanometres - SHORTEST_NM - row * OBSERVER_STEP_NM) / OBSERVER_STEP_NM;
    return vec3_lerp(observer[row], observer[row + 1], blend);
}

static float daylight_at(int nanometres) {
    int row = MIN((nanometres - SHORTEST_NM) / DAYLIGHT_STEP_NM, (int)COUNT_OF(daylight) - 2);
    float blend = (float)(nanometres - SHORTEST_NM - row * DAYLIGHT_STEP_NM) / DAYLIGHT_STEP_NM;
    return lerp(daylight[row], daylight[row + 1], blend);
}

Vec3 spectrum_response(int nanometres) {
    return color_from_xyz(observer_at(nanometres)) * daylight_at(nanometres);
}

// `values` has one for each nanometre of the visible range.
static Vec3 integrate(const float *values, SpectrumUse use) {
    Vec3 sum = {0};
    Vec3 flat_sum = {0};
    for (int nanometres = SHORTEST_NM; nanometres <= LONGEST_NM; nanometres++) {
        Vec3 weight = observer_at(nanometres) * (use == SPECTRUM_REFLECTANCE ? daylight_at(nanometres) : 1);
        sum += weight * values[nanometres - SHORTEST_NM];
        flat_sum += weight;
    }
    Vec3 color =
        color_from_xyz(sum) / (use == SPECTRUM_REFLECTANCE ? color_from_xyz(flat_sum) : vec3_splat(flat_sum[1]));
    return vec3(color[0], color[1], color[2]);
}

Vec3 spectrum_from_samples(const float *pairs, size_t pair_count, SpectrumUse use) {
    float values[LONGEST_NM - SHORTEST_NM + 1] = {0};
    size_t next = 1;
    for (int nanometres = SHORTEST_NM; nanometres <= LONGEST_NM; nanometres++) {
        float wavelength = (float)nanometres;
        while (next < pair_count && pairs[2 * next] < wavelength) {
            next++;
        }
        if (next >= pair_count) {
            break;
        }
        const float *before = pairs + 2 * (next - 1);
        const float *after = pairs + 2 * next;
        if (before[0] <= wavelength) {
            float blend = saturate((wavelength - before[0]) / (after[0] - before[0]));
            values[nanometres - SHORTEST_NM] = lerp(before[1], after[1], blend);
        }
    }
    return integrate(values, use);
}

static double planck(double nanometres, double kelvin) {
    const double second_radiation_constant = 1.4387769e7; // nanometre kelvins
    return 1 / (pow(nanometres, 5) * expm1(second_radiation_constant / (nanometres * kelvin)));
}

Vec3 spectrum_blackbody(float kelvin, SpectrumUse use) {
    const double wien_constant = 2.8977721e6; // nanometre kelvins
    if (!(kelvin > 0 && kelvin < INFINITY)) {
        return vec3_splat(0);
    }
    double peak = planck(wien_constant / kelvin, kelvin);
    float values[LONGEST_NM - SHORTEST_NM + 1];
    for (int nanometres = SHORTEST_NM; nanometres <= LONGEST_NM; nanometres++) {
        values[nanometres - SHORTEST_NM] = (float)(planck(nanometres, kelvin) / peak);
    }
    return integrate(values, use);
}

Vec3 color_with_unit_luminance(Vec3 color) {
    float luminance = color_luminance(color);
    return luminance > 0 ? color / luminance : vec3_splat(0);
}

Vec3 color_from_xyz(Vec3 xyz) {
    return vec3(3.2404542f, -0.9692660f, 0.0556434f) * xyz[0] + vec3(-1.5371385f, 1.8760108f, -0.2040259f) * xyz[1] +
           vec3(-0.4985314f, 0.0415560f, 1.0572252f) * xyz[2];
}

Vec3 color_to_xyz(Vec3 color) {
    return vec3(0.4124564f, 0.2126729f, 0.0193339f) * color[0] + vec3(0.3575761f, 0.7151522f, 0.1191920f) * color[1] +
           vec3(0.1804375f, 0.0721750f, 0.9503041f) * color[2];
}
