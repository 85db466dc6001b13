// materials/lobes/fuzz.h: a layer of upright fibres, which lose no light and have unit optical depth across them.
//
// It is the volume of SGGX flakes that Zeltner, Burley and Chiang (2022) fit. Their fit is not reciprocal, so here one
// scatter is in closed form (Wang et al. 2022), and the rest, measured by walks, is spread as a product of two albedos.
#pragma once

#include "materials/lobes/albedo_table.h"
#include "shaderlang/load.h"

// The columns of its table: the light that comes back after one scatter, and after more.
#define FUZZ_ONCE vx
#define FUZZ_MORE vy

#define FUZZ_LEAST_ROUGHNESS 0.09f

// `width` is the squared roughness, or ALL_WIDTHS. Shared with other materials of the load that ask for the same.
const AlbedoTable *fuzz_table(Load *load, float width);

typedef struct Fuzz {
    Albedos albedos;
    Float roughness; // the flakes' area as seen from above, over that from the side
    Float more_scale;
} Fuzz;

static inline Fuzz fuzz_of(const AlbedoTable *table, Float roughness) {
    Microfacet round = microfacet(vsquare(roughness), vsquare(roughness));
    Fuzz fuzz = {albedos_among(table, isplat(0), &round), roughness};
    fuzz.more_scale = INV_PI / vmax(FUZZ_MORE(albedos_mean(&fuzz.albedos)), 1e-6f);
    return fuzz;
}

static ALWAYS_INLINE Float fuzz_albedo(const Fuzz *fuzz, Float cosine) {
    Float4 albedos = albedos_at(&fuzz->albedos, cosine);
    return vmin(FUZZ_ONCE(albedos) + FUZZ_MORE(albedos), 1);
}

// The optical depth straight through the layer, times the direction's cosine.
static ALWAYS_INLINE Float fuzz_area(Float roughness, Float3 direction) {
    return length3(float3(vx(direction), vy(direction), vz(direction) * roughness));
}

// Times the cosine. Both directions are above.
static inline Float fuzz_eval(const Fuzz *fuzz, Float3 view, Float3 direction) {
    Float3 sum = add3(view, direction);
    Float3 stretched = float3(vx(sum), vy(sum), vz(sum) / fuzz->roughness);
    Float density = INV_PI / fuzz->roughness * vsquare(dot3(sum, sum) / dot3(stretched, stretched));
    Float depths = fuzz_area(fuzz->roughness, view) * vz(direction) + fuzz_area(fuzz->roughness, direction) * vz(view);
    Float once = 0.25f * density * (1 - vexp(-depths / (vz(view) * vz(direction)))) / depths;
    Float more = FUZZ_MORE(albedos_at(&fuzz->albedos, vz(view))) * FUZZ_MORE(albedos_at(&fuzz->albedos, vz(direction)));
    return (once + more * fuzz->more_scale) * vz(direction);
}
