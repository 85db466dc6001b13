#include "materials/tabulated/files.h"

static const ParamSpec params[] = {
    {"filename", PARAM_STRING, NULL, "A `.bsdf` file, spectral or RGB.", .required = true}, {0}};

static bool setup(MaterialSetup *material) {
    material->is_anisotropic = true;
    return setup_tabulated(material, "filename", measured_read);
}

static Scattering prepare(const Float3 *inputs, const void *tables, void *storage) {
    (void)inputs;
    return tabulated_prepare(tables, storage);
}

const MaterialType material_measured = {
    .info = {"measured", "A real surface, from the RGL material database.", params},
    .setup = setup,
    .prepare = prepare,
    .is_one_way = true,
};
