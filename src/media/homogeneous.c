// A medium that is the same everywhere.
#include "media/coefficients.h"
#include "media/measured.h"

static bool prepare(Medium *medium, Load *load, const Params *params, const Transform *to_world) {
    (void)to_world;
    medium_read_coefficients(medium, params);
    medium->emission = params_vec3(params, "Le") * params_float(params, "Lescale");
    if (!params_given(params, "preset")) {
        return true;
    }
    const MeasuredMedium *preset =
        measured_medium_find(params_string(params, "preset"), load->diag, params_place(params, "preset"));
    if (preset) {
        medium->sigma_a = preset->sigma_a * params_float(params, "scale");
        medium->sigma_s = preset->sigma_s * params_float(params, "scale");
    }
    return preset != NULL;
}

const MediumType medium_homogeneous = {
    .info =
        {
            .name = "homogeneous",
            .doc = "The same everywhere.",
            .params =
                (const ParamSpec[]){
                    MEDIUM_COEFFICIENT_PARAMS,
                    {.name = "preset",
                     .kind = PARAM_STRING,
                     .doc = "A measured material such as `Regular Milk`, per millimetre, in place of both."},
                    {.name = "Le",
                     .kind = PARAM_COLOR,
                     .fallback = "0",
                     .max = INFINITY,
                     .doc = "Radiance of the part that absorbs."},
                    {.name = "Lescale",
                     .kind = PARAM_FLOAT,
                     .fallback = "1",
                     .max = INFINITY,
                     .doc = "Multiplies `Le`."},
                    {0},
                },
        },
    .prepare = prepare,
};
