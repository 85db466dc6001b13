#include "materials/layer.h"
#include "materials/lobes/coated_metal.h"

enum { ETA = LAYER_INPUTS, K, REFLECTANCE, ROUGHNESS, ALPHA_X, ALPHA_Y };

static const ParamSpec params[] = {
    LAYER_ROWS("interface."),
    METAL_ROWS(ETA, "conductor."),
    ROUGHNESS_ROWS(ROUGHNESS, "conductor.", "0"),
    REMAP_ROW,
    {"nsamples", PARAM_INT},
    {0},
};

static bool setup(MaterialSetup *material) {
    const CoatTables *tables = setup_layer(material);
    setup_roughness(material, ROUGHNESS, ROUGHNESS_PBRT_V4);
    material->tables = layer_over_metal(material->load, tables, table_width(material, ROUGHNESS));
    return setup_metal(material, ETA);
}

static Scattering prepare(const Float3 *inputs, const void *tables, void *storage) {
    const CoatTables *coat = tables;
    MetalIndex index = metal_index(div3(inputs[ETA], coat->eta), div3(inputs[K], coat->eta));
    Microfacet metal = microfacet_of(&inputs[ALPHA_X]);
    return coated_metal_prepare(coat, layer_facets(inputs), layer_haze(inputs), index, metal, storage);
}

const MaterialType material_coatedconductor = {
    .info = {"coatedconductor", "Metal under a clear coat, like a lacquered wheel.", params},
    .setup = setup,
    .prepare = prepare,
};
