// Materials whose look lies wholly in a file that is not read.
#include "materials/lobes/sum.h"
#include "materials/type.h"

static Scattering prepare(const Float3 *inputs, const void *tables, void *storage) {
    (void)inputs;
    (void)tables;
    *(LobeSum *)storage = (LobeSum){
        .diffuse = splat3(0.4f),
        .glossy = {.reflect = splat3(0.1f), .facets = microfacet(splat(0.15f), splat(0.15f))},
    };
    return lobe_sum_prepare(storage);
}

const MaterialType material_measured = {
    .info = {"measured", "Stands in for pbrt-v4's measured material.",
             (const ParamSpec[]){{"filename", PARAM_STRING}, {0}}},
    .prepare = prepare,
    .stand_in = "grey plastic; its file is not read",
};

const MaterialType material_fourier = {
    .info = {"fourier", "Stands in for pbrt-v3's Fourier material.",
             (const ParamSpec[]){{"bsdffile", PARAM_STRING}, {0}}},
    .prepare = prepare,
    .stand_in = "grey plastic; its file is not read",
};
