// materials/lobes/coat.h: a clear coat over something opaque, in closed form.
//
// pbrt-v4 follows each ray on a random walk between the coat and its base. Here the coat's averages are tabulated
// when the scene loads, and the bounces beneath it are summed as a geometric series, cut off where pbrt's walk is.
#pragma once

#include "materials/lobes/albedo_table.h"
#include "materials/lobes/model.h"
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
    const AlbedoTable *metal; // over a metal, one for each row of `coat`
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

// The fraction of light that a hazy layer and its base return together.
Vec3 haze_over(Haze haze, Vec3 base);

// 1 + ratio + ratio^2 + ..., with `terms` terms. The ratio is from 0 to 1.
Vec3 geometric_series(Vec3 ratio, int terms);

// The tables must outlive what is prepared.
Scattering coated_diffuse_prepare(const CoatTables *tables, Microfacet coat, Haze haze, Vec3 reflectance,
                                  void *storage);
