// materials/layer.h: the parameters that the coated materials share.
#pragma once

#include "materials/lobes/coat.h"
#include "materials/type.h"

// The first inputs of a coated material.
enum {
    LAYER_ETA,
    LAYER_ROUGHNESS,
    LAYER_ALPHA_X,
    LAYER_ALPHA_Y,
    LAYER_THICKNESS,
    LAYER_ALBEDO,
    LAYER_G,
    LAYER_DEPTH,
    LAYER_INPUTS,
};

#define LAYER_ROWS(prefix)                                                                                             \
    {prefix "eta", PARAM_COLOR, "1.5", "Index of refraction of the coat."},                                            \
        ROUGHNESS_ROWS(LAYER_ROUGHNESS, prefix, "0"),                                                                  \
        {"thickness", PARAM_FLOAT_TEXTURE, "0.01", "Optical thickness of the coat, which dims the base."},             \
        {"albedo", PARAM_COLOR_TEXTURE, "0", "Share of that dimming which is scattering: a milky coat."},              \
        {"g", PARAM_FLOAT_TEXTURE, "0", "How far forward the coat scatters, from -1 to 1."}, {                         \
        "maxdepth", PARAM_INT, "10", "Most times that light crosses the coat.", .min = 0, .max = 1e6f                  \
    }

// Turns those inputs into tables, which it returns and sets as the material's. Their `metal` is left empty.
const CoatTables *setup_layer(MaterialSetup *setup);

// The same tables, with those of a metal beneath.
const CoatTables *layer_over_metal(Load *load, const CoatTables *coat, float metal_width);

// The width to make an AlbedoTable for, from the two inputs after `roughness`.
float table_width(const MaterialSetup *setup, int roughness);

static inline Microfacet layer_facets(const Float3 *inputs) {
    return microfacet_of(&inputs[LAYER_ALPHA_X]);
}

static inline Haze layer_haze(const Float3 *inputs) {
    Float thickness = vclamp(vx(inputs[LAYER_THICKNESS]), 0, 1e4f);
    return (Haze){reflectance_of(inputs[LAYER_ALBEDO]), thickness, vclamp(vx(inputs[LAYER_G]), -1, 1)};
}
