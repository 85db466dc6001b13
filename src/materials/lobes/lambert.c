#include "materials/lobes/lambert.h"

static Float3 albedo(const Bsdf *bsdf) {
    return *(const Float3 *)bsdf->data;
}

// It is so common that bsdf.c evaluates and samples it without a call.
const BsdfModel lambert_model = {.albedo = albedo};
