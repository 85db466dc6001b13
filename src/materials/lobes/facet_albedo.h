// materials/lobes/facet_albedo.h: where the light goes that meets GGX facets once, for any anisotropy and index.
//
// A table has an axis only for what varies over the material, so that most have one row, and are read with one look.
#pragma once

#include "materials/lobes/albedo_table.h"
#include "shaderlang/load.h"

typedef enum FacetKind { FACETS_GLOSS, FACETS_GLASS, FACETS_WHITE } FacetKind;

// The columns of FACETS_GLOSS: the reflection from a dielectric.
#define GLOSS_REFLECTED vx
#define GLOSS_UNMASKED vy // what it would be with no Fresnel factor
#define GLOSS_COSINE vz   // the mean between the view and the facets that reflect that,
#define GLOSS_SPREAD vw   // and its standard deviation

// Those of FACETS_GLASS. Light is lost if it would meet a second facet.
#define GLASS_LOST vx
#define GLASS_LOST_IF_CLEAR vy // with no reflection but the total one
#define GLASS_REFRACTED vz

// Those of FACETS_WHITE: a perfect reflector.
#define WHITE_LOST vx
// What is reflected nearer to the horizon than the view is acts as this much would, at a cosine that is lower by this.
// That is exact for what falls as a quadratic, and too little for what falls faster.
#define WHITE_LOWER vy
#define WHITE_DROP vz

// In place of a number that differs from point to point.
#define VARIES ALL_WIDTHS

typedef struct FacetRange {
    float width; // the root mean square of the two
    float anisotropy, eta;
} FacetRange;

typedef struct FacetTable {
    AlbedoTable widths; // the first of `etas` x `anisotropies` x `azimuths` such runs of rows
    int etas, anisotropies, azimuths;
} FacetTable;

// Shared with other materials of the load that ask for the same.
const FacetTable *facet_table(Load *load, FacetKind kind, FacetRange range);

// OpenPBR's mapping. The wider axis is x.
static ALWAYS_INLINE Microfacet microfacet_stretched(Float width, Float anisotropy) {
    Float ratio = 1 - vclamp(anisotropy, 0, 0.98f);
    Float along = width * vsqrt(2 / (1 + ratio * ratio));
    Microfacet facets = microfacet(along, ratio * along);
    facets.is_smooth = width < SMOOTH_ALPHA;
    return facets;
}

// Indices lie evenly along their axis in the fourth root of the head-on reflectance, from -1 to 1 times this.
#define FACET_ETA_REACH 0.96f

// A table at one point.
typedef struct FacetAlbedos {
    const FacetTable *table;
    Albedos first;
    Float eta_blend, anisotropy_blend;
} FacetAlbedos;

FacetAlbedos facet_albedos(const FacetTable *table, Float width, Float anisotropy, Float eta) PER_WIDTH(facet_albedos);

// With `direction` NULL, the mean over light that comes evenly from all directions.
Float4 facet_albedos_blended(const FacetAlbedos *albedos, const Float3 *direction) PER_WIDTH(facet_albedos_blended);

static ALWAYS_INLINE bool has_widths_only(const FacetTable *table) {
    return table->etas == 1 && table->azimuths == 1;
}

// `direction` has a positive z.
static ALWAYS_INLINE Float4 facet_albedos_at(const FacetAlbedos *albedos, Float3 direction) {
    return has_widths_only(albedos->table) ? albedos_at(&albedos->first, vz(direction))
                                           : facet_albedos_blended(albedos, &direction);
}

static inline Float4 facet_albedos_mean(const FacetAlbedos *albedos) {
    return has_widths_only(albedos->table) ? albedos_mean(&albedos->first) : facet_albedos_blended(albedos, NULL);
}
