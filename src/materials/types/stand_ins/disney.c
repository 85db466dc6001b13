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

static Scattering prepare(const Vec3 *inputs, const void *tables, void *storage) {
    (void)tables;
    Vec3 color = reflectance_of(inputs[COLOR]);
    float metal = saturate(inputs[METALLIC][0]);
    float glass = (1 - metal) * saturate(inputs[SPECTRANS][0]);
    float matte = 1 - metal - glass;
    float eta = index_of(inputs[ETA]);
    float shine = fresnel_dielectric(1, eta);
    float alpha = square(saturate(inputs[ROUGHNESS][0]));
    *(LobeSum *)storage = (LobeSum){
        .diffuse = color * (matte * (1 - shine)),
        .glossy = {.reflect = color * metal + matte * shine, .facets = microfacet(alpha, alpha)},
        .clear_reflect = vec3_splat(glass),
        .clear_transmit = vec3_sqrt(color) * glass,
        .clear_eta = eta,
    };
    return lobe_sum_prepare(storage);
}

const MaterialType material_disney = {
    .info = {"disney", "Stands in for pbrt-v3's Disney material, without sheen, clear coat or subsurface.", params},
    .prepare = prepare,
    .stand_in = "a blend of matte, metal and glass, without sheen, clear coat or subsurface",
};
