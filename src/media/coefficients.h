// media/coefficients.h: the parameters that pbrt's media share.
#pragma once

#include "media/medium.h"

// Rows for a type's table.
#define MEDIUM_COEFFICIENT_PARAMS                                                                                      \
    {.name = "sigma_a", .kind = PARAM_COLOR, .fallback = "1", .max = 1e20f, .doc = "Absorption per unit length."},     \
        {.name = "sigma_s", .kind = PARAM_COLOR, .fallback = "1", .max = 1e20f, .doc = "Scattering per unit length."}, \
    {                                                                                                                  \
        .name = "scale", .kind = PARAM_FLOAT, .fallback = "1", .max = 1e10f, .doc = "Multiplies both."                 \
    }

static inline void medium_read_coefficients(Medium *medium, const Params *params) {
    medium->sigma_a = params_vec3(params, "sigma_a") * params_float(params, "scale");
    medium->sigma_s = params_vec3(params, "sigma_s") * params_float(params, "scale");
}
