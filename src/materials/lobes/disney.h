// materials/lobes/disney.h: the lobes of Burley's 2015 BSDF, which pbrt-v3 simply adds.
#pragma once

#include "materials/lobes/glass.h"

// Each colour has its lobe's weight in it.
typedef struct Disney {
    Interior interior; // first, for `bsdf_interior`
    Float3 color;
    Float3 diffuse, flat, retro, sheen, translucent;
    Float beneath; // of the light that the surface lets in, the fraction that takes a walk
    Float roughness, eta;
    Microfacet facets, clear_facets;
    Float metallic;
    Float3 head_on, clear;
    bool is_thin;
    Float coat, coat_alpha;
} Disney;

// `disney` is the storage, already filled in.
Scattering disney_prepare(Disney *disney) PER_WIDTH(disney_prepare);
