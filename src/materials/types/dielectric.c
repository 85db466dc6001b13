#include "materials/lobes/glass.h"
#include "materials/type.h"

enum { ETA, ABBE, ROUGHNESS, ALPHA_X, ALPHA_Y };

static const ParamSpec params[] = {
    [ETA] = {"eta", PARAM_COLOR_TEXTURE, "1.5",
             "Index of refraction, inside over outside. A spectrum disperses light."},
    [ABBE] = ABBE_ROW,
    ROUGHNESS_ROWS(ROUGHNESS, "", "0"),
    REMAP_ROW,
    {0},
};

static bool setup(MaterialSetup *material) {
    setup_roughness(material, ROUGHNESS, ROUGHNESS_PBRT_V4);
    setup_refraction(material, ETA, material->inputs[ABBE]);
    return true;
}

static Scattering prepare(const Float3 *inputs, const void *tables, void *storage) {
    (void)tables;
    Microfacet facets = microfacet_of(&inputs[ALPHA_X]);
    return glass_prepare((Glass){splat3(1.0f), splat3(1.0f), facets, index_of(inputs[ETA])}, storage);
}

const MaterialType material_dielectric = {
    .info = {"dielectric", "The surface of glass or water, clear or frosted.", params},
    .setup = setup,
    .prepare = prepare,
};
