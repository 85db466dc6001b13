// A material plugin: the iridescence of fish scales, which comes from stacks of thin guanine crystals.
//
// Part of the surface is a matte pigment. The rest is rough facets, each a thin film whose two faces reflect waves
// that add or cancel according to the film's thickness, the angle and the wavelength.
#include <shoal/material_plugin.h>

#include <math.h>

static const float pi = 3.14159265f;

enum { THICKNESS, ETA, LAYERS, ROUGHNESS, COVERAGE, REFLECTANCE };

static const ShoalParameter parameters[] = {
    [THICKNESS] = {"thickness", SHOAL_NUMBER, "220", "Of one film, in nanometres.", 0, 1000},
    [ETA] = {"eta", SHOAL_NUMBER, "1.83", "The film's index of refraction, over that of what surrounds it.", 1, 3},
    [LAYERS] = {"layers", SHOAL_NUMBER, "2", "Films in a stack: more are brighter and more silvery.", 1, 20},
    [ROUGHNESS] = {"roughness", SHOAL_NUMBER, "0.15", "Width of the highlight (GGX alpha).", 0.01f, 1},
    [COVERAGE] = {"coverage", SHOAL_NUMBER, "0.8", "Share of the surface that the films cover.", 0, 1},
    [REFLECTANCE] = {"reflectance", SHOAL_COLOR, "0.5", "Colour of the rest.", 0, 1},
    {0},
};

typedef struct Film {
    float thickness, eta, layers, alpha, coverage;
    ShoalVec3 pigment; // already times its share of the surface
} Film;

_Static_assert(sizeof(Film) <= SHOAL_MATERIAL_DATA_SIZE, "the data must fit");

static ShoalVec3 scaled(ShoalVec3 v, float factor) {
    return (ShoalVec3){v.x * factor, v.y * factor, v.z * factor};
}

static ShoalVec3 added(ShoalVec3 a, ShoalVec3 b) {
    return (ShoalVec3){a.x + b.x, a.y + b.y, a.z + b.z};
}

static float dot(ShoalVec3 a, ShoalVec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static ShoalVec3 unit(ShoalVec3 v) {
    return scaled(v, 1 / sqrtf(dot(v, v)));
}

static ShoalVec3 stretched(ShoalVec3 v, float alpha) {
    return (ShoalVec3){v.x * alpha, v.y * alpha, v.z};
}

// Airy's formula, for both polarisations. Films that reflect in step multiply the amplitude by their number.
static float reflectance_at(const Film *film, float cosine, float nanometres) {
    float eta2 = film->eta * film->eta;
    float inner = sqrtf(eta2 - 1 + cosine * cosine); // the index times the cosine within the film
    float amplitudes[2] = {(cosine - inner) / (cosine + inner), (eta2 * cosine - inner) / (eta2 * cosine + inner)};
    float interference = film->layers * sinf(2 * pi * inner * film->thickness / nanometres);
    float sum = 0;
    for (int i = 0; i < 2; i++) {
        float reflected = 2 * amplitudes[i] * interference;
        float transmitted = 1 - amplitudes[i] * amplitudes[i];
        sum += reflected * reflected / (reflected * reflected + transmitted * transmitted + 1e-12f);
    }
    return sum / 2;
}

static ShoalVec3 film_color(const Film *film, float cosine) {
    return (ShoalVec3){reflectance_at(film, cosine, 612), reflectance_at(film, cosine, 549),
                       reflectance_at(film, cosine, 465)};
}

static void prepare(const ShoalVec3 *inputs, void *data) {
    *(Film *)data = (Film){
        .thickness = inputs[THICKNESS].x,
        .eta = inputs[ETA].x,
        .layers = inputs[LAYERS].x,
        .alpha = inputs[ROUGHNESS].x,
        .coverage = inputs[COVERAGE].x,
        .pigment = scaled(inputs[REFLECTANCE], 1 - inputs[COVERAGE].x),
    };
}

static ShoalVec3 albedo(const void *data) {
    const Film *film = data;
    return added(film->pigment, scaled(film_color(film, 1), film->coverage));
}

static ShoalScatter eval(const void *data, ShoalVec3 view, ShoalVec3 direction) {
    const Film *film = data;
    if (direction.z <= 0) {
        return (ShoalScatter){{0, 0, 0}, 0};
    }
    // GGX facets, with Smith's height-correlated masking.
    ShoalVec3 half = unit(added(view, direction));
    ShoalVec3 slope = stretched(half, 1 / film->alpha);
    float density = 1 / (pi * film->alpha * film->alpha * dot(slope, slope) * dot(slope, slope));
    float view_reach = hypotf(film->alpha * hypotf(view.x, view.y), view.z);
    float light_reach = hypotf(film->alpha * hypotf(direction.x, direction.y), direction.z);
    float gloss = density * direction.z / (2 * (view_reach * direction.z + light_reach * view.z));
    float gloss_pdf = density / (2 * (view_reach + view.z));

    float matte = direction.z / pi;
    return (ShoalScatter){
        .value = added(scaled(film_color(film, dot(view, half)), film->coverage * gloss), scaled(film->pigment, matte)),
        .pdf = film->coverage * gloss_pdf + (1 - film->coverage) * matte,
    };
}

static ShoalVec3 on_sphere(float z, float turns) {
    float radius = sqrtf(fmaxf(1 - z * z, 0));
    return (ShoalVec3){radius * cosf(2 * pi * turns), radius * sinf(2 * pi * turns), z};
}

static bool sample(const void *data, ShoalVec3 view, ShoalVec3 u, ShoalVec3 *direction) {
    const Film *film = data;
    if (u.z >= film->coverage) {
        *direction = on_sphere(sqrtf(1 - u.x), u.y);
        return true;
    }
    // A facet in proportion to its visible area (Dupuy and Benyoub 2023), and the view's mirror image in it.
    ShoalVec3 pole = unit(stretched(view, film->alpha));
    ShoalVec3 half = unit(stretched(added(on_sphere((1 - u.x) * (1 + pole.z) - pole.z, u.y), pole), film->alpha));
    *direction = added(scaled(half, 2 * dot(view, half)), scaled(view, -1));
    return direction->z > 0;
}

const ShoalMaterial shoal_material = {
    .version = SHOAL_MATERIAL_VERSION,
    .name = "thinfilm",
    .doc = "Iridescent films over a matte pigment, like a fish's scales.",
    .parameters = parameters,
    .prepare = prepare,
    .albedo = albedo,
    .eval = eval,
    .sample = sample,
};
