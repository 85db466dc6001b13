#include "materials/lobes/lambert.h"

static Vec3 albedo(const Bsdf *bsdf) {
    return *(const Vec3 *)bsdf->data;
}

static BsdfValue eval(const Bsdf *bsdf, Vec3 direction) {
    return lambert_eval(albedo(bsdf), direction[2]);
}

static bool sample(const Bsdf *bsdf, Vec3 u, BsdfSample *result) {
    *result = lambert_sample(albedo(bsdf), u);
    return true;
}

const BsdfModel lambert_model = {.eval = eval, .sample = sample, .albedo = albedo, .is_matte = true};
