#include "materials/lobes/lambert.h"
#include "materials/type.h"

enum { KD, SIGMA };

static const ParamSpec params[] = {
    [KD] = {"Kd", PARAM_COLOR_TEXTURE, "0.5", "Share of light scattered evenly."},
    [SIGMA] = {"sigma", PARAM_FLOAT_TEXTURE, "0", "Spread of the facets' slopes, in degrees."},
    {0},
};

// Oren and Nayar's (1994) qualitative model.
typedef struct OrenNayar {
    Vec3 reflectance;
    float even, backward;
} OrenNayar;

static BsdfValue eval(const Bsdf *bsdf, Vec3 direction) {
    const OrenNayar *surface = bsdf->data;
    Vec3 view = bsdf->view_above;
    float alignment = maxf(view[0] * direction[0] + view[1] * direction[1], 0) / maxf(view[2], direction[2]);
    return lambert_eval(surface->reflectance * (surface->even + surface->backward * alignment), direction[2]);
}

static bool sample(const Bsdf *bsdf, Vec3 u, BsdfSample *result) {
    Vec3 direction = warp_cosine(u[0], u[1]);
    return take_rough(direction, eval(bsdf, direction), 1, result);
}

static Vec3 albedo(const Bsdf *bsdf) {
    return ((const OrenNayar *)bsdf->data)->reflectance;
}

static const BsdfModel model = {.eval = eval, .sample = sample, .albedo = albedo, .is_matte = true};

static Scattering prepare(const Vec3 *inputs, const void *tables, void *storage) {
    (void)tables;
    float variance = square(radians(clampf(inputs[SIGMA][0], 0, 90)));
    if (variance == 0) {
        return lambert_prepare(inputs[KD], storage);
    }
    *(OrenNayar *)storage = (OrenNayar){
        .reflectance = reflectance_of(inputs[KD]),
        .even = 1 - 0.5f * variance / (variance + 0.33f),
        .backward = 0.45f * variance / (variance + 0.09f),
    };
    return (Scattering){&model, lobes_if_lit(inputs[KD], LOBE_NON_DELTA)};
}

const MaterialType material_matte = {
    .info = {"matte", "From pbrt-v3: a matte surface, which may be rough like clay.", params},
    .prepare = prepare,
    .may_gain_energy = true,
};
