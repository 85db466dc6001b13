#include "materials/lobes/sum.h"
#include "materials/type.h"

enum { KD, KS, ROUGHNESS, ALPHA_X, ALPHA_Y };

static const ParamSpec params[] = {
    [KD] = {"Kd", PARAM_COLOR_TEXTURE, "0.25", "Share of light scattered evenly."},
    [KS] = {"Ks", PARAM_COLOR_TEXTURE, "0.25", "Strength of the highlight."},
    ROUGHNESS_ROWS(ROUGHNESS, "", "0.1"),
    REMAP_ROW,
    {0},
};

static bool setup(MaterialSetup *material) {
    setup_roughness(material, ROUGHNESS, ROUGHNESS_PBRT_V3);
    return true;
}

static Scattering prepare(const Float3 *inputs, const void *tables, void *storage) {
    (void)tables;
    // pbrt-v3 has the two indices reversed, which gives its plastic a strong sheen past 42 degrees, on its front.
    *(LobeSum *)storage = (LobeSum){
        .diffuse = strength_of(inputs[KD]),
        .glossy = {.reflect = strength_of(inputs[KS]),
                   .facets = microfacet_of(&inputs[ALPHA_X]),
                   .eta = splat(1 / 1.5f)},
        .glossy_has_sides = true,
    };
    return lobe_sum_prepare(storage);
}

const MaterialType material_plastic = {
    .info = {"plastic", "From pbrt-v3: a highlight added to a matte surface.", params},
    .setup = setup,
    .prepare = prepare,
    .may_gain_energy = true,
};
