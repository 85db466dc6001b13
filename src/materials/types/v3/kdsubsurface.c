#include "materials/lobes/subsurface.h"
#include "materials/type.h"

enum { KD, MFP, SCALE, G, ETA, KR, KT, ROUGHNESS, ALPHA_X, ALPHA_Y };

static const ParamSpec params[] = {
    [KD] = {"Kd", PARAM_COLOR_TEXTURE, "0.5", "The colour where it is deep."},
    [MFP] = {"mfp", PARAM_COLOR_TEXTURE, "1", "The mean distance between scatterings."},
    [SCALE] = {"scale", PARAM_FLOAT, "1", "Multiplies mfp.", .min = 0, .max = INFINITY},
    [G] = {"g", PARAM_FLOAT, "0", "How far forward it scatters.", .min = -0.999f, .max = 0.999f},
    [ETA] = {"eta", PARAM_FLOAT, "1.33", "Index of refraction."},
    [KR] = {"Kr", PARAM_COLOR_TEXTURE, "1", "Tints the reflection."},
    [KT] = {"Kt", PARAM_COLOR_TEXTURE, "1", "Tints the light that goes through."},
    ROUGHNESS_ROWS(ROUGHNESS, "", "0"),
    REMAP_ROW,
    {0},
};

static bool setup(MaterialSetup *material) {
    setup_glass_roughness(material, ROUGHNESS);
    setup_index(material, ETA);
    return true;
}

static Scattering prepare(const Float3 *inputs, const void *tables, void *storage) {
    (void)tables;
    Glass boundary = {reflectance_of(inputs[KR]), reflectance_of(inputs[KT]), microfacet_of(&inputs[ALPHA_X]),
                      vx(inputs[ETA])};
    Interior interior =
        interior_from_reflectance(inputs[KD], mul3(inputs[MFP], inputs[SCALE]), vx(inputs[G]), boundary.eta);
    return subsurface_prepare(interior, boundary, storage);
}

const MaterialType material_kdsubsurface = {
    .info = {"kdsubsurface", "From pbrt-v3: subsurface scattering, given by its colour.", params},
    .setup = setup,
    .prepare = prepare,
};
