#include "materials/lobes/glass.h"
#include "materials/type.h"

enum { KR, KT, ETA, INDEX, ROUGHNESS, ALPHA_X, ALPHA_Y };

static const ParamSpec params[] = {
    [KR] = {"Kr", PARAM_COLOR_TEXTURE, "1", "Tints the reflection."},
    [KT] = {"Kt", PARAM_COLOR_TEXTURE, "1", "Tints the light that goes through."},
    [ETA] = {"eta", PARAM_COLOR_TEXTURE, NULL, "Index of refraction, inside over outside."},
    [INDEX] = {"index", PARAM_COLOR_TEXTURE, "1.5", "The same, if eta is not given."},
    ROUGHNESS_ROWS(ROUGHNESS, "", "0"),
    REMAP_ROW,
    {0},
};

static bool setup(MaterialSetup *material) {
    setup_glass_roughness(material, ROUGHNESS);
    input_falls_back(material, ETA, INDEX);
    setup_refraction(material, ETA, NO_NODE);
    return true;
}

static Scattering prepare(const Float3 *inputs, const void *tables, void *storage) {
    (void)tables;
    Glass glass = {strength_of(inputs[KR]), strength_of(inputs[KT]), microfacet_of(&inputs[ALPHA_X]),
                   index_of(inputs[ETA])};
    return glass_prepare(glass, storage);
}

const MaterialType material_glass = {
    .info = {"glass", "From pbrt-v3: glass that may be tinted at its surface.", params},
    .setup = setup,
    .prepare = prepare,
};
