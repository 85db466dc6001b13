#include "materials/tabulated/files.h"

static const ParamSpec params[] = {{"bsdffile", PARAM_STRING, NULL, "A table that layerlab wrote.", .required = true},
                                   {0}};

static bool setup(MaterialSetup *material) {
    return setup_tabulated(material, "bsdffile", fourier_read);
}

static Scattering prepare(const Float3 *inputs, const void *tables, void *storage) {
    (void)inputs;
    return tabulated_prepare(tables, storage);
}

const MaterialType material_fourier = {
    .info = {"fourier", "From pbrt-v3: layers whose scattering has been worked out into a table.", params},
    .setup = setup,
    .prepare = prepare,
    .is_one_way = true,
};
