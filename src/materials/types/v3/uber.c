#include "materials/lobes/sum.h"
#include "materials/type.h"

enum { KD, KS, KR, KT, ETA, INDEX, ROUGHNESS, ALPHA_X, ALPHA_Y };

static const ParamSpec params[] = {
    [KD] = {"Kd", PARAM_COLOR_TEXTURE, "0.25", "Share of light scattered evenly."},
    [KS] = {"Ks", PARAM_COLOR_TEXTURE, "0.25", "Strength of the highlight."},
    [KR] = {"Kr", PARAM_COLOR_TEXTURE, "0", "Strength of the clear reflection."},
    [KT] = {"Kt", PARAM_COLOR_TEXTURE, "0", "Strength of the clear transmission."},
    [ETA] = {"eta", PARAM_COLOR_TEXTURE, NULL, "Index of refraction, inside over outside."},
    [INDEX] = {"index", PARAM_COLOR_TEXTURE, "1.5", "The same, if eta is not given."},
    ROUGHNESS_ROWS(ROUGHNESS, "", "0.1"),
    REMAP_ROW,
    {0},
};

static bool setup(MaterialSetup *material) {
    setup_roughness(material, ROUGHNESS, ROUGHNESS_PBRT_V3);
    input_falls_back(material, ETA, INDEX);
    setup_refraction(material, ETA, NO_NODE);
    return true;
}

static Scattering prepare(const Float3 *inputs, const void *tables, void *storage) {
    (void)tables;
    Float eta = index_of(inputs[ETA]);
    *(LobeSum *)storage = (LobeSum){
        .diffuse = strength_of(inputs[KD]),
        .glossy_has_sides = true,
        .glossy = {.reflect = strength_of(inputs[KS]), .facets = microfacet_of(&inputs[ALPHA_X]), .eta = eta},
        .clear_reflect = strength_of(inputs[KR]),
        .clear_transmit = strength_of(inputs[KT]),
        .clear_eta = eta,
    };
    return lobe_sum_prepare(storage);
}

const MaterialType material_uber = {
    .info = {"uber", "From pbrt-v3: matte, glossy and glass lobes, added.", params},
    .setup = setup,
    .prepare = prepare,
    .may_gain_energy = true,
};
