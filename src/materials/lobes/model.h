// materials/lobes/model.h: what a scattering model, which several materials may share, must provide.
//
// A model works in the shading frame, mirrored so that the viewer is above: it reads `bsdf->view_above`, and a
// direction with a negative z crosses the surface. Its own numbers are in `bsdf->data`.
#pragma once

#include "materials/bsdf.h"

// Each is as the function of bsdf.h with the same name.
typedef struct BsdfModel {
    BsdfValue (*eval)(const Bsdf *bsdf, Vec3 direction);          // called only with LOBE_ROUGH
    bool (*sample)(const Bsdf *bsdf, Vec3 u, BsdfSample *sample); // for TRANSPORT_CAMERA
    int (*specular)(const Bsdf *bsdf, BsdfSample lobes[2]);       // called only with LOBE_SPECULAR
    Vec3 (*albedo)(const Bsdf *bsdf);
    bool is_matte; // has no highlight, so its normal may face away from the viewer
} BsdfModel;

// What a model's constructor returns, after putting its numbers in BSDF_STORAGE bytes of storage.
typedef struct Scattering {
    const BsdfModel *model;
    unsigned lobes;
} Scattering;

// For a model whose storage begins with an Interior, if it has LOBE_SUBSURFACE.
static inline const Interior *model_interior(const void *data) {
    return data;
}

static inline Vec3 mirror_direction(Vec3 view) {
    return view * vec3(-1, -1, 1);
}

static inline BsdfSample mirror_lobe(Vec3 view, Vec3 weight) {
    return (BsdfSample){mirror_direction(view), weight, .pdf = 1, .eta = 1, .lobes = LOBE_SPECULAR};
}

// Makes a sample of a perfect lobe, given with its whole fraction of the light, that was chosen with this probability.
static inline bool take_specular(BsdfSample lobe, float probability, BsdfSample *sample) {
    *sample = lobe;
    sample->weight *= 1 / (probability * square(lobe.eta));
    sample->pdf = probability;
    return probability > 0;
}

// Makes a sample of the non-delta lobes from their value in the chosen direction.
static inline bool take_rough(Vec3 direction, BsdfValue value, float eta, BsdfSample *sample) {
    unsigned lobes = direction[2] < 0 ? LOBE_NON_DELTA | LOBE_TRANSMIT : LOBE_NON_DELTA;
    *sample = (BsdfSample){direction, value.value * (1 / value.pdf), value.pdf, eta, lobes};
    return value.pdf > 0;
}

static inline unsigned lobes_if_lit(Vec3 weight, unsigned lobes) {
    return mask_any(weight > 0) ? lobes : 0;
}

static inline Vec3 reflectance_of(Vec3 color) {
    return vec3_clamp(color, 0, 1);
}

// For the weight of a lobe that Fresnel's factor dims, which old scenes may push past 1.
static inline Vec3 strength_of(Vec3 color) {
    return vec3_clamp(color, 0, 100);
}

// Keeps an index of refraction where the formulas hold their precision.
static inline float index_of(Vec3 input) {
    return input[0] > 0 ? clampf(input[0], 0.01f, 100) : 1;
}
