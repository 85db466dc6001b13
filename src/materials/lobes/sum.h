// materials/lobes/sum.h: independent lobes that simply add. Keeping their sum under 1 is up to the material.
#pragma once

#include "materials/lobes/glass.h"

// What is left zero is absent.
typedef struct LobeSum {
    Float3 diffuse;     // scattered evenly on the viewer's side
    Float3 translucent; // and on the other
    // Rough glass, the same from both sides. With an `eta` of 0 it reflects `reflect` at all angles.
    Glass glossy;
    Float3 mirror;                        // reflected at all angles alike
    Float3 clear_reflect, clear_transmit; // smooth glass
    Float clear_eta;                      // its index, inside over outside
    bool glossy_has_sides;                // for one that only reflects: from behind, its index is inverted
} LobeSum;

// `sum` is the storage, already filled in.
Scattering lobe_sum_prepare(LobeSum *sum) PER_WIDTH(lobe_sum_prepare);
