// materials/type.h: what a material's own file provides. See docs/materials.md.
//
// Row i of a type's parameter table is its input i. Numbers, colours, textures and programs all arrive in `prepare`
// as a Float3, a number in every component. `setup` runs while the scene loads, and `prepare` in lanes.
// Rows without a `doc`, which are accepted and ignored, come last.
#pragma once

#include "materials/list.h"
#include "materials/lobes/model.h"
#include "materials/material.h"

enum { MATERIAL_MAX_INPUTS = 42 };

// What turns a layer's frame: a vector in the world, or a colour as in a tangent-space map.
typedef struct Turn {
    Node node; // or NO_NODE
    bool is_map;
} Turn;

enum { TURN_NORMAL, TURN_TANGENT, TURN_COAT_NORMAL, TURN_COAT_TANGENT, TURNS };

typedef struct MaterialSetup {
    Load *load;
    const Params *params;             // bound
    Node inputs[MATERIAL_MAX_INPUTS]; // may be replaced; NO_NODE, as for a parameter that is absent, arrives as 0
    Node height;                      // for bump, or NO_NODE
    Node normal_map;                  // or NO_NODE
    bool is_tilted;                   // see Bsdf. Bump and the normal map then turn the base alone
    Turn turns[TURNS];                // if so
    uint64_t indices;                 // a bit for each input that is an index of refraction; see `setup_refraction`
    Node dispersion;                  // of the first of them, as in Material; or NO_NODE
    const void *tables;               // whatever `prepare` should be handed; in the load's arena
    Material *material;               // for `eta`, and for any `lobes` that appear only at an input's extremes
    bool is_anisotropic;              // the frame's x axis must follow the surface's u direction
} MaterialSetup;

typedef struct MaterialType {
    TypeInfo info;
    bool (*setup)(MaterialSetup *setup); // may be NULL. On failure, reports and returns false
    Scattering (*prepare)(const Float3 *inputs, const void *tables, void *storage);

    bool is_one_way;      // its definition, or its data, is not reciprocal
    bool may_gain_energy; // its lobes add, and nothing holds their sum under 1
} MaterialType;

#define DECLARE_MATERIAL(name) extern const MaterialType material_##name PER_WIDTH(material_##name);
MATERIALS(DECLARE_MATERIAL)

// Whether an input has one value everywhere, which is then stored.
bool input_is_constant(const MaterialSetup *setup, int input, Vec3 *value);

// Gives an input that is absent the value of another, which `prepare` then no longer gets.
void input_falls_back(MaterialSetup *setup, int input, int other);

typedef enum RoughnessScale {
    ROUGHNESS_IS_ALPHA,
    ROUGHNESS_PBRT_V4, // alpha is its square root
    ROUGHNESS_PBRT_V3, // alpha is a quartic in its logarithm
} RoughnessScale;

// Three rows of a table, from `first`: a roughness, and those along u and v.
#define ROUGHNESS_ROWS(first, prefix, default_roughness)                                                               \
    [first] = {prefix "roughness", PARAM_FLOAT_TEXTURE, default_roughness, "Spread of the highlight."},                \
    {prefix "uroughness", PARAM_FLOAT_TEXTURE, NULL, "Roughness along the u direction, if it differs."}, {             \
        prefix "vroughness", PARAM_FLOAT_TEXTURE, NULL, "Roughness along the v direction, if it differs."              \
    }
#define REMAP_ROW                                                                                                      \
    { "remaproughness", PARAM_BOOL, "true", "If false, a roughness is the GGX width alpha itself." }

// Turns the inputs of ROUGHNESS_ROWS into widths, the two after `first`. `scale` applies unless "remaproughness" is
// false. A width that varies is kept just above a perfect mirror's, so that the material has the same lobes everywhere.
void setup_roughness(MaterialSetup *setup, int first, RoughnessScale scale);

// The same for pbrt-v3's glass, which stays perfectly smooth at a roughness of 0.
void setup_glass_roughness(MaterialSetup *setup, int first);

// Makes an input, given as a number or as a spectrum, one index of refraction, and the material's `eta`.
void setup_index(MaterialSetup *setup, int input);

// The same for an index that bends light. `prepare` then gets it at the path's wavelength, and, in a solid, over the
// index outside. It has the dispersion of its spectrum, unless `abbe`, which may be NO_NODE, gives Abbe's number.
void setup_refraction(MaterialSetup *setup, int input, Node abbe);

#define ABBE_ROW                                                                                                       \
    {                                                                                                                  \
        "abbe", PARAM_FLOAT_TEXTURE, NULL,                                                                             \
            "Abbe's number, for dispersion: 64 is crown glass, 55 water or diamond, 30 flint."                         \
    }

// Three rows of a table, from `first`: the two ways to give a metal's colour.
#define METAL_ROWS(first, prefix)                                                                                      \
    [first] = {prefix "eta", PARAM_COLOR_TEXTURE, NULL, "Real part of the metal's index, such as metal-Au-eta."},      \
    {prefix "k", PARAM_COLOR_TEXTURE, NULL, "Imaginary part of the metal's index, such as metal-Au-k."}, {             \
        "reflectance", PARAM_COLOR_TEXTURE, NULL, "The metal's colour head-on, instead of an index."                   \
    }

// Turns the inputs of METAL_ROWS into eta and k, the first two.
MUST_USE bool setup_metal(MaterialSetup *setup, int first);
