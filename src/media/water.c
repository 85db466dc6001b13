// Sea water, by Jerlov's types, with a density that can change from place to place.
#include "media/program_density.h"

static const float WATER_G = 0.924f; // of Petzold's average particles

typedef struct WaterType {
    Vec3 sigma_a, sigma_s;
} WaterType;

// Per metre, at about 620, 550 and 450 nm. Pure: Pope and Fry 1997, Morel 1974. I, IA, 7C and 9C: Solonenko and
// Mobley 2015. The rest: Williamson and Hollins 2022.
#define WATER_NAMES "pure I IA IB II III 1C 3C 5C 7C 9C"
static const WaterType water_types[] = {
    {{.2755f, .0565f, .00922f}, {.0011f, .0019f, .0046f}},  {{.295f, .062f, .018f}, {.00104f, .0017f, .00381f}},
    {{.295f, .0622f, .0221f}, {.00256f, .00354f, .00631f}}, {{.285f, .0655f, .0407f}, {.116f, .122f, .135f}},
    {{.288f, .0724f, .0623f}, {.167f, .177f, .195f}},       {{.300f, .0878f, .112f}, {.275f, .287f, .309f}},
    {{.307f, .0988f, .148f}, {.411f, .427f, .455f}},        {{.328f, .128f, .200f}, {.621f, .644f, .686f}},
    {{.349f, .159f, .313f}, {1.15f, 1.19f, 1.27f}},         {{.367f, .195f, .542f}, {1.89f, 2.35f, 3.30f}},
    {{.436f, .348f, .943f}, {2.51f, 3.12f, 4.39f}},
};

static const ParamSpec water_params[] = {
    {.name = "jerlov",
     .kind = PARAM_STRING,
     .fallback = "IB",
     .choices = WATER_NAMES,
     .doc = "Jerlov's water type, from the clearest ocean to the murkiest coast. Lengths are in metres."},
    {.name = "sigma_a", .kind = PARAM_COLOR, .max = 1e20f, .doc = "Absorption per metre, in place of the type's."},
    {.name = "sigma_s", .kind = PARAM_COLOR, .max = 1e20f, .doc = "Scattering per metre, in place of the type's."},
    {.name = "scattering",
     .kind = PARAM_FLOAT,
     .fallback = "1",
     .max = 1e10f,
     .doc = "Multiplies scattering alone. 0.38 with `g` 0.8 looks like 1 with `g` 0.924, but for the sun's halo, and "
            "is far less noisy."},
    {.name = "scale",
     .kind = PARAM_FLOAT,
     .fallback = "1",
     .max = 1e10f,
     .doc = "Multiplies absorption and scattering."},
    {.name = "density",
     .kind = PARAM_FLOAT_TEXTURE,
     .fallback = "1",
     .doc =
         "A program of `position` in world space that multiplies both. Below 0 counts as 0; there is no upper bound."},
    {0},
};

static bool prepare(Medium *medium, Load *load, const Params *params, const Transform *to_world) {
    (void)to_world;
    const WaterType *type = &water_types[params_choice(params, water_params, "jerlov")];
    float scale = params_float(params, "scale");
    medium->sigma_a = (params_given(params, "sigma_a") ? params_vec3(params, "sigma_a") : type->sigma_a) * scale;
    medium->sigma_s = (params_given(params, "sigma_s") ? params_vec3(params, "sigma_s") : type->sigma_s) * scale;
    medium->sigma_s *= params_float(params, "scattering");
    if (medium->phase.kind == PHASE_HG && !params_given(params, "g")) {
        medium->phase.g = WATER_G;
    }
    Node density;
    return graph_from_param(load, params, "density", PARAM_FLOAT_TEXTURE, &density) &&
           program_density_set(medium, load, density, NULL, params_place(params, "density"));
}

const MediumType medium_water = {
    .info = {.name = "water",
             .doc = "Sea water, which can be clear in one place and cloudy in another.",
             .params = water_params},
    .prepare = prepare,
};
