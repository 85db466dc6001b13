#include "materials/lobes/sum.h"
#include "materials/type.h"

enum { KD, KS, KR, KT, TRANSLUCENCY, ROUGHNESS, ETA, ABBE, BUMP };

// The channels "opacity" and "emission" are shared by all materials.
static const ParamSpec params[] = {
    [KD] = {"Kd", PARAM_COLOR_TEXTURE, "0", "Share of light scattered evenly."},
    [KS] = {"Ks", PARAM_COLOR_TEXTURE, "0", "Share reflected as a glossy highlight."},
    [KR] = {"Kr", PARAM_COLOR_TEXTURE, "0", "Share reflected as by a mirror."},
    [KT] = {"Kt", PARAM_COLOR_TEXTURE, "0", "Share that meets clear glass, which refracts it or reflects it."},
    [TRANSLUCENCY] = {"translucency", PARAM_COLOR_TEXTURE, "0", "Share scattered evenly to the other side."},
    [ROUGHNESS] = {"roughness", PARAM_FLOAT_TEXTURE, "0.2", "Width of the highlight (GGX alpha), from 0 to 1."},
    [ETA] = {"eta", PARAM_FLOAT_TEXTURE, "1.5", "Index of refraction of the glass, inside over outside."},
    [ABBE] = ABBE_ROW,
    [BUMP] = {"bump", PARAM_FLOAT_TEXTURE, NULL, "Height of bumps, in world units."},
    {0},
};

static bool setup(MaterialSetup *material) {
    Node *inputs = material->inputs;
    if (inputs[BUMP] != NO_NODE) {
        bool has_both = material->height != NO_NODE;
        material->height =
            has_both ? GRAPH_APPLY(material->load->graph, "+", material->height, inputs[BUMP]) : inputs[BUMP];
        inputs[BUMP] = NO_NODE;
    }
    setup_refraction(material, ETA, inputs[ABBE]);
    return true;
}

static Scattering prepare(const Float3 *inputs, const void *tables, void *storage) {
    (void)tables;
    Float3 total = ZERO3;
    for (int i = KD; i <= TRANSLUCENCY; i++) {
        total = add3(total, reflectance_of(inputs[i]));
    }
    // One factor for all three channels keeps the hue.
    Float scale = 1 / vmax(largest3(total), 1);
    Float alpha = vclamp(vx(inputs[ROUGHNESS]), 2 * SMOOTH_ALPHA, 1);
    *(LobeSum *)storage = (LobeSum){
        .diffuse = mul3(reflectance_of(inputs[KD]), scale),
        .translucent = mul3(reflectance_of(inputs[TRANSLUCENCY]), scale),
        .glossy = {.reflect = mul3(reflectance_of(inputs[KS]), scale), .facets = microfacet(alpha, alpha)},
        .mirror = mul3(reflectance_of(inputs[KR]), scale),
        .clear_reflect = mul3(reflectance_of(inputs[KT]), scale),
        .clear_transmit = mul3(reflectance_of(inputs[KT]), scale),
        .clear_eta = vx(inputs[ETA]),
    };
    return lobe_sum_prepare(storage);
}

const MaterialType material_shader = {
    .info = {"shader", "A program for each way of scattering. Shares that add up to more than 1 are scaled down.",
             params},
    .setup = setup,
    .prepare = prepare,
};
