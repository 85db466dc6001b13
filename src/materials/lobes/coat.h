// materials/lobes/coat.h: a clear coat over something opaque, in closed form.
//
// pbrt-v4 follows each ray on a random walk between the coat and its base. Here the coat's averages are tabulated
// when the scene loads, and the bounces beneath it are summed as a geometric series, cut off where pbrt's walk is.
#pragma once

#include "materials/lobes/albedo_table.h"
#include "materials/lobes/metal.h"
#include "math/fresnel.h"

// The lanes of a coat's table.
enum {
    COAT_REFLECTED, // from above
    COAT_CROSSING,  // from above, as far as the base
    COAT_RETURNED,  // from the base, back to the base
};

// What is the same all over a coated material.
typedef struct CoatTables {
    float eta;
    float thickness; // optical, and of a clear layer only; see Haze
    int bounces;     // the most that light makes on the base
    AlbedoTable coat;
    AlbedoTable metal; // see `coated_metal_table`
} CoatTables;

// A layer that scatters, or whose thickness varies. Zeroed, there is none.
typedef struct Haze {
    Vec3 albedo;
    float thickness, g;
} Haze;

// The coat at one point.
typedef struct Coat {
    Microfacet facets;
    Albedos albedos;
    float eta;
} Coat;

static inline Coat coat_of(const CoatTables *tables, Microfacet facets) {
    return (Coat){facets, albedos_for(&tables->coat, &facets), tables->eta};
}

// The highlight of a rough coat. `direction` is above.
static inline BsdfValue coat_eval(const Coat *coat, Vec3 view, Vec3 direction) {
    FacetValue lobe = microfacet_reflection(&coat->facets, view, direction);
    return (BsdfValue){vec3_splat(lobe.value * fresnel_dielectric(lobe.cosine, coat->eta)), lobe.pdf};
}

// That of a smooth one.
static inline BsdfSample coat_mirror(const Coat *coat, Vec3 view) {
    return mirror_lobe(view, vec3_splat(fresnel_dielectric(view[2], coat->eta)));
}

// These read the fields of `tables` that come before the tables.
AlbedoTable coat_table(Arena *arena, const CoatTables *tables, float width);
AlbedoTable coated_metal_table(Arena *arena, const CoatTables *tables, float width);

// The share of light that a hazy layer and its base return together.
Vec3 haze_over(Haze haze, Vec3 base);

// 1 + ratio + ratio^2 + ..., with `terms` terms. The ratio is from 0 to 1.
Vec3 geometric_series(Vec3 ratio, int terms);

// The facets of one rough metal that spreads light as this metal and the rough coat over it do together.
Microfacet facets_under_coat(const Microfacet *metal, const Microfacet *coat, float eta);

// The tables must outlive what is prepared.
Scattering coated_diffuse_prepare(const CoatTables *tables, Microfacet coat, Haze haze, Vec3 reflectance,
                                  void *storage);
Scattering coated_metal_prepare(const CoatTables *tables, Microfacet coat, Haze haze, MetalIndex index,
                                Microfacet metal, void *storage);
