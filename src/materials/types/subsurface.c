#include "materials/lobes/subsurface.h"
#include "materials/type.h"
#include "media/measured.h"

enum { SIGMA_A, SIGMA_S, REFLECTANCE, MFP, SCALE, G, ETA, KR, KT, ROUGHNESS, ALPHA_X, ALPHA_Y };

static const ParamSpec params[] = {
    [SIGMA_A] = {"sigma_a", PARAM_COLOR_TEXTURE, "0.0011 0.0024 0.014", "Absorption per unit of length."},
    [SIGMA_S] = {"sigma_s", PARAM_COLOR_TEXTURE, "2.55 3.21 3.77", "Scattering per unit of length."},
    [REFLECTANCE] = {"reflectance", PARAM_COLOR_TEXTURE, NULL, "The colour where it is deep, instead of the sigmas."},
    [MFP] = {"mfp", PARAM_COLOR_TEXTURE, "1", "With a reflectance: the mean distance between scatterings."},
    [SCALE] = {"scale", PARAM_FLOAT, "1", "Multiplies the sigmas, or mfp.", .min = 0, .max = INFINITY},
    [G] = {"g", PARAM_FLOAT, "0", "How far forward it scatters.", .min = -0.999f, .max = 0.999f},
    [ETA] = {"eta", PARAM_FLOAT, "1.33", "Index of refraction."},
    [KR] = {"Kr", PARAM_COLOR_TEXTURE, "1", "Tints the reflection."},
    [KT] = {"Kt", PARAM_COLOR_TEXTURE, "1", "Tints the light that goes through."},
    ROUGHNESS_ROWS(ROUGHNESS, "", "0"),
    REMAP_ROW,
    {"name", PARAM_STRING, NULL, "A measured medium, such as Skin1, Marble or Wholemilk, with sigmas per millimetre."},
    {0},
};

static bool setup(MaterialSetup *material) {
    setup_roughness(material, ROUGHNESS, ROUGHNESS_PBRT_V4);
    setup_index(material, ETA);
    Load *load = material->load;
    Node *inputs = material->inputs;
    const char *name = params_string(material->params, "name");
    bool has_sigmas = params_given(material->params, "sigma_a") || params_given(material->params, "sigma_s");
    if (name && *name) {
        const MeasuredMedium *medium = measured_medium_find(name, load->diag, params_place(material->params, "name"));
        if (!medium) {
            return false;
        }
        inputs[SIGMA_A] = graph_vector(load->graph, medium->sigma_a);
        inputs[SIGMA_S] = graph_vector(load->graph, medium->sigma_s);
        inputs[G] = NO_NODE;
        has_sigmas = true;
    }
    // Any pointer in the tables tells `prepare` to go by the reflectance.
    material->tables = !has_sigmas && inputs[REFLECTANCE] != NO_NODE ? &params[REFLECTANCE] : NULL;
    return true;
}

static Scattering prepare(const Float3 *inputs, const void *tables, void *storage) {
    Float eta = vx(inputs[ETA]);
    Interior interior = {mul3(inputs[SIGMA_A], inputs[SCALE]), mul3(inputs[SIGMA_S], inputs[SCALE]), vx(inputs[G])};
    if (tables) {
        interior = interior_from_reflectance(inputs[REFLECTANCE], mul3(inputs[MFP], inputs[SCALE]), vx(inputs[G]), eta);
    }
    Microfacet facets = microfacet_of(&inputs[ALPHA_X]);
    return subsurface_prepare(interior, (Glass){reflectance_of(inputs[KR]), reflectance_of(inputs[KT]), facets, eta},
                              storage);
}

const MaterialType material_subsurface = {
    .info = {"subsurface",
             "Skin, wax, milk or marble: light wanders beneath a glossy surface. The shape should be closed.", params},
    .setup = setup,
    .prepare = prepare,
};
