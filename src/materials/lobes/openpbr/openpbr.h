// materials/lobes/openpbr/openpbr.h: the OpenPBR Surface 1.1, as a mixture of lobes that is reciprocal and loses no
// light.
//
// From the top: fuzz, a coat, and a base that mixes metal, glass, subsurface and diffuse under one set of facets.
// A highlight is dimmed by the lesser of what the layers above pass in its two directions. All other light is spread as
// r(view) r(light) / (pi mean r), whose albedo is r(view) for any r (Kelemen and Szirmay-Kalos 2001; Kulla and Conty
// 2017). So each such lobe's r is just what is left for it.
#pragma once

#include "materials/lobes/facet_albedo.h"
#include "materials/lobes/fuzz.h"
#include "materials/lobes/model.h"
#include "materials/lobes/thin_film.h"

// clang-format off
typedef enum OpenPbrInput {
    BASE_WEIGHT, BASE_COLOR, BASE_METALNESS, BASE_DIFFUSE_ROUGHNESS,
    SPECULAR_WEIGHT, SPECULAR_COLOR, SPECULAR_ROUGHNESS, SPECULAR_ANISOTROPY, SPECULAR_IOR,
    TRANSMISSION_WEIGHT, TRANSMISSION_COLOR, TRANSMISSION_DEPTH, TRANSMISSION_SCATTER, TRANSMISSION_G,
    DISPERSION_SCALE, DISPERSION_ABBE,
    SUBSURFACE_WEIGHT, SUBSURFACE_COLOR, SUBSURFACE_RADIUS, SUBSURFACE_RADIUS_SCALE, SUBSURFACE_G,
    COAT_WEIGHT, COAT_COLOR, COAT_ROUGHNESS, COAT_ANISOTROPY, COAT_IOR, COAT_DARKENING,
    FUZZ_WEIGHT, FUZZ_COLOR, FUZZ_ROUGHNESS,
    FILM_WEIGHT, FILM_THICKNESS, FILM_IOR,
    EMISSION_LUMINANCE, EMISSION_COLOR,
    GEOMETRY_OPACITY, GEOMETRY_NORMAL, GEOMETRY_TANGENT, GEOMETRY_COAT_NORMAL, GEOMETRY_COAT_TANGENT,
} OpenPbrInput;
// clang-format on

// What a material has anywhere. Nothing is worked out for the rest.
typedef enum OpenPbrPart {
    PART_GLOSS = 1, // a dielectric's highlight
    PART_METAL = 2,
    PART_ROUGH_DIFFUSE = 4,
    PART_GLASS = 8,  // solid
    PART_SHEET = 16, // thin-walled glass
    PART_SUBSURFACE = 32,
    PART_PAPER = 64, // thin-walled subsurface
    PART_COAT = 128,
    PART_FUZZ = 256,
    PART_FILM = 512,
    PART_COVER = PART_COAT | PART_FUZZ,
} OpenPbrPart;

typedef struct OpenPbrTables {
    unsigned parts;
    bool is_tilted;                      // see Bsdf
    float least_width, least_coat_width; // of the facets
    const FacetTable *gloss, *white, *sheet, *coat;
    const FacetTable *glass[2]; // from outside, and from inside
    const AlbedoTable *fuzz;
    const Fringes *fringes;
    const Vec3 *filling_color; // what the medium inside does over the transmission's depth; NULL if there is none
} OpenPbrTables;

// The numbers that choose places in the tables.
typedef struct OpenPbrFacets {
    Float width, anisotropy;
    Float eta;       // that bends light
    Float gloss_eta; // that gives the Fresnel factor, under any coat
    Float sheet_width;
    Float coat_width, coat_anisotropy, coat_eta;
} OpenPbrFacets;

OpenPbrFacets openpbr_facets(const Float3 *inputs, const OpenPbrTables *tables) PER_WIDTH(openpbr_facets);

// `tables` are OpenPbrTables.
Scattering openpbr_prepare(const Float3 *inputs, const void *tables, void *storage) PER_WIDTH(openpbr_prepare);
