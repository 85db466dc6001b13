#include "materials/layer.h"

enum { REFLECTANCE = LAYER_INPUTS };

static const ParamSpec params[] = {
    LAYER_ROWS(""),
    [REFLECTANCE] = {"reflectance", PARAM_COLOR_TEXTURE, "0.5", "Share of light that the base scatters."},
    REMAP_ROW,
    {"nsamples", PARAM_INT},
    {0},
};

static bool setup(MaterialSetup *material) {
    setup_layer(material);
    return true;
}

static Scattering prepare(const Float3 *inputs, const void *tables, void *storage) {
    return coated_diffuse_prepare(tables, layer_facets(inputs), layer_haze(inputs), inputs[REFLECTANCE], storage);
}

const MaterialType material_coateddiffuse = {
    .info = {"coateddiffuse", "A matte base under a clear coat, like paint or plastic.", params},
    .setup = setup,
    .prepare = prepare,
};
