#include "materials/lobes/sum.h"
#include "materials/type.h"

enum { KD, KS, REFLECT, TRANSMIT, ROUGHNESS, ALPHA_X, ALPHA_Y };

static const ParamSpec params[] = {
    [KD] = {"Kd", PARAM_COLOR_TEXTURE, "0.25", "Share of light scattered evenly."},
    [KS] = {"Ks", PARAM_COLOR_TEXTURE, "0.25", "Strength of the highlight."},
    [REFLECT] = {"reflect", PARAM_COLOR_TEXTURE, "0.5", "Multiplies both on the near side."},
    [TRANSMIT] = {"transmit", PARAM_COLOR_TEXTURE, "0.5", "Multiplies both on the far side."},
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
    Float3 near = strength_of(inputs[REFLECT]);
    Float3 far = strength_of(inputs[TRANSMIT]);
    Float3 highlight = strength_of(inputs[KS]);
    *(LobeSum *)storage = (LobeSum){
        .diffuse = strength_of(mul3(inputs[KD], near)),
        .translucent = strength_of(mul3(inputs[KD], far)),
        .glossy = {mul3(highlight, near), mul3(highlight, far), microfacet_of(&inputs[ALPHA_X]), .eta = splat(1.5f)},
    };
    return lobe_sum_prepare(storage);
}

const MaterialType material_translucent = {
    .info = {"translucent", "From pbrt-v3: a thin sheet with matte and glossy lobes on both sides.", params},
    .setup = setup,
    .prepare = prepare,
    .may_gain_energy = true,
};
