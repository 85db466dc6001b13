// materials/lobes/openpbr/slabs.h: an OpenPBR surface at one point. Private to this folder.
#pragma once

#include "materials/lobes/glass.h"
#include "materials/lobes/openpbr/openpbr.h"

// Added to its chance of being sampled: a highlight holds little of the light, but that light may be bright.
#define LEAST_HIGHLIGHT 0.02f

// A rough diffuse slab's colours, for light that scatters once and more often (Portsmouth, Kutz and Hill 2024).
typedef struct Matte {
    Float3 once, more;
} Matte;

// Only the members of the material's parts are set. A `scale` is 1 over the mean of a lobe's r.
typedef struct Slabs {
    Interior interior; // first, for `bsdf_interior`
    unsigned parts;
    Float3 color; // see `bsdf_albedo`

    Microfacet facets;
    FacetAlbedos gloss;
    Float eta, gloss_eta;
    Float3 gloss_color; // weighed by the opaque dielectric's part of the base, as all the base's colours are by theirs
    Matte matte, paper; // to the viewer's side, and to the other
    Float matte_roughness;
    Float3 body_scale, matte_scale;
    Float subsurface;

    struct {
        FacetAlbedos albedos;
        Float weight;
        Float3 head_on, dip; // of the F82-tint curve
        Float3 index;        // of the dielectric that reflects as much, for under a film
        Float3 more;         // the colour after several facets
        Float scale;
    } metal;

    struct {
        FacetAlbedos albedos[2]; // FACETS_GLASS from outside and from inside; or first, a sheet's FACETS_WHITE
        Microfacet sheet;
        Float weight;
        Float3 reflect, transmit;
        Float crosses[2]; // the fraction of the lost light that goes to the other side: from outside, and from inside
        Float scales[2];
        Float3 sheet_scale;
    } glass;

    struct {
        Microfacet facets;
        FacetAlbedos albedos;
        Float weight, eta;
        Float3 depth; // optical, straight across
        Float3 darkening;
    } coat;

    struct {
        Fuzz layer;
        Float weight;
        Float3 color;
    } fuzz;

    ThinFilm film;
} Slabs;

// What becomes of light that comes from one direction, or leaves along it.
typedef struct Reach {
    Float past_fuzz;
    Float coat;         // reflected, of what gets past the fuzz
    Float cover;        // gets to the base
    Float3 coat_tint;   // of one crossing
    Float facet_cosine; // the mean, between the direction and the facets
    Float bare_gloss;   // the base's highlight, with no film
    Float3 gloss;
    Float3 body;                   // gets under the base's facets
    Float3 matte;                  // r of the light that a rough diffuse slab scatters again
    Float bare_metal, metal;       // that would meet a second facet; and r, of all that the metal's highlight leaves
    Float bare_glass[2], glass[2]; // the same for solid glass, on the outside and the inside
    Float turned_back;             // the part of the last that is from the layers
    Float bare_sheet;
    Float3 sheet, sheet_rest; // gets through a sheet; and r, of what its highlight leaves of that
} Reach;

// `direction` is in the base's frame, with a positive z. The two others are the same in the coat's and the fuzz's.
void slabs_reach(const Slabs *slabs, Float3 direction, Float3 in_coat, Float fuzz_cosine, Reach *reach)
    PER_WIDTH(slabs_reach);

// The Fresnel factor of the base's dielectric, from outside.
static ALWAYS_INLINE Float3 gloss_fresnel(const Slabs *slabs, Float cosine) {
    Float3 bare = splat3(fresnel_dielectric(cosine, slabs->gloss_eta));
    return slabs->parts & PART_FILM
               ? reflectance_of(add3(bare, thin_film_change(&slabs->film, splat3(slabs->eta), cosine)))
               : bare;
}

// The "F82-tint" model (Kutz, Hasan and Edmondson 2021), with the metal's weight.
static inline Float3 metal_fresnel(const Slabs *slabs, Float cosine) {
    Float fifth = vsquare(vsquare(1 - cosine)) * (1 - cosine);
    Float3 fresnel = madd3(slabs->metal.dip, -cosine * (1 - cosine) * fifth, lerp3(slabs->metal.head_on, 1.0f, fifth));
    if (slabs->parts & PART_FILM) {
        fresnel = add3(fresnel, thin_film_change(&slabs->film, slabs->metal.index, cosine));
    }
    return mul3(reflectance_of(fresnel), slabs->metal.weight);
}

// What the coat's colour and darkening leave of light that crosses it in these two ways.
static ALWAYS_INLINE Float3 coat_filter(const Slabs *slabs, const Reach *in, const Reach *out) {
    return mul3(lerp3(1.0f, mul3(in->coat_tint, out->coat_tint), slabs->coat.weight), slabs->coat.darkening);
}

// The lobes that can be sampled, in the order in which they are chosen.
enum { PICK_UP, PICK_FACETS, PICK_COAT, PICK_FUZZ, PICK_DOWN, PICK_SHEET, PICK_BENEATH, PICK_PERFECT, PICKS };

// All that depends on the view alone.
typedef struct View {
    const Slabs *slabs;
    const Bsdf *bsdf;
    Float3 in_base, in_coat, in_fuzz;
    Mask is_within; // solid glass
    Float eta;      // beyond the glass, over the viewer's
    Float top;      // the weight of the coat's and the fuzz's own lobes, which the glass hides from within
    Reach reach;
    SpecularLobes perfect;
    Float picks[PICKS]; // probabilities
} View;

// A facet's fractions of the light.
typedef struct FacetParts {
    Float3 covered; // reflected, beneath the layers
    Float3 inner;   // reflected, inside the glass
    Float3 through; // refracted
    Float reflects; // the probability of choosing reflection
} FacetParts;

// eval.c
FacetParts facet_parts(const View *view, Float cosine) PER_WIDTH(facet_parts);
BsdfValue view_eval(const View *view, Float3 direction) PER_WIDTH(view_eval);
Float3 view_diffuse(const View *view, Float3 direction) PER_WIDTH(view_diffuse);

// perfect.c
SpecularLobes view_perfect_lobes(const View *view) PER_WIDTH(view_perfect_lobes);

// plastic.c: for a material that has only PART_GLOSS, and is not tilted.
Scattering plastic_prepare(const Float3 *inputs, const OpenPbrTables *tables, void *storage) PER_WIDTH(plastic_prepare);

// model.c
extern const BsdfModel openpbr_model PER_WIDTH(openpbr_model);

// Fuzz settles on whichever covers most of the surface.
static ALWAYS_INLINE Mask fuzz_follows_coat(const Slabs *slabs) {
    return slabs->parts & PART_COAT ? slabs->coat.weight > 0.5f : NO_LANES;
}

// What a sheet's colour leaves of light that crosses it from this direction.
static inline Float3 sheet_tint(const Slabs *slabs, Float cosine, Float other_cosine) {
    Float sine2 = (1 - 0.5f * (vsquare(cosine) + vsquare(other_cosine))) / vsquare(vmax(slabs->eta, 1.01f));
    return exp3(mul3(MAP3(vlog, slabs->glass.transmit), 1 / vsqrt(1 - sine2)));
}
