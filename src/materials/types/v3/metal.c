#include "materials/lobes/metal.h"
#include "materials/type.h"

enum { ETA, K, REFLECTANCE, ROUGHNESS, ALPHA_X, ALPHA_Y };

static const ParamSpec params[] = {
    METAL_ROWS(ETA, ""),
    ROUGHNESS_ROWS(ROUGHNESS, "", "0.01"),
    REMAP_ROW,
    {0},
};

static bool setup(MaterialSetup *material) {
    setup_roughness(material, ROUGHNESS, ROUGHNESS_PBRT_V3);
    return setup_metal(material, ETA);
}

static Scattering prepare(const Float3 *inputs, const void *tables, void *storage) {
    (void)tables;
    return metal_prepare(metal_index(inputs[ETA], inputs[K]), microfacet_of(&inputs[ALPHA_X]), storage);
}

const MaterialType material_metal = {
    .info = {"metal", "From pbrt-v3: rough metal; copper unless told otherwise.", params},
    .setup = setup,
    .prepare = prepare,
};
