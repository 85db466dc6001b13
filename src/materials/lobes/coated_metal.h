// materials/lobes/coated_metal.h: metal under a clear coat, in closed form.
//
// There are three lobes: the coat's highlight; the metal's, refracted on its way in and out; and a broad glow of the
// light that was scattered past the critical angle and got out on a later bounce. The light in the last two is measured
// by walks while the scene loads.
#pragma once

#include "materials/lobes/coat.h"
#include "materials/lobes/metal.h"

// The lanes of the metal's tables. Each is a fraction of the light that falls on a coated white metal.
enum {
    METAL_HIGHLIGHT,
    METAL_MODELLED, // what the highlight's closed form would give without correction
    METAL_GLOW,
    METAL_GLOW_BOUNCES, // the glow, times its number of bounces beyond two
};

// The mean path down through a layer of unit thickness and up again.
#define COAT_ROUND_TRIP 2.3f

// The direction beneath a smooth coat of light that leaves along `above`.
static inline Vec3 coat_beneath(Vec3 above, float eta) {
    Vec3 inside = above * (1 / eta);
    inside[2] = sqrtf(maxf(1 - square(inside[0]) - square(inside[1]), square(inside[2])));
    return inside;
}

// The inverse. Its z is 0 if the light does not get out.
static inline Vec3 coat_above(Vec3 inside, float eta) {
    Vec3 above = inside * eta;
    above[2] = inside[2] > 0 ? safe_sqrt(1 - square(above[0]) - square(above[1])) : 0;
    return above;
}

// The facets of one rough metal that spreads light as this metal and the rough coat over it do together.
Microfacet facets_under_coat(const Microfacet *metal, const Microfacet *coat, float eta);

// What belongs in `tables->metal`, given the rest. It takes a few milliseconds for each pair of widths.
const AlbedoTable *coated_metal_tables(Arena *arena, const CoatTables *tables, float metal_width);

// `index` is relative to the coat's. The tables must outlive what is prepared.
Scattering coated_metal_prepare(const CoatTables *tables, Microfacet coat, Haze haze, MetalIndex index,
                                Microfacet metal, void *storage);
