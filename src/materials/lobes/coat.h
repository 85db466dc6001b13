// materials/lobes/coat.h: a clear coat over something opaque, in closed form.
//
// pbrt-v4 follows each ray on a random walk between the coat and its base. Here the coat's averages are tabulated
// when the scene loads, and the bounces beneath it are summed as a geometric series, cut off where pbrt's walk is.
#pragma once

#include "materials/lobes/albedo_table.h"
#include "materials/lobes/model.h"
#include "math/fresnel.h"

// The columns of a coat's table.
#define COAT_REFLECTED vx // from above
#define COAT_CROSSING vy  // from above, as far as the base
#define COAT_RETURNED vz  // from the base, back to the base

// What is the same all over a coated material.
typedef struct CoatTables {
    float eta;
    float thickness; // optical, and of a clear layer only; see Haze
    int bounces;     // the most that light makes on the base
    AlbedoTable coat;
    const AlbedoTable *metal; // over a metal, one for each row of `coat`
} CoatTables;

// A layer that scatters, or whose thickness varies. Zeroed, there is none.
typedef struct Haze {
    Float3 albedo;
    Float thickness, g;
} Haze;

// The coat at one point.
typedef struct Coat {
    Microfacet facets;
    Albedos albedos;
    float eta;
} Coat;

static inline Coat coat_of(const CoatTables *tables, Microfacet facets) {
    return (Coat){facets, albedos_among(&tables->coat, isplat(0), &facets), tables->eta};
}

// Adds the highlight where the coat is rough.
static ALWAYS_INLINE BsdfValue add_coat(BsdfValue sum, const Coat *coat, Float3 view, Float3 direction,
                                        Float probability) {
    if (vall(coat->facets.is_smooth)) {
        return sum;
    }
    FacetValue lobe = microfacet_reflection(&coat->facets, view, direction);
    BsdfValue highlight = {splat3(lobe.value * fresnel_dielectric(lobe.cosine, splat(coat->eta))), lobe.pdf};
    return add_lobe(sum, value_where(vnot(coat->facets.is_smooth), highlight), probability);
}

// That of a smooth one.
static inline BsdfSample coat_mirror(const Coat *coat, Float3 view) {
    return mirror_lobe(view, splat3(fresnel_dielectric(vz(view), splat(coat->eta))));
}

#if LANES == 1
// The fractions of light that one facet reflects and refracts and that no other facet masks.
typedef struct Parting {
    Vec3 reflection, refraction;
    float reflected, refracted;
    bool is_total;
} Parting;

// `view` is above, and `eta` is the index below over that above.
Parting part_at_facet(const Microfacet *facets, Vec3 view, Vec2 u, float eta);

// What the clear layer leaves of light that crosses it once.
float coat_transmittance(const CoatTables *tables, Vec3 direction);

// What belongs in `tables->coat`.
AlbedoTable coat_table(Arena *arena, const CoatTables *tables, float width);

#endif

// The fraction of light that a hazy layer and its base return together.
Float3 haze_over(Haze haze, Float3 base) PER_WIDTH(haze_over);

// 1 + ratio + ratio^2 + ..., with `terms` terms. The ratio is from 0 to 1.
Float3 geometric_series(Float3 ratio, int terms) PER_WIDTH(geometric_series);

// The tables must outlive what is prepared.
Scattering coated_diffuse_prepare(const CoatTables *tables, Microfacet coat, Haze haze, Float3 reflectance,
                                  void *storage) PER_WIDTH(coated_diffuse_prepare);
