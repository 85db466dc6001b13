// Steps that several materials take while they load. They build on the graph, which folds what is constant.
#include "materials/lobes/microfacet.h"
#include "materials/type.h"
#include "math/spectrum.h"
#include "math/wavelengths.h"

bool input_is_constant(const MaterialSetup *setup, int input, Vec3 *value) {
    *value = vec3_splat(0);
    return setup->inputs[input] == NO_NODE || graph_constant(setup->load->graph, setup->inputs[input], value);
}

void input_falls_back(MaterialSetup *setup, int input, int other) {
    if (setup->inputs[input] == NO_NODE) {
        setup->inputs[input] = setup->inputs[other];
    }
    setup->inputs[other] = NO_NODE;
}

static Node at_least(Graph *graph, Node node, float least) {
    return GRAPH_APPLY(graph, "max", node, graph_scalar(graph, least));
}

static Node alpha_as_in_v3(Graph *graph, Node roughness) {
    static const float coefficients[] = {0.000640711f, 0.0171201f, 0.1734f, 0.819955f, 1.62142f};
    Node logarithm = GRAPH_APPLY(graph, "log", at_least(graph, roughness, 1e-3f));
    Node alpha = graph_scalar(graph, coefficients[0]);
    for (size_t i = 1; i < COUNT_OF(coefficients); i++) {
        alpha =
            GRAPH_APPLY(graph, "+", GRAPH_APPLY(graph, "*", alpha, logarithm), graph_scalar(graph, coefficients[i]));
    }
    return alpha;
}

static Node alpha_of(Graph *graph, Node roughness, RoughnessScale scale) {
    Node alpha = roughness;
    if (scale == ROUGHNESS_PBRT_V4) {
        alpha = GRAPH_APPLY(graph, "sqrt", roughness);
    } else if (scale == ROUGHNESS_PBRT_V3) {
        alpha = alpha_as_in_v3(graph, roughness);
    }
    Vec3 constant;
    return graph_constant(graph, alpha, &constant) ? alpha : at_least(graph, alpha, 2 * SMOOTH_ALPHA);
}

void setup_roughness(MaterialSetup *setup, int first, RoughnessScale scale) {
    if (params_find(setup->params, "remaproughness") && !params_bool(setup->params, "remaproughness")) {
        scale = ROUGHNESS_IS_ALPHA;
    }
    Node *inputs = setup->inputs + first;
    for (int axis = 1; axis <= 2; axis++) {
        inputs[axis] = alpha_of(setup->load->graph, inputs[axis] == NO_NODE ? inputs[0] : inputs[axis], scale);
    }
    inputs[0] = NO_NODE;
    setup->is_anisotropic |= inputs[1] != inputs[2];
}

void setup_glass_roughness(MaterialSetup *setup, int first) {
    bool is_smooth = true;
    for (int i = first; i <= first + 2; i++) {
        Vec3 roughness;
        is_smooth &= input_is_constant(setup, i, &roughness) && roughness[0] == 0;
    }
    setup_roughness(setup, first, is_smooth ? ROUGHNESS_IS_ALPHA : ROUGHNESS_PBRT_V3);
}

// Returns the dispersion.
static float settle_index(MaterialSetup *setup, int input) {
    Vec3 color;
    if (!input_is_constant(setup, input, &color)) {
        return 0;
    }
    Cauchy index = cauchy_from_color(color);
    setup->material->eta = index_of(vec3_splat(index.eta));
    setup->inputs[input] = graph_scalar(setup->load->graph, setup->material->eta);
    return index.dispersion;
}

void setup_index(MaterialSetup *setup, int input) {
    settle_index(setup, input);
}

void setup_refraction(MaterialSetup *setup, int input, Node abbe) {
    Graph *graph = setup->load->graph;
    setup->indices |= UINT64_C(1) << input;
    setup->dispersion = graph_scalar(graph, settle_index(setup, input));
    if (abbe != NO_NODE) { // the word "/" gives 0 for an Abbe number of 0
        Node excess =
            GRAPH_APPLY(graph, "sub", GRAPH_APPLY(graph, "luminance", setup->inputs[input]), graph_scalar(graph, 1));
        setup->dispersion = GRAPH_APPLY(graph, "/", excess, at_least(graph, abbe, 0));
    }
}

static Node named_or(Graph *graph, Node given, const char *name) {
    Vec3 color;
    return given == NO_NODE && spectrum_named(name, &color) ? graph_vector(graph, color) : given;
}

bool setup_metal(MaterialSetup *setup, int first) {
    Graph *graph = setup->load->graph;
    Node *eta = &setup->inputs[first];
    Node *k = &setup->inputs[first + 1];
    Node *reflectance = &setup->inputs[first + 2];
    if (*reflectance == NO_NODE) {
        *eta = named_or(graph, *eta, "metal-Cu-eta");
        *k = named_or(graph, *k, "metal-Cu-k");
        return true;
    }
    if (*eta != NO_NODE || *k != NO_NODE) {
        return diag_error(setup->load->diag, params_place(setup->params, "reflectance"),
                          "give a metal either a reflectance, or an eta and a k, but not both");
    }
    // With eta = 1, the reflectance head-on is r = k^2 / (4 + k^2).
    Node r = GRAPH_APPLY(graph, "min", *reflectance, graph_scalar(graph, 0.9999f));
    *eta = graph_scalar(graph, 1);
    Node odds = GRAPH_APPLY(graph, "/", r, GRAPH_APPLY(graph, "sub", *eta, r));
    *k = GRAPH_APPLY(graph, "*", GRAPH_APPLY(graph, "sqrt", odds), graph_scalar(graph, 2));
    *reflectance = NO_NODE;
    return true;
}
