#include "materials/lobes/hair.h"
#include "materials/type.h"

enum { SIGMA_A, REFLECTANCE, COLOR, EUMELANIN, PHEOMELANIN, BETA_M, BETA_N, ALPHA, ETA, ACROSS = COLOR };

static const ParamSpec params[] = {
    [SIGMA_A] = {"sigma_a", PARAM_COLOR_TEXTURE, NULL, "Absorption for each radius of a strand."},
    [REFLECTANCE] = {"reflectance", PARAM_COLOR_TEXTURE, NULL, "Failing that, the colour of a head of it."},
    [COLOR] = {"color", PARAM_COLOR_TEXTURE, NULL, "The same, as pbrt-v3 names it."},
    [EUMELANIN] = {"eumelanin", PARAM_FLOAT_TEXTURE, NULL,
                   "Failing those, brown pigment: 0.3 is blond, 8 black; 1.3 if nothing is given."},
    [PHEOMELANIN] = {"pheomelanin", PARAM_FLOAT_TEXTURE, NULL, "Red pigment."},
    [BETA_M] = {"beta_m", PARAM_FLOAT_TEXTURE, "0.3", "Roughness along the strand."},
    [BETA_N] = {"beta_n", PARAM_FLOAT_TEXTURE, "0.3", "Roughness around it."},
    [ALPHA] = {"alpha", PARAM_FLOAT_TEXTURE, "2", "The tilt of its scales, in degrees."},
    [ETA] = {"eta", PARAM_FLOAT_TEXTURE, "1.55", "Index of refraction."},
    {0},
};

// Only the first way of giving the colour that is used stays. The others become 0, or white.
static bool setup(MaterialSetup *material) {
    Node *inputs = material->inputs;
    Graph *graph = material->load->graph;
    input_falls_back(material, REFLECTANCE, COLOR);
    if (inputs[SIGMA_A] != NO_NODE || inputs[REFLECTANCE] != NO_NODE) {
        inputs[EUMELANIN] = inputs[PHEOMELANIN] = NO_NODE;
    } else if (inputs[EUMELANIN] == NO_NODE && inputs[PHEOMELANIN] == NO_NODE) {
        inputs[EUMELANIN] = graph_scalar(graph, 1.3f);
    }
    if (inputs[SIGMA_A] != NO_NODE || inputs[REFLECTANCE] == NO_NODE) {
        inputs[REFLECTANCE] = graph_scalar(graph, 1);
    }
    inputs[ACROSS] = GRAPH_APPLY(graph, "y", graph_apply(graph, "uv", NULL, 0));
    material->is_anisotropic = true;
    return true;
}

// The pigments are from d'Eon et al. (2011).
static Scattering prepare(const Float3 *inputs, const void *tables, void *storage) {
    (void)tables;
    Float around = vclamp(vx(inputs[BETA_N]), 0.01f, 1);
    Float3 color = reflectance_of(inputs[REFLECTANCE]);
    Float3 root = mul3(MAP3(vlog, color), 1 / hair_color_exponent(around));
    Float3 sigma_a =
        madd3(max3(inputs[EUMELANIN], 0.0f), vec3(0.419f, 0.697f, 1.37f),
              madd3(max3(inputs[PHEOMELANIN], 0.0f), vec3(0.187f, 0.4f, 1.05f), madd3(root, root, inputs[SIGMA_A])));
    HairLook look = {clamp3(sigma_a, 0.0f, 1e6f),
                     index_of(inputs[ETA]),
                     vclamp(vx(inputs[BETA_M]), 0.01f, 1),
                     around,
                     vx(inputs[ALPHA]),
                     vclamp(2 * vx(inputs[ACROSS]) - 1, -1, 1)};
    return hair_prepare(&look, storage);
}

const MaterialType material_hair = {
    .info = {"hair", "A strand of hair or fur, for a `curve`.", params},
    .setup = setup,
    .prepare = prepare,
    .is_one_way = true, // the view alone sets the way through the fibre
};
