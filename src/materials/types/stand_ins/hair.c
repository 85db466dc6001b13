#include "materials/lobes/sum.h"
#include "materials/type.h"

enum { REFLECTANCE, COLOR, SIGMA_A, EUMELANIN, PHEOMELANIN, BETA_M };

static const ParamSpec params[] = {
    [REFLECTANCE] = {"reflectance", PARAM_COLOR_TEXTURE, NULL, "The colour of the hair."},
    [COLOR] = {"color", PARAM_COLOR_TEXTURE, NULL, "The same, as pbrt-v3 names it."},
    [SIGMA_A] = {"sigma_a", PARAM_COLOR_TEXTURE, NULL, "Absorption across one strand, instead of a colour."},
    [EUMELANIN] = {"eumelanin", PARAM_FLOAT_TEXTURE, NULL,
                   "Brown pigment: 0.3 is blond, 8 black; 1.3 if nothing is given."},
    [PHEOMELANIN] = {"pheomelanin", PARAM_FLOAT_TEXTURE, NULL, "Red pigment."},
    [BETA_M] = {"beta_m", PARAM_FLOAT_TEXTURE, "0.3", "Width of the highlight."},
    {"beta_n", PARAM_FLOAT_TEXTURE},
    {"alpha", PARAM_FLOAT_TEXTURE},
    {"eta", PARAM_FLOAT_TEXTURE},
    {0},
};

static bool setup(MaterialSetup *material) {
    Node *inputs = material->inputs;
    Graph *graph = material->load->graph;
    input_falls_back(material, REFLECTANCE, COLOR);
    if (inputs[REFLECTANCE] == NO_NODE) {
        inputs[REFLECTANCE] = graph_scalar(graph, 1);
        if (inputs[SIGMA_A] == NO_NODE && inputs[EUMELANIN] == NO_NODE && inputs[PHEOMELANIN] == NO_NODE) {
            inputs[EUMELANIN] = graph_scalar(graph, 1.3f);
        }
    }
    return true;
}

static Scattering prepare(const Float3 *inputs, const void *tables, void *storage) {
    (void)tables;
    // The pigments are from d'Eon et al. (2011), and the colour that absorption gives from Chiang et al. (2016).
    Float3 absorption = madd3(inputs[EUMELANIN], vec3(0.419f, 0.697f, 1.37f),
                              madd3(inputs[PHEOMELANIN], vec3(0.187f, 0.4f, 1.05f), inputs[SIGMA_A]));
    Float3 color = reflectance_of(mul3(inputs[REFLECTANCE], exp3(mul3(sqrt3(max3(absorption, 0.0f)), -5.9f))));
    // Light meets several strands before it leaves, so each is paler than the whole.
    const float shine = 0.05f;
    Float3 strand = mul3(sqrt3(color), 1 - shine);
    Float alpha = vclamp(vx(inputs[BETA_M]), 0.05f, 1);
    *(LobeSum *)storage = (LobeSum){
        .diffuse = mul3(strand, 0.5f),
        .translucent = mul3(strand, 0.5f),
        .glossy = {.reflect = splat3(shine), .facets = microfacet(alpha, alpha)},
    };
    return lobe_sum_prepare(storage);
}

const MaterialType material_hair = {
    .info = {"hair", "Stands in for pbrt's hair, with the colour that a head of it would have.", params},
    .setup = setup,
    .prepare = prepare,
    .stand_in = "a glossy, translucent strand of the same colour",
};
