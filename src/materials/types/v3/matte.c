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
    Float3 reflectance;
    Float even, backward;
} OrenNayar;

static BsdfValue eval(const Bsdf *bsdf, Float3 direction) {
    const OrenNayar *surface = bsdf->data;
    Float3 view = bsdf->view_above;
    Float alignment = vmax(vx(view) * vx(direction) + vy(view) * vy(direction), 0) / vmax(vz(view), vz(direction));
    return lambert_eval(mul3(surface->reflectance, surface->even + surface->backward * alignment), vz(direction));
}

static BsdfSample sample(const Bsdf *bsdf, Float3 u) {
    Float3 direction = warp_cosine(vx(u), vy(u));
    return take_non_delta(direction, eval(bsdf, direction));
}

static Float3 albedo(const Bsdf *bsdf) {
    return ((const OrenNayar *)bsdf->data)->reflectance;
}

static const BsdfModel model = {.eval = eval, .sample = sample, .albedo = albedo};

static Scattering prepare(const Float3 *inputs, const void *tables, void *storage) {
    (void)tables;
    Float variance = vsquare(vclamp(vx(inputs[SIGMA]), 0, 90) * radians(1));
    if (vall(variance == 0)) {
        return lambert_prepare_any(strength_of(inputs[KD]), storage);
    }
    *(OrenNayar *)storage = (OrenNayar){
        .reflectance = strength_of(inputs[KD]),
        .even = 1 - 0.5f * variance / (variance + 0.33f),
        .backward = 0.45f * variance / (variance + 0.09f),
    };
    return (Scattering){&model, lobes_if_lit(inputs[KD], LOBE_NON_DELTA), .is_matte = ALL_LANES};
}

const MaterialType material_matte = {
    .info = {"matte", "From pbrt-v3: a matte surface, which may be rough like clay.", params},
    .prepare = prepare,
    .may_gain_energy = true,
};
