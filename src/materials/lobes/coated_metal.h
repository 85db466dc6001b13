// materials/lobes/coated_metal.h: metal under a clear coat, in closed form.
//
// There are three lobes: the coat's highlight; the metal's, refracted on its way in and out; and a broad glow of the
// light that was scattered past the critical angle and got out on a later bounce. The light in the last two is measured
// by walks while the scene loads.
#pragma once

#include "materials/lobes/coat.h"
#include "materials/lobes/metal.h"

// The columns of the metal's tables. Each is a fraction of the light that falls on a coated white metal.
#define METAL_HIGHLIGHT vx
#define METAL_MODELLED vy // what the highlight's closed form would give without correction
#define METAL_GLOW vz
#define METAL_GLOW_BOUNCES vw // the glow, times its number of bounces beyond two

// The mean path down through a layer of unit thickness and up again.
#define COAT_ROUND_TRIP 2.3f

// The direction beneath a smooth coat of light that leaves along `above`.
static inline Float3 coat_beneath(Float3 above, float eta) {
    Float3 inside = mul3(above, 1 / eta);
    Float x = vx(inside), y = vy(inside);
    return float3(x, y, vsqrt(vmax(1 - x * x - y * y, vsquare(vz(inside)))));
}

// The inverse. Its z is 0 if the light does not get out.
static inline Float3 coat_above(Float3 inside, float eta) {
    Float x = vx(inside) * eta, y = vy(inside) * eta;
    return float3(x, y, vselect(vz(inside) > 0, vsafe_sqrt(1 - x * x - y * y), 0));
}

// The facets of one rough metal that spreads light as this metal and the rough coat over it do together. Each of the
// two refractions turns a ray by (1 - 1 / eta) of a facet's tilt, where a reflection turns it by twice the tilt, and
// the variances add (Belcour 2018).
static inline Microfacet facets_under_coat(const Microfacet *metal, const Microfacet *coat, float eta) {
    float spread = 0.5f * square(1 - 1 / eta);
    Float x = vmax(vsqrt(vsquare(metal->alpha.x) + vsquare(coat->alpha.x) * spread), SMOOTH_ALPHA);
    Float y = vmax(vsqrt(vsquare(metal->alpha.y) + vsquare(coat->alpha.y) * spread), SMOOTH_ALPHA);
    return microfacet(vselect(coat->is_smooth, metal->alpha.x, x), vselect(coat->is_smooth, metal->alpha.y, y));
}

// What belongs in `tables->metal`, given the rest. It takes a few milliseconds for each pair of widths.
const AlbedoTable *coated_metal_tables(Arena *arena, const CoatTables *tables, float metal_width);

// `index` is relative to the coat's. The tables must outlive what is prepared.
Scattering coated_metal_prepare(const CoatTables *tables, Microfacet coat, Haze haze, MetalIndex index,
                                Microfacet metal, void *storage) PER_WIDTH(coated_metal_prepare);
