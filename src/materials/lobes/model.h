// materials/lobes/model.h: what a scattering model, which several materials may share, must provide.
//
// A model works in the shading frame, mirrored so that the viewer is above: it reads `bsdf->view_above`, and a
// direction with a negative z crosses the surface. Its own numbers are in `bsdf->data`.
#pragma once

#include "materials/bsdf.h"

// Each is as the function of bsdf.h with the same name.
typedef struct BsdfModel {
    BsdfValue (*eval)(const Bsdf *bsdf, Float3 direction); // counts only in the lanes with LOBE_NON_DELTA
    BsdfSample (*sample)(const Bsdf *bsdf, Float3 u);      // for TRANSPORT_CAMERA
    SpecularLobes (*specular)(const Bsdf *bsdf);           // counts only in the lanes with LOBE_SPECULAR
    Float3 (*albedo)(const Bsdf *bsdf);
    Float3 (*diffuse)(const Bsdf *bsdf, Float3 direction); // above the surface; NULL if it is wholly glossy, or matte
} BsdfModel;

// Whether the condition holds in any lane that scatters, to skip the work that none needs.
static ALWAYS_INLINE bool any_needs(const Bsdf *bsdf, Mask condition) {
    return vany(condition & (bsdf->lobes != 0));
}

static ALWAYS_INLINE BsdfValue value_select(Mask mask, BsdfValue yes, BsdfValue no) {
    return (BsdfValue){select3(mask, yes.value, no.value), vselect(mask, yes.pdf, no.pdf)};
}
static ALWAYS_INLINE BsdfValue value_where(Mask mask, BsdfValue value) {
    return value_select(mask, value, (BsdfValue){0});
}

// Adds a lobe that is sampled with this probability.
static ALWAYS_INLINE BsdfValue add_lobe(BsdfValue sum, BsdfValue lobe, Float probability) {
    return (BsdfValue){add3(sum.value, lobe.value), sum.pdf + lobe.pdf * probability};
}

static ALWAYS_INLINE BsdfSample sample_select(Mask mask, BsdfSample yes, BsdfSample no) {
    return (BsdfSample){select3(mask, yes.direction, no.direction), select3(mask, yes.weight, no.weight),
                        vselect(mask, yes.pdf, no.pdf), vselect(mask, yes.eta, no.eta),
                        iselect(mask, yes.lobes, no.lobes)};
}

#define lobes_if_lit(weight, lobes) iselect(is_lit3(weight), lobes, 0)

static ALWAYS_INLINE Float3 mirror_direction(Float3 view) {
    return float3(-vx(view), -vy(view), vz(view));
}

static ALWAYS_INLINE BsdfSample mirror_lobe(Float3 view, Float3 weight) {
    return (BsdfSample){mirror_direction(view), weight, splat(1), splat(1), lobes_if_lit(weight, LOBE_SPECULAR)};
}

// Makes a sample of a perfect lobe, given with its whole fraction of the light, that was chosen with this probability.
static ALWAYS_INLINE BsdfSample take_specular(BsdfSample lobe, Float probability) {
    return (BsdfSample){lobe.direction, mul3(lobe.weight, 1 / (probability * vsquare(lobe.eta))), probability, lobe.eta,
                        iselect(probability > 0, lobe.lobes, 0)};
}

// Chooses between the perfect lobes by their fractions of the light. They were chosen together with `probability`.
static ALWAYS_INLINE BsdfSample choose_specular(SpecularLobes lobes, Float u, Float probability) {
    Float reflected = sum3(lobes.reflected.weight);
    Float reflects = reflected / (reflected + sum3(lobes.transmitted.weight));
    return take_specular(sample_select(u < reflects, lobes.reflected, lobes.transmitted),
                         probability * vselect(u < reflects, reflects, 1 - reflects));
}

// Makes a sample of the non-delta lobes from their value in the chosen direction.
static ALWAYS_INLINE BsdfSample take_non_delta(Float3 direction, BsdfValue value) {
    Int lobes = iselect(vz(direction) < 0, LOBE_NON_DELTA | LOBE_TRANSMIT, LOBE_NON_DELTA);
    return (BsdfSample){direction, mul3(value.value, 1 / value.pdf), value.pdf, splat(1),
                        iselect(value.pdf > 0, lobes, 0)};
}

static ALWAYS_INLINE Float3 reflectance_of(Float3 color) {
    return clamp3(color, 0.0f, 1.0f);
}

// For the weight of a lobe that pbrt-v3's scenes may push past 1.
static inline Float3 strength_of(Float3 color) {
    return clamp3(color, 0.0f, 100.0f);
}

// Keeps an index of refraction where the formulas hold their precision.
static inline Float index_of(Float3 input) {
    return vselect(vx(input) > 0, vclamp(vx(input), 0.01f, 100), 1);
}
