// Stands in for pbrt's NanoVDB medium, whose files Shoal does not read.
#include "media/coefficients.h"

static const float STAND_IN_DENSITY = 0.1f; // smoke and clouds fill little of their box

static bool prepare(Medium *medium, Load *load, const Params *params, const Transform *to_world) {
    (void)to_world;
    diag_warning(load->diag, params->place, "NanoVDB files are not read; using a homogeneous medium of density %g",
                 STAND_IN_DENSITY);
    medium_read_coefficients(medium, params);
    medium->sigma_a *= STAND_IN_DENSITY;
    medium->sigma_s *= STAND_IN_DENSITY;
    return true;
}

const MediumType medium_nanovdb = {
    .info =
        {
            .name = "nanovdb",
            .doc = "Rendered as a thin homogeneous medium, with a warning.",
            .params =
                (const ParamSpec[]){
                    MEDIUM_COEFFICIENT_PARAMS,
                    {.name = "filename", .kind = PARAM_STRING},
                    {.name = "gridname", .kind = PARAM_STRING},
                    {.name = "temperaturename", .kind = PARAM_STRING},
                    {.name = "Lescale", .kind = PARAM_FLOAT},
                    {.name = "temperaturecutoff", .kind = PARAM_FLOAT},
                    {.name = "temperatureoffset", .kind = PARAM_FLOAT},
                    {.name = "temperaturescale", .kind = PARAM_FLOAT},
                    {0},
                },
        },
    .prepare = prepare,
};
