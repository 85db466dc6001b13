// materials/lobes/tabulated.h: a BSDF that is looked up in a table, for one lane at a time.
#pragma once

#include "materials/lobes/model.h"

// The first member of each kind of table. Directions are as in model.h, and `side` is -1 for a viewer inside.
typedef struct Tabulated {
    // The value times the cosine, and in the fourth place the density of `draw`.
    Vec4 (*eval)(const struct Tabulated *table, Vec3 view, float side, Vec3 direction);
    Vec3 (*draw)(const struct Tabulated *table, Vec3 view, float side, Vec3 u); // zero if there is no direction
    float eta; // inside over outside; 0 if it transmits nothing
    Vec3 albedo;
} Tabulated;

Scattering tabulated_prepare(const Tabulated *table, void *storage) PER_WIDTH(tabulated_prepare);
