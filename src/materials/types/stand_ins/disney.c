#include "materials/lobes/sum.h"
#include "materials/type.h"

enum { COLOR, METALLIC, ROUGHNESS, ETA, SPECTRANS };

static const ParamSpec params[] = {
    [COLOR] = {"color", PARAM_COLOR_TEXTURE, "0.5", "The base colour."},
    [METALLIC] = {"metallic", PARAM_FLOAT_TEXTURE, "0", "How much of it is metal."},
    [ROUGHNESS] = {"roughness", PARAM_FLOAT_TEXTURE, "0.5", "The square root of the highlight's width."},
    [ETA] = {"eta", PARAM_FLOAT_TEXTURE, "1.5", "Index of refraction."},
    [SPECTRANS] = {"spectrans", PARAM_FLOAT_TEXTURE, "0", "How much of the rest is glass."},
    {"speculartint", PARAM_FLOAT_TEXTURE},
    {"anisotropic", PARAM_FLOAT_TEXTURE},
    {"sheen", PARAM_FLOAT_TEXTURE},
    {"sheentint", PARAM_FLOAT_TEXTURE},
    {"clearcoat", PARAM_FLOAT_TEXTURE},
    {"clearcoatgloss", PARAM_FLOAT_TEXTURE},
    {"flatness", PARAM_FLOAT_TEXTURE},
    {"difftrans", PARAM_FLOAT_TEXTURE},
    {"scatterdistance", PARAM_COLOR_TEXTURE},
    {"thin", PARAM_BOOL},
    {0},
};

static Scattering prepare(const Float3 *inputs, const void *tables, void *storage) {
    (void)tables;
    Float3 color = reflectance_of(inputs[COLOR]);
    Float metal = vsaturate(vx(inputs[METALLIC]));
    Float glass = (1 - metal) * vsaturate(vx(inputs[SPECTRANS]));
    Float matte = 1 - metal - glass;
    Float eta = index_of(inputs[ETA]);
    Float shine = fresnel_dielectric(splat(1), eta);
    Float alpha = vsquare(vsaturate(vx(inputs[ROUGHNESS])));
    *(LobeSum *)storage = (LobeSum){
        .diffuse = mul3(color, matte * (1 - shine)),
        .glossy = {.reflect = madd3(color, metal, matte * shine), .facets = microfacet(alpha, alpha)},
        .clear_reflect = splat3(glass),
        .clear_transmit = mul3(sqrt3(color), glass),
        .clear_eta = eta,
    };
    return lobe_sum_prepare(storage);
}

const MaterialType material_disney = {
    .info = {"disney", "Stands in for pbrt-v3's Disney material, without sheen, clear coat or subsurface.", params},
    .prepare = prepare,
    .stand_in = "a blend of matte, metal and glass, without sheen, clear coat or subsurface",
};
